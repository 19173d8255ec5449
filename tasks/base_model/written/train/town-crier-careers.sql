CREATE TABLE people(People_ID INTEGER PRIMARY KEY, Name, Age, Nationality, Height);
INSERT INTO people VALUES(1,'Alan Brisk',64,'England',182),(2,'Meg Tarrow',48,'Canada',165),(3,'Owen Pryce',71,'Wales',176),(4,'Hilda Crane',55,'England',170),(5,'Rob Fenn',39,'Canada',190),(6,'Ivy Stroud',43,'England',161);
CREATE TABLE crier(Crier_ID INTEGER PRIMARY KEY, People_ID REFERENCES people, Town, Year_Appointed, Max_Decibels, Robe_Colour);
INSERT INTO crier VALUES(1,1,'Ludlow',1994,112,'Red'),(2,2,'Guelph',2008,104,'Blue'),(3,3,'Tenby',1987,109,'Red'),(4,4,'Rye',2003,98,'Green'),(5,5,'Halifax',2016,115,'Red');
CREATE TABLE contest(Contest_ID INTEGER PRIMARY KEY, Title, Year, Host_City, Attendance, Prize, Winner_ID REFERENCES crier);
INSERT INTO contest VALUES(1,'Golden Bell',2015,'Chester',2400,500,1),(2,'Oyez Cup',2017,'Halifax',900,300,2),(3,'Silver Scroll',2017,'Chester',1500,750,1),(4,'Harbour Shout',2019,'Dover',3100,200,3),(5,'Market Cry',2021,'Chester',700,1000,2),(6,'Royal Call',2022,'Dover',4200,650,1);
