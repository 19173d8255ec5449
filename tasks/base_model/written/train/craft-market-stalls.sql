CREATE TABLE market(Market_ID INTEGER PRIMARY KEY, Market, Town, Weekday, Num_of_pitches, Average_Footfall, Indoor);
INSERT INTO market VALUES(1,'Makers Yard','Stroud','Saturday',60,4200,'No'),(2,'Corn Hall','Hexham','Sunday',35,1500,'Yes'),(3,'Quay Fair','Stroud','Friday',24,900,'No'),(4,'Loft Bazaar','Totnes','Saturday',18,650,'Yes');
CREATE TABLE artisan(Artisan_ID INTEGER PRIMARY KEY, Name, Craft, Hometown, Age, Started_Year, Awards_won);
INSERT INTO artisan VALUES(1,'Wren Ashby','weaving','Stroud',44,2005,3),(2,'Olaf Reed','woodwork','Hexham',59,1992,7),(3,'Mina Sato','jewellery','Bristol',31,2016,1),(4,'Cleo Banks','jewellery','Stroud',26,2021,0),(5,'Dan Ivers','candles','Bristol',38,2019,2);
CREATE TABLE stall(Stall_ID INTEGER PRIMARY KEY, Market_ID REFERENCES market, Artisan_ID REFERENCES artisan, Year, Rent, Takings, Items_Sold);
INSERT INTO stall VALUES(1,1,1,2022,400,5200,130),(2,1,2,2023,450,8900,75),(3,2,2,2023,250,3100,28),(4,1,3,2024,480,7400,260),(5,3,3,2023,150,1200,55),(6,2,4,2024,260,900,40),(7,3,2,2024,160,2000,19);
