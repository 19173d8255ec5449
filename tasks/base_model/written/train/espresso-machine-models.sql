CREATE TABLE brand(Brand_ID INTEGER PRIMARY KEY, Name, Country, Established, Market_Share);
INSERT INTO brand VALUES(1,'Vapora','Italy',1927,24),(2,'Kremo','Germany',1984,17),(3,'Tazzina','Italy',1961,9),(4,'Brewhaus','Switzerland',2011,3);
CREATE TABLE machine(Machine_ID INTEGER PRIMARY KEY, Model, Type, Price, Weight, Wattage, Tank_Volume, Noise_Level, Release_Year, Brand_ID REFERENCES brand);
INSERT INTO machine VALUES(1,'Duetto','Manual',1450,24,1600,3,58,2018,1),(2,'Piccola','Capsule',120,3,1100,1,64,2021,1),(3,'Barista Pro','Automatic',890,11,1450,2,71,2020,2),(4,'Office Pro','Automatic',2300,19,2200,5,68,2022,2),(5,'Leva','Manual',760,8,950,1.5,45,2012,3),(6,'Nonna','Manual',340,6,1050,2,60,2016,1);
CREATE TABLE sales(Sales_ID INTEGER PRIMARY KEY, Machine_ID REFERENCES machine, Year, Market, Units_Sold, Returns);
INSERT INTO sales VALUES(1,1,2022,'Europe',4200,60),(2,1,2023,'Asia',1800,25),(3,2,2022,'Europe',56000,900),(4,3,2023,'America',12500,410),(5,3,2022,'Europe',9800,220),(6,5,2023,'Asia',700,4);
