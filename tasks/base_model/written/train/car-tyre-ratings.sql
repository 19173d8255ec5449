CREATE TABLE manufacturer(Manufacturer_ID INTEGER PRIMARY KEY, Name, Home_Country, Num_of_Plants, Profit);
INSERT INTO manufacturer VALUES(1,'Gommex','France',68,2100),(2,'Nordgrip','Finland',3,240),(3,'Takara','Japan',50,2600),(4,'Rouleau','France',5,35);
CREATE TABLE tyre(Tyre_ID INTEGER PRIMARY KEY, Name, Season, Width, Tread_Depth, Expected_Mileage, Max_Load, Price, Manufacturer_ID REFERENCES manufacturer);
INSERT INTO tyre VALUES(1,'Sport Contact','Summer',245,7.2,32000,690,185,1),(2,'Snow Paw','Winter',205,9.5,38000,615,140,2),(3,'Eco Roll','Summer',185,6.8,55000,530,78,3),(4,'Ice Paw','Winter',225,10.1,30000,750,210,2),(5,'Cross Weather','Universal',215,8,48000,670,125,1),(6,'Van Hauler','Summer',195,9,62000,1060,110,1);
CREATE TABLE road_test(Test_ID INTEGER PRIMARY KEY, Tyre_ID REFERENCES tyre, Year, Surface, Braking_Distance, Noise, Lap_Time);
INSERT INTO road_test VALUES(1,1,2022,'Dry',34,72,61),(2,1,2022,'Wet',43,73,68),(3,2,2023,'Snow',27,69,92),(4,3,2023,'Wet',52,66,75),(5,5,2023,'Wet',47,70,71),(6,5,2022,'Snow',31,68,97),(7,1,2023,'Wet',42,74,67);
