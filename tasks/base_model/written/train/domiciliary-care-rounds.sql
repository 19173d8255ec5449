CREATE TABLE Care_Clients(client_id INTEGER PRIMARY KEY, client_name, date_of_birth, district, lives_alone_yn, max_weekly_hours);
INSERT INTO Care_Clients VALUES(1,'Edna Marsh','1938-02-11','Northgate','Y',20),(2,'Walter Obi','1945-09-30','Riverside','N',8),(3,'Rosa Quill','1932-06-05','Northgate','Y',28),(4,'Ivan Sand','1951-12-19','Hilltop','N',6),(5,'May Tong','1941-04-23','Northgate','N',12);
CREATE TABLE Care_Workers(worker_id INTEGER PRIMARY KEY, first_name, last_name, gender, hourly_pay, date_joined);
INSERT INTO Care_Workers VALUES(1,'Grace','Adler','F',15,'2017-05-02'),(2,'Milan','Roth','M',13,'2021-02-15'),(3,'Tess','Okoro','F',17,'2015-10-01'),(4,'Jon','Beck','M',12,'2023-06-20');
CREATE TABLE Ref_Visit_Types(visit_type_code TEXT PRIMARY KEY, visit_type_description, standard_charge);
INSERT INTO Ref_Visit_Types VALUES('BTH','Bathing',32),('MED','Medication',18),('CKG','Cooking',25),('SHP','Shopping',21);
CREATE TABLE Client_Visits(visit_id INTEGER PRIMARY KEY, client_id REFERENCES Care_Clients, worker_id REFERENCES Care_Workers, visit_type_code REFERENCES Ref_Visit_Types, visit_date, planned_minutes, actual_minutes, travel_miles);
INSERT INTO Client_Visits VALUES(1,1,1,'BTH','2023-03-01',45,50,4),(2,1,2,'MED','2023-03-08',15,12,6),(3,2,1,'MED','2023-07-14',20,25,9),(4,3,3,'CKG','2024-01-09',60,75,3),(5,3,1,'BTH','2024-02-02',40,40,5),(6,1,3,'BTH','2024-02-20',45,55,7),(7,4,2,'CKG','2024-04-11',50,45,12);
