CREATE TABLE producer(Producer_ID INTEGER PRIMARY KEY, Producer, Nationality, Market_Value, Debt);
INSERT INTO producer VALUES(1,'Portlandia','Swiss',38,12),(2,'Cimenta','Mexican',11,9),(3,'Greyrock','Irish',45,7),(4,'Betonex','Swiss',3,1);
CREATE TABLE plant(Plant_ID INTEGER PRIMARY KEY, Name, Region, Workers, Distance_to_Port, Commissioned, Producer_ID REFERENCES producer);
INSERT INTO plant VALUES(1,'Hope Quarry','North',210,85,1929,3),(2,'San Lucas','South',480,12,1974,2),(3,'Chalk Hill','North',150,40,1961,1),(4,'River Quarry','East',320,5,2003,1),(5,'Dusty Flat','South',90,260,2016,1);
CREATE TABLE kiln(Kiln_ID INTEGER PRIMARY KEY, Plant_ID REFERENCES plant, Fuel, Length, Diameter, Daily_Output, Temperature);
INSERT INTO kiln VALUES(1,1,'Coal',70,4.2,2200,1450),(2,1,'Waste',68,4,2000,1420),(3,2,'Coke',95,5.6,7500,1480),(4,3,'Coal',150,5,1400,1400),(5,4,'Gas',60,4.8,5200,1460),(6,1,'Coal',55,3.5,1100,1390);
CREATE TABLE emission(Plant_ID REFERENCES plant, Year, Carbon_Dioxide, Dust, Fines_Paid);
INSERT INTO emission VALUES(1,2021,1050,42,0),(1,2022,990,35,15000),(2,2021,1900,120,240000),(2,2022,1820,96,80000),(3,2021,460,58,30000),(4,2022,1100,14,0);
