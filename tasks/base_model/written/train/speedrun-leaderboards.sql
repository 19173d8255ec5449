CREATE TABLE game(Game_ID INTEGER PRIMARY KEY, Title, Platform, Release_Year, Num_of_levels, Copies_Sold);
INSERT INTO game VALUES(1,'Crystal Caves','Console',1996,32,4500000),(2,'Turbo Snail','Handheld',2003,18,900000),(3,'Void Runner','PC',2017,45,2100000),(4,'Crystal Quest','Console',1999,40,3200000),(5,'Mole Patrol','PC',2021,12,150000);
CREATE TABLE runner(Runner_ID INTEGER PRIMARY KEY, Name, Country, Followers, Joined_Year, World_Records);
INSERT INTO runner VALUES(1,'Zipzap','Canada',182000,2013,7),(2,'Framey','Japan',64000,2016,3),(3,'Clipper','Canada',9500,2020,0),(4,'Warpcat','Brazil',240000,2014,11),(5,'Slowpoke','Japan',800,2022,0);
CREATE TABLE run(Run_ID INTEGER PRIMARY KEY, Game_ID REFERENCES game, Runner_ID REFERENCES runner, Category, Time, Attempts, Date_Submitted, Verified);
INSERT INTO run VALUES(1,1,1,'Glitchless',3120,840,'2021-02-14','Y'),(2,1,4,'Fastest Route',1105,5200,'2022-08-03','Y'),(3,2,2,'Fastest Route',760,1900,'2022-01-27','Y'),(4,3,1,'Fastest Route',1490,2600,'2023-05-19','N'),(5,3,3,'Completionist',9800,45,'2023-06-02','Y'),(6,4,1,'Glitchless',4400,310,'2022-11-11','Y'),(7,1,2,'Glitchless',3305,620,'2023-03-08','N');
