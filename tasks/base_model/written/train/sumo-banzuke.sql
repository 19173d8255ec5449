CREATE TABLE stable(Stable_ID INTEGER PRIMARY KEY, Name, Stablemaster, Ward, Year_Opened, Num_of_trainees);
INSERT INTO stable VALUES(1,'Asakawa','Goro Ito','Sumida',1958,18),(2,'Minehara','Jun Kato','Koto',1989,9),(3,'Tokinami','Dai Abe','Sumida',2006,14),(4,'Harukaze','Ryo Ueda','Adachi',2017,4);
CREATE TABLE wrestler(Wrestler_ID INTEGER PRIMARY KEY, Name, Birthplace, Highest_Rank, Height, Weight, Career_Wins, Stable_ID REFERENCES stable);
INSERT INTO wrestler VALUES(1,'Kitaumi','Aomori','Yokozuna',191,168,712,1),(2,'Aoiyama','Mongolia','Ozeki',187,152,530,1),(3,'Wakatora','Osaka','Komusubi',174,118,305,2),(4,'Daiseki','Mongolia','Yokozuna',193,181,820,3),(5,'Kotoyuri','Aomori','Ozeki',182,160,466,1),(6,'Teruhana','Mongolia','Komusubi',179,139,210,2);
CREATE TABLE tournament_record(Record_ID INTEGER PRIMARY KEY, Wrestler_ID REFERENCES wrestler, Year, City, Wins, Losses, Absences);
INSERT INTO tournament_record VALUES(1,1,2021,'Tokyo',13,2,0),(2,1,2022,'Nagoya',5,4,6),(3,2,2021,'Tokyo',9,6,0),(4,3,2022,'Osaka',7,8,0),(5,4,2022,'Tokyo',15,0,0),(6,4,2023,'Osaka',11,3,1),(7,1,2023,'Fukuoka',12,3,0);
