CREATE TABLE Outlet(OutletNo INTEGER PRIMARY KEY, OName, Quarter, Attendant, Monthly_rent);
INSERT INTO Outlet VALUES(1,'Suds','Docklands','Bev Ash',1800),(2,'Spin City','Campus','Raul Pinto',2400),(3,'Bubbles','Docklands','Yin Lao',1300),(4,'Fresh Fold','Heights','Moe Grant',950);
CREATE TABLE Machine(MachNo INTEGER PRIMARY KEY, MType, Make, Max_load, Install_date, Last_service_date, Cycle_count, Working, OutletNo REFERENCES Outlet);
INSERT INTO Machine VALUES(1,'washer','Miele',8,'2018-03-12','2024-01-10',9100,'Y',1),(2,'dryer','Electrolux',14,'2020-07-01','2023-09-05',6200,'Y',1),(3,'washer','Miele',18,'2023-02-20','2024-03-18',1500,'N',2),(4,'washer','Girbau',11,'2016-11-08','2023-05-22',14800,'N',1),(5,'dryer','Miele',10,'2021-04-14','2024-02-02',4300,'Y',2),(6,'washer','Girbau',7,'2023-10-30','2024-04-25',600,'Y',3);
CREATE TABLE Cardholder(CardNo INTEGER PRIMARY KEY, Fname, LName, Is_student, Credit);
INSERT INTO Cardholder VALUES(1,'Alma','Ruiz',1,12),(2,'Ben','Stoltz',0,40),(3,'Chi','Eze',1,3),(4,'Dov','Katz',0,25),(5,'Eva','Lenk',1,0);
CREATE TABLE Uses(UseNo INTEGER PRIMARY KEY, CardNo REFERENCES Cardholder, MachNo REFERENCES Machine, UseDate, Program, Temp, Charge);
INSERT INTO Uses VALUES(1,1,3,'2024-04-02','cotton',60,7),(2,1,5,'2024-04-02','quick',50,3),(3,2,1,'2024-04-15','wool',30,5),(4,3,3,'2024-05-06','cotton',40,6),(5,1,1,'2024-05-19','cotton',90,8),(6,4,2,'2024-06-01','quick',70,4),(7,2,3,'2024-06-09','eco',20,4);
