CREATE TABLE Student(SID INTEGER PRIMARY KEY, Fname, LName, Sex, Age, Major, GPA);
INSERT INTO Student VALUES(1,'Mira','Holt','F',19,'Physics',3.6),(2,'Omar','Reed','M',22,'Law',2.9),(3,'Tess','Vance','F',21,'Physics',3.9),(4,'Ivan','Holt','M',24,'Music',3.1),(5,'Noor','Sayed','F',20,'Law',3.4),(6,'Carl','Dunn','M',18,'History',2.5);
CREATE TABLE Society(SocID INTEGER PRIMARY KEY, SocName, Category, Founded, Annual_fee, Max_members);
INSERT INTO Society VALUES(1,'Debating','academic',1950,20,60),(2,'Archery','sport',1988,55,30),(3,'Fencing','sport',2004,70,25),(4,'Madrigals','arts',2015,15,40),(5,'Robotics','academic',2019,35,20);
CREATE TABLE Joins(SID REFERENCES Student, SocID REFERENCES Society, Role, Join_date);
INSERT INTO Joins VALUES(1,1,'member','2021-10-01'),(1,2,'treasurer','2022-01-15'),(2,1,'president','2020-09-20'),(3,2,'president','2021-02-11'),(3,3,'member','2022-10-05'),(1,4,'member','2023-03-01'),(4,1,'member','2023-01-09');
CREATE TABLE Event(EvID INTEGER PRIMARY KEY, Title, SocID REFERENCES Society, Ev_date, Venue, Num_attendees, Cost);
INSERT INTO Event VALUES(1,'Winter Motion',1,'2022-12-02','Great Hall',120,400),(2,'Spring Shoot',2,'2023-04-14','North Field',45,650),(3,'Novice Night',1,'2023-02-20','Annex',30,90),(4,'Winter Carols',4,'2023-12-12','Great Hall',200,300),(5,'Alumni Final',1,'2023-06-01','Great Hall',80,500);
