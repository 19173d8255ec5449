CREATE TABLE operator(Operator_ID INTEGER PRIMARY KEY, Name, Headquarters, Founded, Num_of_Employees);
INSERT INTO operator VALUES(1,'Aqualis','Madrid',1972,5400),(2,'Brinex','Dubai',1998,2100),(3,'Clearsea','Perth',2005,640),(4,'Dulcia','Madrid',2014,150);
CREATE TABLE plant(Plant_ID INTEGER PRIMARY KEY, Name, Country, Technology, Capacity, Construction_Cost, Opened, Intake_Depth, Operator_ID REFERENCES operator);
INSERT INTO plant VALUES(1,'Punta Sal','Spain','Osmosis',240,310,2009,18,1),(2,'Ras Amal','Oman','Flash',620,900,1994,9,2),(3,'Gull Bay','Australia','Osmosis',140,420,2013,25,3),(4,'Wadi Nur','Oman','Osmosis',380,510,2018,14,1),(5,'Cabo Seco','Spain','Distillation',60,85,1987,7,1),(6,'Red Point','Chile','Osmosis',95,190,2021,30,2);
CREATE TABLE output(Record_ID INTEGER PRIMARY KEY, Plant_ID REFERENCES plant, Year, Water_Produced, Energy_Used, Shutdown_Days);
INSERT INTO output VALUES(1,1,2021,70,260,12),(2,1,2022,76,275,5),(3,2,2021,190,1400,20),(4,2,2022,182,1350,31),(5,3,2022,41,160,8),(6,4,2021,120,410,3);
