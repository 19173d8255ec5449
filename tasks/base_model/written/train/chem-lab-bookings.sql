CREATE TABLE Lab(LabNo INTEGER PRIMARY KEY, LabName, Bldg, Safety_lvl, Capacity);
INSERT INTO Lab VALUES(1,'Polymers','Curie',2,14),(2,'Catalysis','Curie',3,8),(3,'Imaging','Dalton',1,20),(4,'Isotopes','Meitner',4,5);
CREATE TABLE Researcher(ResID INTEGER PRIMARY KEY, RName, Position, Nationality, Stipend, Num_papers);
INSERT INTO Researcher VALUES(1,'Yara Diaz','postdoc','Mexico',41000,12),(2,'Zeke Olin','doctoral','Sweden',24000,2),(3,'Abe Sato','professor','Japan',88000,64),(4,'Bo Ekman','postdoc','Sweden',39000,15),(5,'Cleo Marr','doctoral','Japan',23000,0);
CREATE TABLE Instr(InstrID INTEGER PRIMARY KEY, IName, Maker, LabNo REFERENCES Lab, Cost, Bought_on, Last_serviced);
INSERT INTO Instr VALUES(1,'rheometer','Vexa',1,52000,'2017-03-01','2023-02-10'),(2,'centrifuge','Orbis',2,9000,'2020-06-15','2022-08-01'),(3,'microscope','Vexa',3,210000,'2022-01-20','2023-11-30'),(4,'autoclave','Orbis',2,14000,'2015-10-05','2021-05-17'),(5,'spectrometer','Lumo',3,98000,'2020-09-09','2023-04-04');
CREATE TABLE Books(ResID REFERENCES Researcher, InstrID REFERENCES Instr, Use_date, Hrs, Approved);
INSERT INTO Books VALUES(1,1,'2023-05-02',6,1),(1,3,'2023-05-20',3,1),(2,3,'2023-09-12',8,0),(4,2,'2024-01-08',2,1),(4,3,'2024-02-01',5,1),(2,5,'2024-02-15',4,1),(1,5,'2024-03-03',1,0);
