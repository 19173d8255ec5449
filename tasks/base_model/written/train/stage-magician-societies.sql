CREATE TABLE magician(Magician_ID INTEGER PRIMARY KEY, Name, Stage_Name, Style, Age, TV_Appearances);
INSERT INTO magician VALUES(1,'Harold Binns','The Great Orso','Escapology',68,41),(2,'Lucy Tam','Madame Lux','Mentalism',42,17),(3,'Omar Said','Mirage','Cards',35,6),(4,'Greg Pike','The Great Zed','Cards',51,23),(5,'Nell Hart','Nightjar','Illusion',26,0);
CREATE TABLE society(Society_ID INTEGER PRIMARY KEY, Name, City, Founded, Annual_Dues);
INSERT INTO society VALUES(1,'Inner Ring','London',1905,240),(2,'Wand Guild','Chicago',1931,120),(3,'Black Hat Club','London',1988,75),(4,'Cercle Secret','Paris',1952,180);
CREATE TABLE membership(Magician_ID REFERENCES magician, Society_ID REFERENCES society, Year_Joined, Grade);
INSERT INTO membership VALUES(1,1,1979,'Gold'),(1,2,1990,'Honorary'),(2,1,2008,'Silver'),(3,3,2015,'Silver'),(4,1,1999,'Gold'),(4,3,2015,'Silver');
CREATE TABLE trick(Trick_ID INTEGER PRIMARY KEY, Title, Difficulty, Year_Invented, Magician_ID REFERENCES magician);
INSERT INTO trick VALUES(1,'Iron Coffin',9,1984,1),(2,'Water Cage',10,1992,1),(3,'Third Eye',6,2011,2),(4,'Four Queens',4,2018,3),(5,'Chain Drop',7,2001,1);
