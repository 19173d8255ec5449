CREATE TABLE cartographer(Cartographer_ID INTEGER PRIMARY KEY, Name, Birth_Place, Death_Place, Birth_Year, Num_of_voyages);
INSERT INTO cartographer VALUES(1,'Joris Blom','Antwerp','Amsterdam',1571,2),(2,'Ines Faro','Lisbon','Goa',1602,5),(3,'Claes Wit','Amsterdam','Amsterdam',1630,0),(4,'Tomas Reis','Lisbon','Lisbon',1688,7),(5,'Hans Orth','Basel','Antwerp',1540,1);
CREATE TABLE library(Library_ID INTEGER PRIMARY KEY, Name, Country, Annual_Visitors);
INSERT INTO library VALUES(1,'Royal Archive','Belgium',120000),(2,'Naval Library','Portugal',45000),(3,'Canal Institute','Belgium',18000),(4,'Globe Room','Austria',76000);
CREATE TABLE map(Map_ID INTEGER PRIMARY KEY, Title, Region, Year, Width, Condition, Cartographer_ID REFERENCES cartographer, Library_ID REFERENCES library);
INSERT INTO map VALUES(1,'Nova Africa','Africa',1610,56,'Good',1,1),(2,'Spice Coast','Asia',1640,88,'Poor',2,2),(3,'Nova India','Asia',1618,61,'Fair',1,2),(4,'Low Countries','Europe',1665,120,'Good',3,1),(5,'Cape Route','Africa',1720,74,'Good',4,2),(6,'Silk Road','Asia',1625,49,'Good',1,3);
