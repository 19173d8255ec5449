CREATE TABLE Paddler(pid INTEGER PRIMARY KEY, pname, skill_lvl, age, sex);
INSERT INTO Paddler VALUES(11,'Arlo',7,34,'M'),(12,'Brynn',9,27,'F'),(13,'Cato',3,17,'M'),(14,'Delia',7,52,'F'),(15,'Enzo',5,41,'M'),(16,'Faye',3,22,'F');
CREATE TABLE Craft(cid INTEGER PRIMARY KEY, cname, ctype, hull, max_load, daily_rate);
INSERT INTO Craft VALUES(1,'Otter','kayak','plastic',120,25),(2,'Heron','canoe','wood',300,45),(3,'Dipper','kayak','carbon',100,60),(4,'Beaver','raft','rubber',600,90),(5,'Teal','canoe','plastic',260,30);
CREATE TABLE Dock(did INTEGER PRIMARY KEY, dname, river);
INSERT INTO Dock VALUES(1,'Mill Weir','Wye'),(2,'Stone Bridge','Wye'),(3,'Ferry Steps','Usk'),(4,'Reed Bank','Usk');
CREATE TABLE Hire(hid INTEGER PRIMARY KEY, pid REFERENCES Paddler, cid REFERENCES Craft, from_dock REFERENCES Dock, to_dock REFERENCES Dock, hire_date, num_days, amt_paid);
INSERT INTO Hire VALUES(1,11,1,1,2,'2023-05-06',2,50),(2,11,2,1,2,'2023-07-15',3,135),(3,12,3,3,4,'2022-08-01',1,60),(4,12,1,2,1,'2023-07-02',4,100),(5,14,2,1,2,'2022-06-19',1,45),(6,13,1,3,4,'2023-08-20',1,25),(7,11,4,1,2,'2024-04-13',2,180);
