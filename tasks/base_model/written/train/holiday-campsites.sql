CREATE TABLE region(Region_ID INTEGER PRIMARY KEY, Region, Country, Coastal, Tourists_million);
INSERT INTO region VALUES(1,'Algarve','Portugal','Yes',4.8),(2,'Tyrol','Austria','No',11.5),(3,'Alentejo','Portugal','Yes',1.6),(4,'Istria','Croatia','Yes',4.4);
CREATE TABLE campsite(Campsite_ID INTEGER PRIMARY KEY, Name, Type, Stars, Num_of_pitches, Low_season_price, High_season_price, Occupancy_percent, Opened, Dogs_allowed, Region_ID REFERENCES region);
INSERT INTO campsite VALUES(1,'Pine Beach','caravan',4,320,18,44,82,1985,'Yes',1),(2,'Alpen Rest','tent',3,90,15,26,64,1972,'Yes',2),(3,'Cork Grove','glamping',5,24,70,160,91,2018,'No',3),(4,'Sunny Beach','tent',2,150,9,21,58,1994,'No',1),(5,'Glacier View','caravan',4,210,25,39,77,2003,'Yes',2),(6,'Fig Valley','tent',3,45,11,24,49,2012,'Yes',1);
CREATE TABLE review(Review_ID INTEGER PRIMARY KEY, Campsite_ID REFERENCES campsite, Reviewer, Year, Score, Helpful_votes);
INSERT INTO review VALUES(1,1,'Anke',2022,8,14),(2,1,'Piotr',2023,6,3),(3,3,'Anke',2023,10,41),(4,2,'Marta',2024,7,5),(5,4,'Piotr',2024,3,22),(6,1,'Anke',2024,9,8);
