CREATE TABLE Sitter(SitterNo INTEGER PRIMARY KEY, Fname, LName, Sex, Age, Rate, Has_car, Avg_rating);
INSERT INTO Sitter VALUES(1,'Elsa','Moor','F',22,13,'Y',4.8),(2,'Nico','Bell','M',19,10,'N',4.2),(3,'Ruth','Amadi','F',54,18,'Y',4.9),(4,'Tina','Falk','F',17,8,'N',3.9),(5,'Owen','Pryce','M',28,14,'Y',4.5);
CREATE TABLE Family(FamNo INTEGER PRIMARY KEY, FamName, Area, Num_pets, Phone);
INSERT INTO Family VALUES(1,'Garcia','Westend',2,'555-301'),(2,'Holm','Lakeside',0,'555-302'),(3,'Iqbal','Westend',1,'555-303'),(4,'Jensen','Midtown',3,'555-304');
CREATE TABLE Child(ChildNo INTEGER PRIMARY KEY, ChildName, Sex, Age, Allergy, FamNo REFERENCES Family);
INSERT INTO Child VALUES(1,'Leo','M',4,'nuts',1),(2,'Mia','F',7,'pollen',1),(3,'Finn','M',2,'milk',2),(4,'Sara','F',9,'nuts',3),(5,'Tilly','F',1,'eggs',1),(6,'Axel','M',6,'pollen',4);
CREATE TABLE Sits_For(SitNo INTEGER PRIMARY KEY, SitterNo REFERENCES Sitter, FamNo REFERENCES Family, SitDate, Hours, Amt_paid, Overnight);
INSERT INTO Sits_For VALUES(1,1,1,'2023-09-15',4,52,0),(2,1,2,'2023-12-31',12,170,1),(3,3,1,'2024-02-14',5,90,0),(4,2,3,'2024-03-02',3,30,0),(5,1,1,'2024-03-23',10,135,1),(6,5,2,'2024-05-18',6,84,0);
