CREATE TABLE agency(Agency_ID INTEGER PRIMARY KEY, Name, Location, Commission_percent);
INSERT INTO agency VALUES(1,'Hard Knocks','Atlanta',12),(2,'Freefall','Vancouver',15),(3,'Iron Jaw','Atlanta',10),(4,'Tumble','Sydney',18);
CREATE TABLE performer(Performer_ID INTEGER PRIMARY KEY, Name, Specialty, Weight, Num_of_injuries, Agency_ID REFERENCES agency);
INSERT INTO performer VALUES(1,'Dax Holt','Driving',84,7,1),(2,'Rin Sato','Fighting',56,3,2),(3,'Cole Varga','Fire',91,11,1),(4,'Bea Quinn','Driving',62,2,3),(5,'Max Ortiz','Diving',77,1,1);
CREATE TABLE film(Film_ID INTEGER PRIMARY KEY, Title, Genre, Release_Year, Budget_million);
INSERT INTO film VALUES(1,'Red Highway','Action',2016,80),(2,'Cold Vault','Thriller',2019,45),(3,'Red Canyon','Western',2019,30),(4,'Last Orbit','Action',2022,150),(5,'Tea for Six','Comedy',2021,12);
CREATE TABLE stunt(Stunt_ID INTEGER PRIMARY KEY, Performer_ID REFERENCES performer, Film_ID REFERENCES film, Takes, Fee);
INSERT INTO stunt VALUES(1,1,1,4,9000),(2,1,2,2,5000),(3,2,1,9,3500),(4,3,3,1,14000),(5,4,1,3,7000),(6,2,4,12,6000),(7,1,4,5,11000);
