CREATE TABLE cat(Cat_ID INTEGER PRIMARY KEY, Name, Breed, Coat_Colour, Birth_Year, Weight, Owner, Breeder, Total_Titles);
INSERT INTO cat VALUES(1,'Sultan','Persian','white',2017,5.1,'Ada Quinn','Leo Marsh',6),(2,'Mochi','Ragdoll','cream',2020,6.4,'Leo Marsh','Leo Marsh',2),(3,'Zara','Bengal','brown',2019,4.2,'Ada Quinn','Una Keel',4),(4,'Snowy','Persian','white',2021,3.9,'Tom Rask','Una Keel',0),(5,'Onyx','Persian','black',2018,4.8,'Bea Solis','Ian Roe',1);
CREATE TABLE contest(Contest_ID INTEGER PRIMARY KEY, Contest, City, Year, Attendance, Prize_Money);
INSERT INTO contest VALUES(1,'Royal Whiskers','Vienna',2022,3200,5000),(2,'Golden Paw','Prague',2022,1800,2500),(3,'Velvet Cup','Vienna',2023,4100,8000),(4,'Silver Tail','Turin',2024,950,1200);
CREATE TABLE entry(Cat_ID REFERENCES cat, Contest_ID REFERENCES contest, Points, Public_Votes, Vote_share, Result);
INSERT INTO entry VALUES(1,1,96,540,45,'winner'),(2,1,88,410,34,'finalist'),(3,2,93,300,52,'winner'),(1,3,91,620,38,'finalist'),(3,3,97,700,43,'winner'),(5,3,72,150,9,'eliminated'),(1,2,80,120,21,'finalist');
