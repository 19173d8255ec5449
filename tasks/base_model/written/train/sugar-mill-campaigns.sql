CREATE TABLE district(District_ID INTEGER PRIMARY KEY, District, State, Planted_Area, Rainfall, Num_of_Growers);
INSERT INTO district VALUES(1,'Red Plains','Queensland',68000,1100,540),(2,'Wet Coast','Queensland',41000,3200,380),(3,'Vale Doce','Parana',125000,1400,900),(4,'Dry Creek','Sinaloa',9000,450,70);
CREATE TABLE mill(Mill_ID INTEGER PRIMARY KEY, Name, Owner, Daily_Capacity, Chimney_Height, Employees, Built, District_ID REFERENCES district);
INSERT INTO mill VALUES(1,'Pioneer','Canecorp',11000,62,240,1884,1),(2,'Santa Rita','Dulcor',24000,85,1100,1976,3),(3,'Tully Bend','Canecorp',14000,70,310,1925,2),(4,'Santa Clara','Dulcor',18000,55,760,2006,3),(5,'Inkwell','Cooperative',6000,40,130,1914,1),(6,'Boa Vista','Canecorp',9000,48,420,2011,3);
CREATE TABLE campaign(Campaign_ID INTEGER PRIMARY KEY, Mill_ID REFERENCES mill, Year, Cane_Crushed, Sugar_Output, Duration, Profit);
INSERT INTO campaign VALUES(1,1,2020,1600,230,150,12),(2,1,2021,1750,255,162,18),(3,2,2020,4800,590,220,44),(4,2,2021,4300,540,205,39),(5,3,2021,2400,300,175,9),(6,5,2020,850,120,140,3);
