CREATE TABLE Hub(HubNo INTEGER PRIMARY KEY, HName, country, storage_cap, num_compressors);
INSERT INTO Hub VALUES(1,'Nordkai','Norway',900,8),(2,'Emsburg','Germany',2400,12),(3,'Baumfeld','Austria',1700,10),(4,'Zeekant','Belgium',600,4),(5,'Waldau','Germany',300,2);
CREATE TABLE Pipeline(PipeNo INTEGER PRIMARY KEY, PName, from_hub REFERENCES Hub, to_hub REFERENCES Hub, length, diameter, max_pressure, yr_laid, offshore);
INSERT INTO Pipeline VALUES(1,'Polar One',1,2,660,1000,150,1995,'Y'),(2,'Polar Two',1,4,810,1050,160,1999,'Y'),(3,'Midlink',2,3,720,1200,90,1980,'N'),(4,'Westlink',4,2,340,900,80,2011,'N'),(5,'Alpine Spur',3,5,150,600,70,2019,'N');
CREATE TABLE Technician(EmpNo INTEGER PRIMARY KEY, Fname, LName, sex, trade, salary, hire_date);
INSERT INTO Technician VALUES(1,'Nils','Aas','M','Welder',58000,'2010-04-19'),(2,'Petra','Baum','F','Diver',74000,'2016-08-01'),(3,'Rui','Costa','M','Welder',51000,'2020-02-10'),(4,'Sara','Diaz','F','Electrician',55000,'2013-11-25'),(5,'Teo','Ernst','M','Surveyor',47000,'2023-01-09');
CREATE TABLE Repair(RepNo INTEGER PRIMARY KEY, PipeNo REFERENCES Pipeline, EmpNo REFERENCES Technician, rep_date, fault, hours, cost);
INSERT INTO Repair VALUES(1,1,2,'2021-06-07','Corrosion',60,210000),(2,3,1,'2022-03-15','Crack',34,48000),(3,3,3,'2022-09-28','Corrosion',18,22000),(4,2,2,'2023-05-03','Dent',85,330000),(5,3,1,'2023-07-12','Corrosion',26,31000),(6,4,4,'2023-10-30','Valve failure',9,7000);
