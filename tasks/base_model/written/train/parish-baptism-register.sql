CREATE TABLE Church(ChurchNo INTEGER PRIMARY KEY, CName, village, denomination, yr_built, seats, num_bells);
INSERT INTO Church VALUES(1,'St Agnes','Overton','Anglican',1340,220,6),(2,'Holy Cross','Overton','Catholic',1872,400,1),(3,'St Bride','Fenby','Anglican',1510,150,8),(4,'Bethel','Marlow','Methodist',1905,90,0),(5,'All Saints','Fenby','Anglican',1788,310,5);
CREATE TABLE Priest(PriestNo INTEGER PRIMARY KEY, Fname, LName, rank, yr_ordained, stipend, ChurchNo REFERENCES Church);
INSERT INTO Priest VALUES(1,'Alan','Frost','Vicar',1994,29000,1),(2,'Beth','Grove','Curate',2019,24000,1),(3,'Colm','Hayes','Canon',1985,32000,2),(4,'Dawn','Irwin','Vicar',2006,28500,3),(5,'Evan','Jory','Curate',2021,23000,5);
CREATE TABLE Family(FamNo INTEGER PRIMARY KEY, surname, street, num_children, annual_donation);
INSERT INTO Family VALUES(1,'Ashworth','Glebe Road',3,600),(2,'Brandt','Mill Row',1,150),(3,'Costa','Glebe Road',4,900),(4,'Dale','Pound Lane',2,0),(5,'Ekwe','Mill Row',2,420);
CREATE TABLE Baptism(BapNo INTEGER PRIMARY KEY, child_name, sex, birth_date, baptism_date, guests, FamNo REFERENCES Family, PriestNo REFERENCES Priest);
INSERT INTO Baptism VALUES(1,'Rose','F','2019-11-02','2020-03-15',40,1,1),(2,'Theo','M','2021-04-19','2021-08-22',25,1,2),(3,'Ines','F','2020-01-30','2020-05-10',85,3,3),(4,'Luis','M','2022-09-08','2023-01-08',70,3,3),(5,'Mia','F','2022-02-14','2022-06-05',18,2,1),(6,'Obi','M','2023-03-03','2023-07-16',55,5,1);
