CREATE TABLE people(People_ID INTEGER PRIMARY KEY, Name, Sex, Country, Date_of_Birth, Lung_Capacity);
INSERT INTO people VALUES(1,'Alena Kos','F','Slovenia','1988-04-12',6.1),(2,'Theo Brun','M','France','1981-09-03',8.9),(3,'Nami Ito','F','Japan','1993-02-25',5.4),(4,'Remy Cale','M','France','1997-07-17',7.6),(5,'Yuki Hara','F','Japan','2001-12-01',5.0);
CREATE TABLE championship(Championship_ID INTEGER PRIMARY KEY, Name, Site, Season, Water_Temperature);
INSERT INTO championship VALUES(1,'Deep Blue Open','Dahab',2019,26),(2,'Abyss Cup','Kalamata',2021,23),(3,'Red Sea Masters','Dahab',2022,27),(4,'Lagoon Cup','Roatan',2023,29);
CREATE TABLE dive(Dive_ID INTEGER PRIMARY KEY, People_ID REFERENCES people, Championship_ID REFERENCES championship, Discipline, Announced_Depth, Reached_Depth, Card);
INSERT INTO dive VALUES(1,1,1,'Monofin',105,105,'White'),(2,2,1,'Monofin',122,114,'Yellow'),(3,1,2,'No Fins',70,70,'White'),(4,3,2,'Free Immersion',92,80,'Red'),(5,2,3,'Free Immersion',110,110,'White'),(6,4,1,'No Fins',66,61,'Yellow'),(7,1,3,'Monofin',112,112,'White');
