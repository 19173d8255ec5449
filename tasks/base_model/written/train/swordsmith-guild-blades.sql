CREATE TABLE guild(Guild_ID INTEGER PRIMARY KEY, Guild_Name, Town, Charter_Year, Num_of_forges);
INSERT INTO guild VALUES(1,'Wolf Mark','Passau',1340,14),(2,'River Steel','Toledo',1412,30),(3,'Crown Anvil','Solingen',1571,22),(4,'Half Moon','Toledo',1620,5);
CREATE TABLE smith(Smith_ID INTEGER PRIMARY KEY, Name, Rank, Birth_Year, Guild_ID REFERENCES guild);
INSERT INTO smith VALUES(1,'Alonso Vera','Master',1560,2),(2,'Veit Stamm','Master',1502,1),(3,'Peter Munch','Journeyman',1610,3),(4,'Juan Ortega','Warden',1588,2),(5,'Diego Luna','Apprentice',1641,2);
CREATE TABLE blade(Blade_ID INTEGER PRIMARY KEY, Name, Type, Blade_Length, Total_Length, Weight, Year_Forged, Smith_ID REFERENCES smith);
INSERT INTO blade VALUES(1,'Silver Thorn','Rapier',104,120,1150,1595,1),(2,'Grey Wolf','Longsword',96,124,1600,1540,2),(3,'Night Thorn','Dagger',28,41,380,1602,1),(4,'Hussar','Sabre',82,96,900,1648,3),(5,'Viper','Rapier',110,127,1240,1625,4),(6,'Needle','Rapier',99,113,980,1602,1);
