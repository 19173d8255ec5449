CREATE TABLE carver(Carver_ID INTEGER PRIMARY KEY, Name, Nationality, Age, World_Ranking);
INSERT INTO carver VALUES(1,'Aino Salo','Finland',44,2),(2,'Bo Liang','China',52,1),(3,'Carl Nyberg','Sweden',31,9),(4,'Mei Zhou','China',27,14),(5,'Otto Harju','Finland',60,21);
CREATE TABLE festival(Festival_ID INTEGER PRIMARY KEY, Festival_Name, Location, Year, Num_of_visitors, Avg_Temperature);
INSERT INTO festival VALUES(1,'Frost Fair','Harbin',2018,900000,-19),(2,'Polar Lights','Kiruna',2019,40000,-14),(3,'Crystal Week','Harbin',2022,650000,-17),(4,'Winter Glow','Ottawa',2023,210000,-8);
CREATE TABLE sculpture(Sculpture_ID INTEGER PRIMARY KEY, Title, Category, Blocks_Used, Score, Carver_ID REFERENCES carver, Festival_ID REFERENCES festival);
INSERT INTO sculpture VALUES(1,'Swan Queen','Realistic',6,91,1,1),(2,'Dragon Gate','Architecture',40,97,2,1),(3,'Spiral','Abstract',2,78,3,2),(4,'Sea Dragon','Realistic',12,88,2,3),(5,'Thaw','Abstract',1,84,1,2),(6,'Crane','Realistic',4,73,4,1);
