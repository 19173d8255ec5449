CREATE TABLE region(Region_ID INTEGER PRIMARY KEY, Region_Name, Population, Area, Crime_Rate);
INSERT INTO region VALUES(1,'Northmoor',2600000,8500,91),(2,'Eastfen',6100000,19000,64),(3,'Capital',8900000,1600,105),(4,'Westisles',140000,5200,22);
CREATE TABLE prison(Prison_ID INTEGER PRIMARY KEY, Name, Security_Level, Operator, Capacity, Num_of_Guards, Opened, Region_ID REFERENCES region);
INSERT INTO prison VALUES(1,'Blackgate','High','State',850,420,1852,3),(2,'Fen Farm','Low','State',300,60,1961,2),(3,'Stonehill','Medium','Securo',1600,380,2012,1),(4,'Marsh Lane','Medium','State',1100,310,1887,3),(5,'Crag End','High','State',620,390,1983,1),(6,'Oak Farm','Low','Custodia',240,45,1999,3);
CREATE TABLE annual_report(Report_ID INTEGER PRIMARY KEY, Prison_ID REFERENCES prison, Year, Inmates, Escapes, Assaults, Budget);
INSERT INTO annual_report VALUES(1,1,2021,990,0,210,48),(2,1,2022,1040,1,260,51),(3,2,2022,270,9,12,7),(4,3,2021,1500,0,330,39),(5,3,2022,1580,2,295,41),(6,4,2021,1320,3,400,35),(7,5,2022,580,0,88,44);
