CREATE TABLE vendor(Vendor_ID INTEGER PRIMARY KEY, Vendor, Headquarters, Revenue);
INSERT INTO vendor VALUES(1,'Teraline','Seattle',28),(2,'Kyoden','Tokyo',31),(3,'Calcul','Paris',11),(4,'Gridbox','Seattle',2);
CREATE TABLE site(Site_ID INTEGER PRIMARY KEY, Site_Name, Country, Sector, Num_of_Researchers);
INSERT INTO site VALUES(1,'Elm Ridge Lab','USA','Government',5800),(2,'Kobe Institute','Japan','Academic',3000),(3,'Meteo Centre','France','Government',420),(4,'Petrolab','USA','Industry',260),(5,'Nord Campus','France','Academic',900);
CREATE TABLE supercomputer(Computer_ID INTEGER PRIMARY KEY, Name, Cores, Peak_Performance, Memory, Power_Consumption, Cost, Year_Installed, Vendor_ID REFERENCES vendor, Site_ID REFERENCES site);
INSERT INTO supercomputer VALUES(1,'Horizon',8600000,1600,9200,22,600,2022,1,1),(2,'Takane',7600000,530,4800,30,1000,2020,2,2),(3,'Mistral Two',300000,10,600,2,45,2021,3,3),(4,'Apex',2400000,200,2800,10,325,2018,1,1),(5,'Driller',670000,50,350,3,70,2019,1,4),(6,'Mistral One',70000,2,140,1,18,2014,2,3);
CREATE TABLE ranking(Computer_ID REFERENCES supercomputer, Year, Rank, Benchmark_Score);
INSERT INTO ranking VALUES(1,2022,1,1100),(1,2023,1,1190),(2,2021,1,442),(2,2023,4,440),(4,2021,2,148),(3,2022,70,8),(4,2023,7,146);
