CREATE TABLE organization(Org_ID INTEGER PRIMARY KEY, Name, Region, World_Rank, Total_Earnings, Num_of_titles);
INSERT INTO organization VALUES(1,'Neon Wolves','Europe',1,4200000,9),(2,'Pixel Storm','Asia',2,3100000,6),(3,'Iron Owls','Europe',7,850000,2),(4,'Delta Surge','Americas',4,1500000,3),(5,'Quiet Lag','Asia',15,120000,0);
CREATE TABLE gamer(Gamer_ID INTEGER PRIMARY KEY, Nickname, Role, Age, Kills, Deaths, Assists, Org_ID REFERENCES organization);
INSERT INTO gamer VALUES(1,'Frostbyte','Sniper',22,1840,1210,400,1),(2,'Kappa','Support',26,960,1100,1320,1),(3,'Zenith','Sniper',19,2100,1300,350,2),(4,'Mole','Captain',29,1150,1240,780,3),(5,'Jinxed','Support',18,640,700,910,2),(6,'Rook','Captain',24,1420,1380,660,1);
CREATE TABLE major(Major_ID INTEGER PRIMARY KEY, Name, Year, Host_City, Prize_Pool, Peak_Viewers, Average_Viewers);
INSERT INTO major VALUES(1,'Winter Clash',2021,'Krakow',1000000,950000,310000),(2,'Summer Brawl',2022,'Seoul',1500000,1400000,520000),(3,'Spring Masters',2022,'Krakow',500000,600000,240000),(4,'Autumn Masters',2023,'Dallas',750000,820000,200000);
CREATE TABLE placement(Major_ID REFERENCES major, Org_ID REFERENCES organization, Position, Maps_Won, Prize);
INSERT INTO placement VALUES(1,1,1,14,400000),(1,2,2,11,180000),(2,2,1,15,600000),(2,1,3,9,120000),(2,4,2,12,250000),(3,1,1,13,200000),(3,3,5,4,20000);
