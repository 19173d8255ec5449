CREATE TABLE swimmer(Swimmer_ID INTEGER PRIMARY KEY, Name, Nationality, Sex, Occupation, Age);
INSERT INTO swimmer VALUES(1,'Ruth Kemp','Ireland','F','Nurse',44),(2,'Anil Das','India','M','Soldier',31),(3,'Zoe Park','Australia','F','Teacher',27),(4,'Sean Daly','Ireland','M','Teacher',56),(5,'Mira Sen','India','F','Student',19);
CREATE TABLE strait(Strait_ID INTEGER PRIMARY KEY, Name, Ocean, Width, Avg_Water_Temp);
INSERT INTO strait VALUES(1,'Dover Strait','Atlantic',34,16),(2,'Cook Strait','Pacific',23,17),(3,'North Channel','Atlantic',35,12),(4,'Molokai Channel','Pacific',42,25),(5,'Palk Strait','Indian',29,28);
CREATE TABLE crossing(Crossing_ID INTEGER PRIMARY KEY, Swimmer_ID REFERENCES swimmer, Strait_ID REFERENCES strait, Date, Stroke, Hours, Funds_Raised, Ratified);
INSERT INTO crossing VALUES(1,1,1,'2016-08-14','Freestyle',12.5,8000,'Yes'),(2,1,3,'2019-07-22','Freestyle',14.1,15000,'Yes'),(3,2,1,'2019-09-02','Breaststroke',18.3,2000,'No'),(4,3,2,'2021-02-11','Freestyle',7.4,4500,'Yes'),(5,4,1,'2022-08-05','Butterfly',21.0,30000,'Yes'),(6,1,2,'2023-03-09','Freestyle',9.2,6000,'No');
