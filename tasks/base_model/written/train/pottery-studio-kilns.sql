CREATE TABLE Potter(PotterNo INTEGER PRIMARY KEY, Fname, LName, Level, Age);
INSERT INTO Potter VALUES(1,'Ines','Clay','advanced',52),(2,'Bo','Harker','beginner',23),(3,'Yuki','Stone','advanced',38),(4,'Carl','Nunez','beginner',45),(5,'Fay','Orr','teacher',61);
CREATE TABLE Kiln(KilnNo INTEGER PRIMARY KEY, KName, Fuel, Max_temp, Num_shelves);
INSERT INTO Kiln VALUES(1,'Dragon','wood',1320,6),(2,'Sparky','electric',1240,4),(3,'Ember','gas',1290,8),(4,'Tiny','electric',1100,2);
CREATE TABLE Piece(PieceNo INTEGER PRIMARY KEY, Title, Shape, Glaze, Height, Price, Sold, FiredDate, PotterNo REFERENCES Potter, KilnNo REFERENCES Kiln);
INSERT INTO Piece VALUES(1,'Blue Moon','vase','celadon',32,120,'Y','2022-05-02',1,1),(2,'Morning','mug','tenmoku',10,18,'Y','2023-02-11',2,2),(3,'Half Moon','bowl','celadon',12,45,'N','2023-06-19',1,2),(4,'Reed','vase','shino',40,160,'N','2023-09-07',3,1),(5,'Pebble','bowl','tenmoku',8,30,'Y','2024-01-22',3,3),(6,'Tower','vase','celadon',28,85,'N','2024-03-15',1,1),(7,'Drip','mug','shino',11,15,'N','2024-04-04',4,2);
