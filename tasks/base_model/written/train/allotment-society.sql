CREATE TABLE Gardener(GID INTEGER PRIMARY KEY, GName, Age, Yr_joined, On_committee);
INSERT INTO Gardener VALUES(1,'Rosa Thorn',64,2001,1),(2,'Basil Ward',47,2014,0),(3,'Ivy Yates',33,2020,0),(4,'Heath Zane',71,1995,1),(5,'Fern Abel',29,2023,0);
CREATE TABLE Plot(PlotNo INTEGER PRIMARY KEY, GID REFERENCES Gardener, Site, Soil, Area, Rent);
INSERT INTO Plot VALUES(1,1,'Riverside','loam',250,60),(2,1,'Hilltop','clay',125,30),(3,2,'Riverside','loam',180,48),(4,3,'Railway','sand',90,22),(5,4,'Riverside','clay',300,70);
CREATE TABLE Crop(CropID INTEGER PRIMARY KEY, CropName, Family, Season, Days_to_ripen);
INSERT INTO Crop VALUES(1,'leek','allium','winter',150),(2,'garlic','allium','summer',240),(3,'kale','brassica','winter',70),(4,'pea','legume','spring',60),(5,'radish','brassica','spring',28);
CREATE TABLE Grows(PlotNo REFERENCES Plot, CropID REFERENCES Crop, Sown, Harvested, Yield);
INSERT INTO Grows VALUES(1,1,'2022-08-01','2023-01-10',18),(1,3,'2023-08-15','2023-11-01',12),(2,4,'2023-03-20','2023-05-25',7),(3,1,'2023-07-01','2023-12-05',25),(3,4,'2022-03-11','2022-05-19',9),(4,2,'2022-10-30','2023-07-02',4),(1,4,'2023-04-02','2023-06-08',11);
