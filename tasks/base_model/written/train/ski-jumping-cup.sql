CREATE TABLE hill(Hill_ID INTEGER PRIMARY KEY, Name, Country, Hill_Size, Hill_Record, Capacity, Year_Built);
INSERT INTO hill VALUES(1,'Adlerschanze','Austria',140,145.5,26000,1951),(2,'Nordbakken','Norway',134,141.0,40000,1928),(3,'Orlica','Slovenia',240,248.5,35000,1969),(4,'Gamsberg','Austria',98,104.0,8000,1994),(5,'Kotka Hill','Finland',130,135.5,15000,1972);
CREATE TABLE jumper(Jumper_ID INTEGER PRIMARY KEY, Name, Country, Age, Personal_Best, Podiums, Ski_Brand);
INSERT INTO jumper VALUES(1,'Lars Vik','Norway',28,244.0,31,'Fjell'),(2,'Timo Auer','Austria',23,231.5,12,'Flug'),(3,'Anze Kos','Slovenia',31,248.5,44,'Fjell'),(4,'Jan Egger','Austria',19,205.0,1,'Flug'),(5,'Sho Mita','Japan',35,238.0,20,'Kaze'),(6,'Eirik Moe','Norway',21,198.5,0,'Fjell');
CREATE TABLE jump(Jump_ID INTEGER PRIMARY KEY, Jumper_ID REFERENCES jumper, Hill_ID REFERENCES hill, Date, Distance, Style_Points, Total_Points);
INSERT INTO jump VALUES(1,1,1,'2022-01-04',138.5,56.0,142.3),(2,2,1,'2022-01-04',131.0,54.5,127.8),(3,3,3,'2022-03-25',248.5,57.0,231.4),(4,1,2,'2023-03-11',133.0,55.5,136.0),(5,4,4,'2023-02-18',95.5,51.0,112.6),(6,1,3,'2023-03-31',236.0,53.0,214.9),(7,5,1,'2023-01-04',126.5,52.5,118.2);
