CREATE TABLE town(Town_ID INTEGER PRIMARY KEY, Town, Province, Population, Elevation, Num_of_Hotels);
INSERT INTO town VALUES(1,'Bad Elm','Styria',8200,640,34),(2,'Termeno','Veneto',19500,20,110),(3,'Aquabona','Veneto',4100,310,12),(4,'Hohenbad','Salzburg',6700,1080,58),(5,'Kleinau','Styria',900,820,2);
CREATE TABLE spring(Spring_ID INTEGER PRIMARY KEY, Name, Mineral, Temperature, Flow_Rate, Well_Depth, Year_Discovered, Town_ID REFERENCES town);
INSERT INTO spring VALUES(1,'Emperor Well','Sulphur',62,45,900,1780,1),(2,'Maria Source','Iron',34,12,120,1852,1),(3,'Montirone','Salt',87,130,400,1610,2),(4,'Fonte Verde','Sulphur',41,28,60,1925,3),(5,'Chamois Well','Radon',47,75,1500,1974,4),(6,'Fonte Alta','Sulphur',70,54,650,1890,2);
CREATE TABLE tourism(Town_ID REFERENCES town, Year, Overnight_Stays, Foreign_Share, Average_Spend);
INSERT INTO tourism VALUES(1,2018,420000,22,95),(1,2019,455000,25,102),(2,2018,1900000,48,120),(2,2019,2050000,51,118),(4,2019,980000,63,160),(3,2018,60000,9,70);
