CREATE TABLE falconer(Falconer_ID INTEGER PRIMARY KEY, Name, Region, Licence_Class, Member_Since);
INSERT INTO falconer VALUES(1,'Edda Roe','Highlands','Master',1991),(2,'Tariq Noor','Midlands','General',2008),(3,'Wyn Bevan','Highlands','Apprentice',2021),(4,'Sofia Prat','Fens','Master',1999),(5,'Hal Dunn','Midlands','Master',2013);
CREATE TABLE bird(Bird_ID INTEGER PRIMARY KEY, Name, Species, Sex, Wingspan, Top_Speed, Falconer_ID REFERENCES falconer);
INSERT INTO bird VALUES(1,'Arrow','Peregrine','F',110,310,1),(2,'Smoke','Goshawk','M',98,65,1),(3,'Sultan','Saker','M',118,200,2),(4,'Pip','Kestrel','F',72,60,3),(5,'Storm','Peregrine','M',95,280,4),(6,'Juno','Peregrine','F',114,295,1);
CREATE TABLE meet(Meet_ID INTEGER PRIMARY KEY, Venue, Year, Spectators);
INSERT INTO meet VALUES(1,'Black Moor',2018,600),(2,'Elm Park',2019,1500),(3,'Black Moor',2021,850),(4,'Long Marsh',2022,300);
CREATE TABLE flight(Bird_ID REFERENCES bird, Meet_ID REFERENCES meet, Points, Result);
INSERT INTO flight VALUES(1,1,92,'Caught'),(1,2,85,'Caught'),(2,1,40,'Missed'),(3,2,77,'Caught'),(5,3,55,'Missed'),(1,3,61,'Missed'),(6,2,96,'Caught');
