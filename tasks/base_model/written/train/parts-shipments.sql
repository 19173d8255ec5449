CREATE TABLE Supplier(SNo INTEGER PRIMARY KEY, SName, City, Rating);
INSERT INTO Supplier VALUES(1,'Norvik','Oslo',8),(2,'Belmar','Porto',6),(3,'Kessler','Graz',9),(4,'Tavira','Porto',4),(5,'Ulmo','Oslo',7);
CREATE TABLE Part(PNo INTEGER PRIMARY KEY, PName, Material, Wt_kg, Unit_price, Min_stock);
INSERT INTO Part VALUES(1,'flange','steel',4.5,18,100),(2,'gasket','rubber',0.2,2,500),(3,'valve','brass',2.1,45,60),(4,'piston','steel',7,80,20),(5,'bushing','brass',0.6,6,250);
CREATE TABLE Job(JNo INTEGER PRIMARY KEY, JName, City, Foreman, Deadline);
INSERT INTO Job VALUES(1,'Harbour Crane','Oslo','Per Dahl','2024-03-01'),(2,'Pump House','Lyon','Eva Roux','2023-11-15'),(3,'Tram Depot','Graz','Per Dahl','2024-09-30'),(4,'Grain Silo','Lyon','Leo Katz','2025-01-20');
CREATE TABLE Ships(SNo REFERENCES Supplier, PNo REFERENCES Part, JNo REFERENCES Job, Qty, Ship_date);
INSERT INTO Ships VALUES(1,1,1,200,'2023-01-10'),(1,3,2,50,'2023-03-04'),(2,2,2,900,'2022-11-22'),(3,1,3,120,'2023-06-18'),(3,4,1,30,'2022-08-09'),(1,2,1,400,'2023-07-01'),(4,1,2,75,'2023-02-14');
