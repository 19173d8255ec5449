CREATE TABLE maker(Maker_ID INTEGER PRIMARY KEY, Maker, Country, Founded, Sales_Total);
INSERT INTO maker VALUES(1,'Hikari','Japan',1933,920),(2,'Glaswerk','Germany',1889,410),(3,'Sunopt','Korea',1972,85),(4,'Mirai','Japan',2009,30);
CREATE TABLE lens(Lens_ID INTEGER PRIMARY KEY, Name, Mount, Focal_Length, Max_Aperture, Weight, Price, Num_of_Elements, Release_Year, Maker_ID REFERENCES maker);
INSERT INTO lens VALUES(1,'Nifty Prime','Bayonet',50,1.8,160,140,6,2015,1),(2,'Safari Tele','Bayonet',400,4,2900,7200,17,2021,1),(3,'Portrait Prime','Screw',85,1.4,640,1800,10,2018,2),(4,'Vista Wide','Breech',14,2.8,550,380,14,2012,3),(5,'Bug Macro','Bayonet',100,2.8,700,950,15,2020,1),(6,'Street Pancake','Screw',28,2,90,620,5,2022,2);
CREATE TABLE review(Review_ID INTEGER PRIMARY KEY, Lens_ID REFERENCES lens, Magazine, Year, Sharpness, Distortion, Overall_Score);
INSERT INTO review VALUES(1,1,'Shutter',2016,72,1.2,80),(2,2,'Shutter',2021,95,0.3,93),(3,3,'Foto Welt',2019,91,0.5,90),(4,3,'Shutter',2019,89,0.6,88),(5,4,'Light Box',2016,68,5.1,66),(6,5,'Foto Welt',2021,97,0.2,91),(7,3,'Light Box',2021,90,0.4,85);
