CREATE TABLE University(UniCode INTEGER PRIMARY KEY, UniName, Country, Founded, Tuition, Num_Faculties);
INSERT INTO University VALUES(1,'Nordhavn Tech','Norway',1910,1200,6),(2,'Alba College','Italy',1404,2800,14),(3,'Tagus Tech','Portugal',1973,900,5),(4,'Monte College','Italy',1968,3500,9),(5,'Vistula Academy','Poland',1816,700,11);
CREATE TABLE Student(Matric INTEGER PRIMARY KEY, Fname, Lname, Sex, Age, Subject, Semester, Credits);
INSERT INTO Student VALUES(1,'Erik','Solberg','M',22,'physics',5,130),(2,'Elena','Bruno','F',21,'law',4,105),(3,'Tiago','Santos','M',25,'physics',8,210),(4,'Marit','Lindberg','F',20,'design',3,70),(5,'Enzo','Sala','M',23,'law',6,150),(6,'Kasia','Nowak','F',19,'biology',2,40);
CREATE TABLE Sponsor(SpNo INTEGER PRIMARY KEY, SpName, Kind, Fund);
INSERT INTO Sponsor VALUES(1,'Bridge Trust','charity',200000),(2,'Mobility Office','public',900000),(3,'Helix Corp','company',350000),(4,'Oak Trust','charity',60000);
CREATE TABLE Placement(PlNo INTEGER PRIMARY KEY, Matric REFERENCES Student, HomeUni REFERENCES University, HostUni REFERENCES University, SpNo REFERENCES Sponsor, StartDate, EndDate, GrantAmount, Housing, Mark);
INSERT INTO Placement VALUES(1,1,1,2,2,'2022-09-01','2023-01-31',3200,'dorm',82),(2,2,2,3,1,'2023-02-01','2023-06-30',2400,'flat',91),(3,3,3,2,2,'2021-09-15','2022-06-15',5600,'family',74),(4,1,1,4,3,'2024-02-01','2024-06-30',4000,'flat',88),(5,4,1,2,2,'2023-09-01','2024-01-31',3000,'dorm',67),(6,5,2,3,2,'2023-09-10','2023-12-20',1800,'dorm',79);
