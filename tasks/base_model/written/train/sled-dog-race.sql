CREATE TABLE musher(Musher_ID INTEGER PRIMARY KEY, Name, Hometown, Sex, Birth_Year, Kennel_Size);
INSERT INTO musher VALUES(1,'Anna Birch','Willow','F',1981,55),(2,'Cole Tanner','Nenana','M',1974,80),(3,'Sven Aker','Alta','M',1990,32),(4,'June Frost','Willow','F',1996,24),(5,'Pete Kalak','Bethel','M',1968,41),(6,'Ida Snow','Willow','F',2000,18);
CREATE TABLE race(Race_ID INTEGER PRIMARY KEY, Year, Route, Distance, Starters, Finishers, Lowest_Temperature);
INSERT INTO race VALUES(1,2019,'Southern',998,52,39,-34),(2,2020,'Northern',975,57,34,-41),(3,2021,'Loop',848,46,36,-48),(4,2022,'Northern',975,49,37,-29);
CREATE TABLE finish(Musher_ID REFERENCES musher, Race_ID REFERENCES race, Position, Elapsed_Time, Dogs_at_Start, Dogs_at_Finish, Prize, Rookie);
INSERT INTO finish VALUES(1,1,3,229,14,10,39000,'No'),(2,1,1,221,14,8,51000,'No'),(3,2,12,251,14,11,16000,'Yes'),(1,2,1,226,14,12,52000,'No'),(4,3,20,214,12,9,4000,'Yes'),(1,3,2,185,14,11,35000,'No'),(5,2,7,240,13,7,25000,'No');
