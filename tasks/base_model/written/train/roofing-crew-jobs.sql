CREATE TABLE Roofer(EmpNo INTEGER PRIMARY KEY, Fname, LName, Trade, Day_rate, Bdate, First_aider);
INSERT INTO Roofer VALUES(1,'Stan','Kowal','tiler',210,'1975-04-12','Y'),(2,'Mick','Doyle','slater',240,'1982-11-03','N'),(3,'Ana','Petrov','tiler',190,'1994-07-25','Y'),(4,'Joss','Hale','labourer',120,'2001-02-17','N'),(5,'Rui','Costa','tiler',170,'1989-09-09','N');
CREATE TABLE Client(ClientNo INTEGER PRIMARY KEY, CName, Town, Phone);
INSERT INTO Client VALUES(1,'Park School','Luton','555-210'),(2,'Anchor Inn','Dover','555-211'),(3,'Vale Farm','Luton','555-212'),(4,'Grey Chapel','Ely','555-213');
CREATE TABLE Job(JobNo INTEGER PRIMARY KEY, JobName, Material, Roof_area, Quoted_price, Final_price, StartDate, EndDate, ClientNo REFERENCES Client);
INSERT INTO Job VALUES(1,'Gym Reroof','metal',600,48000,52000,'2022-07-04','2022-08-26',1),(2,'Porch Repair','slate',20,1800,1700,'2023-03-06','2023-03-09',2),(3,'Barn Cover','metal',350,21000,26000,'2023-11-13','2024-01-19',3),(4,'Library Repair','clay',140,9000,9400,'2024-04-02','2024-04-24',1),(5,'Shed Top','felt',15,700,700,'2024-06-10','2024-06-11',1);
CREATE TABLE Works_On(EmpNo REFERENCES Roofer, JobNo REFERENCES Job, Hours);
INSERT INTO Works_On VALUES(1,1,200),(4,1,240),(2,2,24),(1,3,150),(3,4,90),(1,4,60),(4,4,70);
