CREATE TABLE Medic(MedNo INTEGER PRIMARY KEY, MName, Grade, Sex, Qual_yr, Hourly_rate);
INSERT INTO Medic VALUES(1,'Nina Frey','consultant','F',1998,140),(2,'Oren Gold','registrar','M',2014,75),(3,'Priya Hale','consultant','F',2004,130),(4,'Ross Imrie','trainee','M',2021,40),(5,'Sara Juhl','registrar','F',2016,70);
CREATE TABLE Theatre(ThNo INTEGER PRIMARY KEY, ThName, Block, Has_robot);
INSERT INTO Theatre VALUES(1,'Lister','main','Y'),(2,'Hunter','main','N'),(3,'Barry','annex','N'),(4,'Paget','annex','Y');
CREATE TABLE Proc(ProcID INTEGER PRIMARY KEY, ProcName, Body_part, Risk, Tariff);
INSERT INTO Proc VALUES(1,'bypass','heart','high',18000),(2,'arthroscopy','knee','low',2500),(3,'valve repair','heart','high',21000),(4,'cataract removal','eye','low',1200),(5,'joint replacement','knee','medium',9000);
CREATE TABLE Op(OpNo INTEGER PRIMARY KEY, ProcID REFERENCES Proc, ThNo REFERENCES Theatre, Lead_surgeon REFERENCES Medic, Asst_surgeon REFERENCES Medic, Op_date, Duration, Pt_age);
INSERT INTO Op VALUES(1,1,1,1,2,'2023-11-06',260,68),(2,2,2,2,4,'2023-12-11',45,27),(3,3,1,1,3,'2024-01-22',310,74),(4,5,2,3,4,'2024-02-05',120,81),(5,2,3,3,4,'2024-02-19',50,35),(6,2,1,1,2,'2024-03-04',40,19);
