CREATE TABLE port(Port_ID INTEGER PRIMARY KEY, Port, Country, Sea, World_Rank, Max_Draft, Num_of_berths);
INSERT INTO port VALUES(1,'Haiwan','China','Yellow Sea',3,18,52),(2,'Maasdorp','Netherlands','North Sea',11,22,40),(3,'Elbhaven','Germany','North Sea',19,15,28),(4,'Lanzhu','China','Yellow Sea',7,17,45),(5,'Port Sirra','Egypt','Red Sea',46,14,12);
CREATE TABLE terminal(Terminal_ID INTEGER PRIMARY KEY, Name, Operator, Opening_Year, Num_of_cranes, Quay_Length, Automated, Port_ID REFERENCES port);
INSERT INTO terminal VALUES(1,'East Basin','Oceanic',2005,26,2400,'No',1),(2,'Delta Two','Boxlink',2015,18,1600,'Yes',2),(3,'North Pier','Oceanic',1992,12,1100,'No',3),(4,'Deep Basin','Boxlink',2019,34,3000,'Yes',1),(5,'Pearl Quay','Harbourco',2010,21,1900,'No',4),(6,'West Dock','Oceanic',1985,9,800,'No',1);
CREATE TABLE throughput(Port_ID REFERENCES port, Year, Imports, Exports, Ship_Calls, Growth_percent);
INSERT INTO throughput VALUES(1,2021,9000,16000,21000,6.1),(1,2022,9400,17200,22500,5.4),(2,2021,7800,7400,13000,2.2),(2,2022,7300,7000,12400,0.5),(3,2021,4500,4200,7000,1.3),(4,2022,6100,12500,15800,8.7);
