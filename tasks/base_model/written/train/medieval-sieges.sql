CREATE TABLE commander(Commander_ID INTEGER PRIMARY KEY, Name, Title, Allegiance, Birth_Year, Death_Year);
INSERT INTO commander VALUES(1,'Odo the Bold','Duke','Burgundy',1301,1362),(2,'Hugh Marr','Earl','Scotland',1288,1341),(3,'Piers Daunt','Earl','England',1320,1389),(4,'Guy Ferrand','Count','Burgundy',1335,1401),(5,'Ralph Tey','Baron','England',1310,1350);
CREATE TABLE fortress(Fortress_ID INTEGER PRIMARY KEY, Name, Province, Year_Built, Wall_Height, Num_of_towers);
INSERT INTO fortress VALUES(1,'Montclair','Artois',1180,14,9),(2,'Dunvale','Lothian',1235,11,4),(3,'Roche Noire','Gascony',1102,18,12),(4,'Belmur','Artois',1290,9,6),(5,'Saint Aubin','Gascony',1260,12,7);
CREATE TABLE siege(Siege_ID INTEGER PRIMARY KEY, Year, Duration, Attackers, Defenders, Total_Casualties, Result, Commander_ID REFERENCES commander, Fortress_ID REFERENCES fortress);
INSERT INTO siege VALUES(1,1338,45,6000,400,900,'Captured',1,1),(2,1333,120,3500,250,600,'Abandoned',2,2),(3,1355,210,9000,1100,2800,'Surrendered',3,3),(4,1347,30,4200,700,350,'Abandoned',1,3),(5,1370,16,2500,150,120,'Captured',4,1),(6,1351,75,7000,300,1000,'Captured',1,4);
