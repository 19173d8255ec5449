CREATE TABLE Barber(BarberNo INTEGER PRIMARY KEY, BName, Grade, Hire_year, Commission, Chair_no);
INSERT INTO Barber VALUES(1,'Tariq','master',2012,50,1),(2,'Enzo','senior',2017,40,2),(3,'Maud','senior',2019,42,3),(4,'Kofi','junior',2024,25,4);
CREATE TABLE Customer(CustNo INTEGER PRIMARY KEY, Fname, LName, Age, Hair_type, Loyalty_card, Visit_count);
INSERT INTO Customer VALUES(1,'Joel','Marsh',34,'curly','Y',28),(2,'Idris','Kane',19,'straight','N',3),(3,'Pat','Marsh',62,'wavy','Y',51),(4,'Sven','Alm',41,'straight','Y',12),(5,'Noah','Bright',11,'curly','N',0);
CREATE TABLE Service(ServNo INTEGER PRIMARY KEY, SName, Category, Price, Duration);
INSERT INTO Service VALUES(1,'Skin Fade','hair',26,40),(2,'Buzz Cut','hair',14,15),(3,'Hot Shave','beard',22,30),(4,'Beard Trim','beard',12,20),(5,'Grey Blend','colour',35,50);
CREATE TABLE Appt(ApptNo INTEGER PRIMARY KEY, BarberNo REFERENCES Barber, CustNo REFERENCES Customer, ServNo REFERENCES Service, ApptDate, Tip, Stars);
INSERT INTO Appt VALUES(1,1,1,1,'2023-11-04',5,5),(2,1,1,4,'2023-12-16',2,4),(3,2,2,1,'2024-01-06',0,3),(4,3,3,3,'2024-01-20',8,5),(5,1,4,2,'2024-02-03',3,4),(6,2,1,1,'2024-03-09',4,2);
