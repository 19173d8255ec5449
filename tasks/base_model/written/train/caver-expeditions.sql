CREATE TABLE caver(Caver_ID INTEGER PRIMARY KEY, Name, Club, Profession, Age);
INSERT INTO caver VALUES(1,'Iris Vogt','Mole Club','Geologist',47),(2,'Jon Eyre','Deep Earth','Doctor',36),(3,'Lada Novak','Mole Club','Surveyor',29),(4,'Pau Serra','Karst Union','Geologist',58),(5,'Finn Tully','Mole Club','Student',22);
CREATE TABLE cave(Cave_ID INTEGER PRIMARY KEY, Name, Country, Depth, Length, Num_of_entrances);
INSERT INTO cave VALUES(1,'Crow Pit','Slovenia',1250,11000,1),(2,'Sima Honda','Spain',1580,7400,2),(3,'Echo Hole','Slovenia',430,24000,5),(4,'Blue Throat','Mexico',980,56000,8);
CREATE TABLE expedition(Expedition_ID INTEGER PRIMARY KEY, Cave_ID REFERENCES cave, Leader_ID REFERENCES caver, Year, Days_Underground, Team_Size, Outcome);
INSERT INTO expedition VALUES(1,1,1,2012,9,8,'Success'),(2,2,4,2015,21,16,'Success'),(3,2,1,2018,4,12,'Flooded'),(4,3,2,2018,3,5,'Success'),(5,2,2,2021,14,10,'Abandoned'),(6,1,1,2023,11,6,'Success');
