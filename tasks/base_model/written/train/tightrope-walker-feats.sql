CREATE TABLE circus(Circus_ID INTEGER PRIMARY KEY, Name, Base_Country, Tent_Capacity, Founded);
INSERT INTO circus VALUES(1,'Circo Alba','Italy',1800,1911),(2,'Big Star','USA',4200,1956),(3,'Cirque Vent','France',900,1994),(4,'Circo Luna','Italy',600,2010);
CREATE TABLE walker(Walker_ID INTEGER PRIMARY KEY, Name, Age, Family_Generation, Circus_ID REFERENCES circus);
INSERT INTO walker VALUES(1,'Nino Zara',48,5,1),(2,'Faye Walden',36,7,2),(3,'Luc Perrin',29,1,3),(4,'Gia Zara',21,6,1),(5,'Hank Boyd',63,2,2);
CREATE TABLE walk(Walk_ID INTEGER PRIMARY KEY, Walker_ID REFERENCES walker, Location, Year, Height, Length, Safety_Net, TV_Viewers);
INSERT INTO walk VALUES(1,1,'Verona',2009,60,210,'No',400000),(2,2,'Niagara',2014,55,550,'Yes',9000000),(3,2,'Chicago',2017,180,140,'No',6500000),(4,3,'Paris',2017,70,670,'Yes',1200000),(5,1,'Niagara',2020,50,480,'No',3000000),(6,2,'Niagara',2023,58,600,'No',5000000),(7,4,'Verona',2023,25,90,'Yes',150000);
