CREATE TABLE Farm(Fid INTEGER PRIMARY KEY, Fname, Owner, Valley, Herd_size, Organic);
INSERT INTO Farm VALUES(1,'Larch Farm','Urs Keller','Emme',60,'Yes'),(2,'Stone Acre','Gina Rossi','Saane',140,'No'),(3,'Lark Rise','Beat Frei','Emme',35,'Yes'),(4,'Windy Farm','Nadia Roth','Simme',90,'No');
CREATE TABLE Cheese(Cid INTEGER PRIMARY KEY, Cname, Milk, Texture, Fat, Salt, Price, Min_ripening);
INSERT INTO Cheese VALUES(1,'Alpine Gold','cow','hard',45,1.6,28,270),(2,'Blue Ridge','sheep','soft',52,3.1,34,90),(3,'Little Cloud','goat','soft',38,1.2,22,14),(4,'Alpine Smoke','cow','firm',42,1.9,25,120),(5,'Old Gold','sheep','hard',50,2.4,46,400);
CREATE TABLE Cellar(CelNo INTEGER PRIMARY KEY, CelName, Temperature, Humidity, Capacity);
INSERT INTO Cellar VALUES(1,'North Vault',9,95,800),(2,'Rock Cave',12,90,1500),(3,'Loft',15,80,300),(4,'South Vault',11,85,600);
CREATE TABLE Batch(BatchNo INTEGER PRIMARY KEY, Cid REFERENCES Cheese, Fid REFERENCES Farm, CelNo REFERENCES Cellar, Made_on, Ready_on, Num_wheels, Score);
INSERT INTO Batch VALUES(1,1,1,2,'2022-06-10','2023-03-10',40,92),(2,2,2,1,'2023-02-01','2023-05-05',120,85),(3,1,3,2,'2023-07-15','2024-04-15',25,96),(4,3,1,3,'2023-09-09','2023-09-25',200,78),(5,4,2,2,'2024-01-12','2024-05-15',60,81),(6,1,1,1,'2024-02-20','2024-11-20',45,88);
