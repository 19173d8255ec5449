CREATE TABLE operator(Operator_ID INTEGER PRIMARY KEY, Name, Headquarters, Founded_Year, Revenue_billion, Num_of_employees);
INSERT INTO operator VALUES(1,'Norvind','Bergen',1998,4.2,3100),(2,'Galeforce','Hull',2006,1.8,900),(3,'Zeewind','Delft',1987,7.5,5400),(4,'Aeolia','Bergen',2012,0.6,240),(5,'Brisa','Porto',2003,2.4,1200);
CREATE TABLE farm(Farm_ID INTEGER PRIMARY KEY, Name, Country, Capacity_MW, Num_of_turbines, Max_Depth, Year_Opened, Status, Operator_ID REFERENCES operator);
INSERT INTO farm VALUES(1,'Gull Bank','Denmark',400,80,22,2010,'Active',1),(2,'Long Shoal','Germany',630,105,35,2016,'Active',1),(3,'Seal Sands','Denmark',160,40,14,2004,'Closed',2),(4,'Outer Reef','Belgium',900,90,48,2021,'Active',3),(5,'Tern Ridge','Germany',250,50,28,2013,'Suspended',1),(6,'Grey Bank','Denmark',520,65,31,2019,'Active',3);
CREATE TABLE outage(Outage_ID INTEGER PRIMARY KEY, Farm_ID REFERENCES farm, Year, Cause, Hours_Lost, Repair_Cost);
INSERT INTO outage VALUES(1,1,2019,'Lightning',40,12000),(2,1,2021,'Cable fault',300,95000),(3,2,2021,'Icing',72,8000),(4,3,2018,'Cable fault',510,140000),(5,1,2022,'Icing',25,3000),(6,4,2022,'Cable fault',120,61000);
