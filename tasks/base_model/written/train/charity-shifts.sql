CREATE TABLE Vol(VolID INTEGER PRIMARY KEY, FirstNm, LastNm, Age, Occupation, Has_car, Signup_date);
INSERT INTO Vol VALUES(1,'Gwen','Tull',67,'retired','Y','2018-04-02'),(2,'Hari','Bose',21,'student','N','2022-09-15'),(3,'Iris','Webb',38,'nurse','Y','2020-01-20'),(4,'Jon','Tull',70,'retired','N','2018-05-06'),(5,'Kofi','Mensa',19,'student','Y','2023-10-01');
CREATE TABLE Org(OrgID INTEGER PRIMARY KEY, OrgName, Cause, Town, Num_staff);
INSERT INTO Org VALUES(1,'Full Plate','hunger','Derby',12),(2,'Paws Haven','animals','Stoke',5),(3,'Green Verge','environment','Derby',3),(4,'Soup Run','hunger','Crewe',8);
CREATE TABLE Task(TaskID INTEGER PRIMARY KEY, TaskName, OrgID REFERENCES Org, Min_age, Slots);
INSERT INTO Task VALUES(1,'sorting tins',1,16,10),(2,'van driving',1,25,2),(3,'dog walking',2,18,6),(4,'litter picking',3,12,20),(5,'kennel cleaning',2,18,4);
CREATE TABLE Shift(VolID REFERENCES Vol, TaskID REFERENCES Task, Shift_date, Hours, Expenses);
INSERT INTO Shift VALUES(1,1,'2023-03-04',4,0),(1,2,'2023-03-11',6,22),(2,3,'2022-11-05',2,5),(3,1,'2022-12-17',3,8),(3,3,'2023-06-10',2,4),(4,4,'2023-04-22',5,0),(1,1,'2024-01-13',4,3);
