CREATE TABLE chainsaw(Chainsaw_ID INTEGER PRIMARY KEY, Model, Make, Power_Source, Bar_Length, Engine_Power, Weight, Vibration, Sound_Level, Price);
INSERT INTO chainsaw VALUES(1,'Timber King','Skogman','Petrol',90,6.4,9.8,7.5,118,1850),(2,'Garden Cub','Verdo','Battery',25,0.9,2.6,2.8,94,160),(3,'Farm Boss','Skogman','Petrol',50,3.1,5.7,4.5,114,690),(4,'Yard Cub','Verdo','Mains',35,1.8,4.1,3.9,102,95),(5,'Arbor Top','Kitsune','Battery',30,1.5,2.9,2.2,98,540),(6,'Ranch Hand','Kitsune','Petrol',45,2.4,5.1,6.1,111,380);
CREATE TABLE dealer(Dealer_ID INTEGER PRIMARY KEY, Name, County, Num_of_Mechanics, Years_in_Business, Turnover);
INSERT INTO dealer VALUES(1,'Forest Supply','Powys',6,42,2100),(2,'Tool Shed','Kent',2,9,480),(3,'Green Machines','Kent',4,21,1300),(4,'Axe and Co','Fife',1,3,150);
CREATE TABLE dealer_sales(Dealer_ID REFERENCES dealer, Chainsaw_ID REFERENCES chainsaw, Year, Quantity, Warranty_Claims);
INSERT INTO dealer_sales VALUES(1,1,2022,35,1),(1,3,2022,140,6),(1,3,2023,165,4),(2,2,2023,210,18),(3,3,2023,60,2),(3,5,2022,48,0),(2,4,2022,320,31);
