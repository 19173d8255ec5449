CREATE TABLE firm(Firm_ID INTEGER PRIMARY KEY, Name, Headquarters, Founded_Year, Market_Share);
INSERT INTO firm VALUES(1,'Harlow Sons','London',1794,31.5),(2,'Gavel West','Chicago',1968,12.0),(3,'Maison Drey','Paris',1852,18.2),(4,'Pike Rooms','London',2003,4.4);
CREATE TABLE auctioneer(Auctioneer_ID INTEGER PRIMARY KEY, Name, Age, Rank, Firm_ID REFERENCES firm);
INSERT INTO auctioneer VALUES(1,'Piers Lowe',61,'Chairman',1),(2,'Dana Reeve',45,'Senior',2),(3,'Chloe Marin',38,'Senior',3),(4,'Asha Rao',29,'Junior',1),(5,'Neil Frost',52,'Senior',1);
CREATE TABLE sale(Sale_ID INTEGER PRIMARY KEY, Auctioneer_ID REFERENCES auctioneer, Date, Department, Lots_Offered, Lots_Sold, Total_Proceeds);
INSERT INTO sale VALUES(1,1,'2020-06-30','Paintings',60,52,8400000),(2,1,'2021-11-09','Jewels',140,131,3100000),(3,2,'2021-04-17','Cars',45,30,2600000),(4,3,'2022-03-22','Paintings',80,61,5200000),(5,4,'2022-10-05','Books',220,170,390000),(6,1,'2023-07-04','Paintings',48,47,9900000);
