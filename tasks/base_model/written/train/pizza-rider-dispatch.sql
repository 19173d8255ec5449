CREATE TABLE Branch(BranchNo INTEGER PRIMARY KEY, BName, Town, Manager, Asst_Manager, Num_ovens);
INSERT INTO Branch VALUES(1,'Central','Derby','Gina Russo','Paul Eze',4),(2,'Station','Derby','Paul Eze','Mo Khan',2),(3,'Quayside','Exeter','Liv Berg','Tim Cho',3),(4,'Campus','Bath','Ned Fox','Ava Lim',1);
CREATE TABLE Rider(RiderNo INTEGER PRIMARY KEY, Fname, LName, Sex, Vehicle, Wage, BranchNo REFERENCES Branch);
INSERT INTO Rider VALUES(1,'Dev','Shah','M','scooter',12,1),(2,'Kim','Aldo','F','bicycle',11,1),(3,'Leo','Marr','M','car',14,2),(4,'Zoe','Pell','F','scooter',13,3),(5,'Abe','Toth','M','scooter',10,1);
CREATE TABLE Delivery(DelivNo INTEGER PRIMARY KEY, RiderNo REFERENCES Rider, DelivDate, Street, Distance, Num_pizzas, Bill, Tip, Pay_method, Late);
INSERT INTO Delivery VALUES(1,1,'2024-03-01','Mill Road',2.5,2,24,3,'card',0),(2,1,'2024-03-02','Oak Lane',4,5,58,6,'cash',1),(3,2,'2024-03-02','Mill Road',1.2,1,11,1,'card',0),(4,3,'2024-04-10','High Street',8,6,72,10,'card',1),(5,4,'2024-04-12','Dock Road',3,3,33,0,'cash',0),(6,1,'2024-05-05','Mill Road',2.2,2,26,2,'voucher',1);
