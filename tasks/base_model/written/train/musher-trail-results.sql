CREATE TABLE kennel(Kennel_ID INTEGER PRIMARY KEY, Name, State, Num_of_dogs, Main_Breed);
INSERT INTO kennel VALUES(1,'North Paw','Alaska',64,'Husky'),(2,'Birch Run','Yukon',30,'Malamute'),(3,'Howling Hill','Alaska',45,'Husky'),(4,'Lake Wind','Minnesota',18,'Samoyed');
CREATE TABLE musher(Musher_ID INTEGER PRIMARY KEY, Name, Age, Rookie_Year, Kennel_ID REFERENCES kennel);
INSERT INTO musher VALUES(1,'Kara Stone',46,2001,1),(2,'Leif Moen',33,2014,2),(3,'Abe Tolan',59,1989,3),(4,'Jess Wolfe',25,2020,1),(5,'Nils Berg',21,2023,1);
CREATE TABLE race(Race_ID INTEGER PRIMARY KEY, Race_Name, Start_Town, Finish_Town, Distance, Purse);
INSERT INTO race VALUES(1,'Gold Trail','Willow','Nome',975,500000),(2,'River Quest','Dawson','Willow',450,100000),(3,'Copper Dash','Willow','Paxson',300,25000),(4,'Bear Loop','Duluth','Portage',120,8000);
CREATE TABLE result(Result_ID INTEGER PRIMARY KEY, Musher_ID REFERENCES musher, Race_ID REFERENCES race, Year, Dogs_Finished, Winnings);
INSERT INTO result VALUES(1,1,1,2019,11,51000),(2,1,2,2021,9,19000),(3,2,2,2021,12,12000),(4,3,1,2019,8,30000),(5,4,3,2022,10,2500),(6,1,1,2022,7,14000);
