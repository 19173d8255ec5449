CREATE TABLE range(Range_ID INTEGER PRIMARY KEY, Range_Name, Continent, Highest_Point, Annual_Snowfall);
INSERT INTO range VALUES(1,'Korvat Alps','Europe',4300,620),(2,'Tien Ridge','Asia',7100,410),(3,'Sierra Blanca','America',6200,880),(4,'Low Fells','Europe',1900,240);
CREATE TABLE glacier(Glacier_ID INTEGER PRIMARY KEY, Name, Type, Area, Length, Thickness, Flow_Speed, Status, Range_ID REFERENCES range);
INSERT INTO glacier VALUES(1,'Great Horn','Valley',78,22,800,180,'Retreating',1),(2,'Little Horn','Cirque',3,2,60,12,'Retreating',1),(3,'Ak Muz','Valley',410,58,540,95,'Stable',2),(4,'Viento','Tidewater',250,31,700,640,'Advancing',3),(5,'Lengua','Valley',44,13,220,70,'Retreating',3),(6,'Silver Bowl','Cirque',6,4,90,20,'Stable',1);
CREATE TABLE survey(Survey_ID INTEGER PRIMARY KEY, Glacier_ID REFERENCES glacier, Year, Method, Ice_Loss, Snowline_Altitude, Cost);
INSERT INTO survey VALUES(1,1,2015,'Radar',14,3000,42000),(2,1,2020,'Satellite',21,3150,9000),(3,3,2020,'Satellite',4,4600,11000),(4,4,2018,'Radar',1,1200,65000),(5,2,2015,'Stakes',9,2900,5000),(6,1,2022,'Stakes',30,3300,7500);
