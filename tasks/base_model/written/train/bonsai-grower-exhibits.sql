CREATE TABLE grower(Grower_ID INTEGER PRIMARY KEY, Name, Prefecture, Age, Years_of_training);
INSERT INTO grower VALUES(1,'Kenji Abe','Saitama',74,12),(2,'Haru Endo','Kagawa',51,6),(3,'Mika Sano','Saitama',38,5),(4,'Goro Ueda','Kyoto',66,10),(5,'Rie Kudo','Saitama',27,2);
CREATE TABLE tree(Tree_ID INTEGER PRIMARY KEY, Species, Style, Age, Height, Appraised_Value, Grower_ID REFERENCES grower);
INSERT INTO tree VALUES(1,'Black Pine','Upright',220,78,90000,1),(2,'Juniper','Cascade',350,55,160000,1),(3,'Maple','Forest',45,62,7000,2),(4,'White Pine','Slanting',120,48,35000,3),(5,'Juniper','Upright',80,30,12000,4),(6,'Juniper','Upright',25,18,1500,1);
CREATE TABLE exhibit(Exhibit_ID INTEGER PRIMARY KEY, Tree_ID REFERENCES tree, Host_City, Year, Award, Votes);
INSERT INTO exhibit VALUES(1,1,'Tokyo',2016,'Gold',410),(2,2,'Tokyo',2018,'Gold',655),(3,2,'Osaka',2020,'Silver',380),(4,3,'Osaka',2018,'Bronze',120),(5,4,'Kyoto',2022,'Silver',290),(6,2,'Tokyo',2023,'Gold',702);
