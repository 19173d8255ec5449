CREATE TABLE pass(Pass_ID INTEGER PRIMARY KEY, Name, Country, Surface, Elevation, Length, Max_Gradient, Num_of_Hairpins, Toll, Year_Completed);
INSERT INTO pass VALUES(1,'Col Noir','France','Asphalt',2640,35,12,24,0,1891),(2,'Passo Lungo','Italy','Asphalt',2750,49,14,75,0,1825),(3,'Adlerjoch','Austria','Asphalt',2500,48,11,36,40,1935),(4,'Col Sauvage','France','Gravel',2100,19,18,31,8,1908),(5,'Tremolo','Italy','Cobbles',1900,13,9,26,5,1832),(6,'Gamsjoch','Austria','Gravel',1450,9,22,7,15,1968);
CREATE TABLE hut(Hut_ID INTEGER PRIMARY KEY, Hut_Name, Beds, Nightly_Rate, Guest_Score, Pass_ID REFERENCES pass);
INSERT INTO hut VALUES(1,'Refuge Blanc',40,55,8.4,1),(2,'Rifugio Sole',65,70,9.1,2),(3,'Baita Vecchia',18,38,7.2,2),(4,'Adler Lodge',90,120,8.8,3),(5,'Ospizio',32,85,7.9,5);
CREATE TABLE yearly_stats(Pass_ID REFERENCES pass, Year, Vehicles, Cyclists, Days_Closed, Snow_Depth);
INSERT INTO yearly_stats VALUES(1,2021,180000,42000,205,410),(1,2022,195000,51000,180,290),(2,2021,310000,68000,215,520),(2,2022,330000,74000,198,380),(3,2022,270000,21000,170,450),(4,2021,9000,3500,240,330);
