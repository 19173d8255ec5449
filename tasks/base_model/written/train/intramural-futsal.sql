CREATE TABLE Team(TeamID INTEGER PRIMARY KEY, TName, Faculty, Kit, Titles_won);
INSERT INTO Team VALUES(1,'Quarks','Science','blue',3),(2,'Torts','Law','red',1),(3,'Pistons','Engineering','blue',5),(4,'Enzymes','Science','green',0),(5,'Sonnets','Arts','white',0);
CREATE TABLE Player(PlID INTEGER PRIMARY KEY, PlName, TeamID REFERENCES Team, Pos, Age, Goals, Yellow_cards);
INSERT INTO Player VALUES(1,'Rui Matos',1,'pivot',21,14,2),(2,'Sid Crane',1,'keeper',23,0,0),(3,'Teo Banks',2,'winger',19,9,5),(4,'Uri Lenz',3,'pivot',25,11,1),(5,'Vic Adler',3,'winger',20,6,3),(6,'Wes Ito',4,'keeper',22,1,4),(7,'Xan Poe',1,'winger',18,4,0);
CREATE TABLE Ref(RefID INTEGER PRIMARY KEY, RefName, Badge, Fee);
INSERT INTO Ref VALUES(1,'Ann Voss','gold',40),(2,'Bill Tran','silver',30),(3,'Cy Moor','silver',25),(4,'Dot Eng','bronze',15);
CREATE TABLE Game(GameNo INTEGER PRIMARY KEY, Home_team REFERENCES Team, Away_team REFERENCES Team, RefID REFERENCES Ref, GDate, Home_goals, Away_goals, Crowd);
INSERT INTO Game VALUES(1,1,2,1,'2023-10-04',4,2,85),(2,3,1,2,'2023-10-18',3,3,140),(3,1,4,1,'2023-11-08',6,0,60),(4,2,4,3,'2024-01-24',1,2,35),(5,1,3,1,'2024-02-14',2,5,190),(6,3,4,2,'2024-03-06',7,1,70);
