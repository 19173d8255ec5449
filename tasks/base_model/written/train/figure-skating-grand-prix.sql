CREATE TABLE skater(Skater_ID INTEGER PRIMARY KEY, Name, Nation, Coach, Former_Coach, Birth_Date, World_Standing);
INSERT INTO skater VALUES(1,'Yuna Sato','Japan','Olga Marin','Ken Hara','2003-04-12',1),(2,'Clara Voss','Germany','Ken Hara','Uta Lang','1999-09-30',8),(3,'Mina Cho','Korea','Olga Marin','Ji Han','2005-01-22',3),(4,'Rika Ono','Japan','Ken Hara','Olga Marin','2001-12-05',5),(5,'Elle Roy','Canada','Paul Dion','Uta Lang','2006-07-18',19);
CREATE TABLE competition(Competition_ID INTEGER PRIMARY KEY, Name, City, Season, Prize_Fund, Spectators);
INSERT INTO competition VALUES(1,'Maple Trophy','Halifax',2022,180000,14000),(2,'Sakura Cup','Sapporo',2022,200000,26000),(3,'Alpine Prix','Grenoble',2023,150000,9000),(4,'Snow Cup','Sapporo',2023,120000,17000);
CREATE TABLE result(Skater_ID REFERENCES skater, Competition_ID REFERENCES competition, Short_Program, Free_Skate, Total_Score, Deductions, Medal);
INSERT INTO result VALUES(1,1,76.2,148.5,224.7,0,'Gold'),(2,1,64.0,121.3,185.3,2,'Bronze'),(1,2,72.8,144.0,216.8,1,'Silver'),(3,2,74.5,146.1,220.6,0,'Gold'),(4,2,68.9,130.2,199.1,1,'Bronze'),(1,3,78.1,151.4,229.5,0,'Gold'),(4,3,70.3,127.7,198.0,3,'Silver');
