CREATE TABLE Operator(op_id INTEGER PRIMARY KEY, first_name, last_name, email, licence, salary, hire_date, base);
INSERT INTO Operator VALUES(1,'Dana','Kerr','DKERR','advanced',5800,'2018-04-16','Perth'),(2,'Eli','Sutton','ESUTTON','basic',3600,'2022-07-01','Darwin'),(3,'Dirk','Horton','DHORTON','advanced',6400,'2016-11-21','Perth'),(4,'Faye','Ng','FNG','basic',3300,'2023-09-04','Cairns'),(5,'Gil','Soto','GSOTO','expert',7900,'2014-02-10','Darwin');
CREATE TABLE Drone(drone_id INTEGER PRIMARY KEY, model, maker, max_range, payload, rotors, cost);
INSERT INTO Drone VALUES(1,'Hawk Mini','Skyworks',8,0.5,4,1900),(2,'Hawk Pro','Skyworks',15,2.5,6,7400),(3,'Heron','Aerodyne',40,4,8,21000),(4,'Wasp Mini','Buzztech',5,0.3,4,900),(5,'Condor Pro','Aerodyne',60,9,8,38000);
CREATE TABLE Certified(op_id REFERENCES Operator, drone_id REFERENCES Drone, cert_date, test_score);
INSERT INTO Certified VALUES(1,1,'2018-06-01',88),(1,2,'2019-03-12',92),(2,1,'2022-08-15',71),(3,2,'2017-02-20',85),(3,3,'2020-10-05',79),(5,3,'2019-05-30',97),(1,3,'2023-01-18',83);
CREATE TABLE Survey(survey_id INTEGER PRIMARY KEY, drone_id REFERENCES Drone, purpose, region, survey_date, area, num_photos, charge);
INSERT INTO Survey VALUES(1,2,'farming','Wheatbelt','2023-03-08',320,1400,2600),(2,3,'mining','Pilbara','2023-08-21',900,5200,9800),(3,1,'roofing','Metro','2024-01-15',2,120,350),(4,3,'farming','Wheatbelt','2022-10-02',1500,6100,7200),(5,2,'mining','Pilbara','2024-04-11',240,1100,3100),(6,3,'mining','Kimberley','2024-05-27',700,3900,8400);
