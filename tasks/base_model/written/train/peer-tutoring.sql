CREATE TABLE Stu(StuNo INTEGER PRIMARY KEY, StuName, Prog, Yr, CGPA, Sex);
INSERT INTO Stu VALUES(1,'Lina Ott','Economics',4,3.8,'F'),(2,'Marc Pell','Biology',1,2.4,'M'),(3,'Nell Quay','Computing',3,3.5,'F'),(4,'Otto Rand','Economics',2,2.9,'M'),(5,'Pru Sims','Biology',1,3.1,'F'),(6,'Rex Todd','Computing',4,3.3,'M');
CREATE TABLE Module(ModID INTEGER PRIMARY KEY, ModTitle, Credits, Lecturer, Fail_rate);
INSERT INTO Module VALUES(1,'Statistics',15,'Aziz',22),(2,'Calculus',20,'Byrne',31),(3,'Genetics',10,'Aziz',12),(4,'Algorithms',20,'Chau',27),(5,'Ethics',5,'Dunne',3);
CREATE TABLE Sess(SessID INTEGER PRIMARY KEY, Tutor REFERENCES Stu, Tutee REFERENCES Stu, ModID REFERENCES Module, Sess_date, Mode, Length, Pay, Stars);
INSERT INTO Sess VALUES(1,1,2,1,'2024-01-16','online',60,15,5),(2,1,4,2,'2024-02-06','campus',90,22,4),(3,3,2,2,'2024-02-13','campus',45,12,3),(4,3,4,4,'2023-11-21','online',60,16,5),(5,1,2,1,'2023-10-10','campus',30,8,4),(6,4,5,1,'2024-03-05','online',120,25,2);
