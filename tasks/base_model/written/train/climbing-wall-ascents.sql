CREATE TABLE Climber(cid INTEGER PRIMARY KEY, fname, lname, sex, age, reach, join_date, plan);
INSERT INTO Climber VALUES(1,'Tara','Voss','F',24,168,'2020-01-15','annual'),(2,'Theo','Grant','M',31,186,'2018-06-02','monthly'),(3,'Mina','Cross','F',17,160,'2023-03-20','annual'),(4,'Luke','Garner','M',42,181,'2016-10-11','casual'),(5,'Zoe','Tran','F',29,171,'2022-08-08','monthly');
CREATE TABLE Wall(wid INTEGER PRIMARY KEY, wname, height, angle, zone);
INSERT INTO Wall VALUES(1,'The Prow',16,30,'east'),(2,'Slab',10,0,'west'),(3,'The Roof',6,70,'east'),(4,'Tower',20,10,'north');
CREATE TABLE Route(rid INTEGER PRIMARY KEY, rname, color, difficulty, num_holds, setter, set_date, wid REFERENCES Wall);
INSERT INTO Route VALUES(1,'Crimp City','red',8,34,'Jo Park','2023-01-05',1),(2,'Easy Street','green',2,45,'Al Finch','2022-11-12',2),(3,'Bat Hang','black',9,18,'Jo Park','2023-09-01',3),(4,'Jug Street','green',4,40,'Vi Lund','2024-01-20',1),(5,'Balance Act','red',6,22,'Al Finch','2023-05-30',1);
CREATE TABLE Ascent(cid REFERENCES Climber, rid REFERENCES Route, climb_date, tries, style, points);
INSERT INTO Ascent VALUES(1,1,'2023-02-10',5,'lead',800),(1,2,'2023-01-08',1,'toprope',200),(2,3,'2023-10-14',12,'lead',950),(3,2,'2024-02-01',2,'toprope',180),(2,1,'2024-01-06',3,'lead',850),(5,4,'2024-03-03',1,'auto',400),(1,4,'2024-02-17',1,'lead',450);
