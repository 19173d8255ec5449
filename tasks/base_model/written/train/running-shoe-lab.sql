CREATE TABLE shoe(Shoe_ID INTEGER PRIMARY KEY, Model, Brand, Terrain, Weight, Sole_Thickness, Lifespan, Retail_Price, Comfort_Rating, Launch_Year);
INSERT INTO shoe VALUES(1,'Feather Racer','Velox','Road',185,39,300,250,7.5,2023),(2,'Daily Glide','Velox','Road',280,34,800,130,9.1,2021),(3,'Mud Claw','Terrano','Trail',310,24,650,145,7.9,2020),(4,'Spike Racer','Stride','Track',130,15,200,110,5.8,2022),(5,'Summit Max','Terrano','Trail',345,36,900,175,8.8,2023),(6,'Budget Jog','Stride','Road',300,28,500,55,6.9,2018);
CREATE TABLE factory(Factory_ID INTEGER PRIMARY KEY, Factory_Name, Country, Num_of_Workers, Hourly_Wage);
INSERT INTO factory VALUES(1,'Delta Works','Vietnam',8200,2.4),(2,'Java Line','Indonesia',12500,1.9),(3,'Porto Craft','Portugal',340,9.5),(4,'Hanoi North','Vietnam',2700,2.8);
CREATE TABLE batch(Batch_ID INTEGER PRIMARY KEY, Shoe_ID REFERENCES shoe, Factory_ID REFERENCES factory, Year, Pairs_Made, Defect_Rate, Unit_Cost);
INSERT INTO batch VALUES(1,1,1,2023,90000,2.1,48),(2,2,1,2022,420000,0.8,26),(3,2,2,2023,610000,1.3,22),(4,3,3,2022,35000,0.4,52),(5,6,2,2021,800000,3.5,11),(6,5,1,2023,70000,1.1,37),(7,2,1,2023,200000,0.6,27);
