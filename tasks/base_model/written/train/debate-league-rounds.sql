CREATE TABLE College(CollCode INTEGER PRIMARY KEY, CollName, State, Enrollment);
INSERT INTO College VALUES(1,'Ashford College','Ohio',5200),(2,'Bellmont Institute','Maine',1800),(3,'Carver College','Ohio',12000),(4,'Dunmore Academy','Utah',900);
CREATE TABLE Team(TeamNo INTEGER PRIMARY KEY, TeamName, Division, Coach, Points, CollCode REFERENCES College);
INSERT INTO Team VALUES(1,'Owls','open','Ruth Adler',42,1),(2,'Orators','novice','Sam Boyd',18,1),(3,'Sophists','open','Ted Kwan',35,2),(4,'Rebuttals','open','Ruth Adler',27,3),(5,'Sparks','novice','Uma Gill',6,3);
CREATE TABLE Debater(StuNo INTEGER PRIMARY KEY, Fname, Lname, Sex, Age, Major, GPA, Avg_score, TeamNo REFERENCES Team);
INSERT INTO Debater VALUES(1,'Jill','Moran','F',20,'law',3.8,77,1),(2,'Jack','Tan','M',22,'history',3.1,74,1),(3,'Omar','Reid','M',19,'law',3.4,69,2),(4,'Pia','Morris','F',21,'economics',3.9,79,3),(5,'Quinn','Abbot','M',23,'history',2.8,71,4),(6,'Rhea','Logan','F',18,'law',3.6,72,1);
CREATE TABLE Debate(DebNo INTEGER PRIMARY KEY, Motion, Proposition REFERENCES Team, Opposition REFERENCES Team, DebDate, Room, Audience);
INSERT INTO Debate VALUES(1,'Ban homework',1,3,'2023-10-07','Aula',120),(2,'Tax sugar',1,4,'2023-11-11','Library',45),(3,'Ban zoos',3,4,'2024-02-03','Aula',200),(4,'Abolish exams',2,1,'2024-03-16','Chapel',60),(5,'Tax robots',1,4,'2022-12-02','Aula',85);
