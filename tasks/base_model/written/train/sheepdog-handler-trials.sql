CREATE TABLE handler(Handler_ID INTEGER PRIMARY KEY, Name, County, Flock_Size, Caps);
INSERT INTO handler VALUES(1,'Aled Rees','Powys',1200,9),(2,'Morag Bain','Fife',450,4),(3,'Tom Airey','Cumbria',2100,12),(4,'Sian Puw','Powys',300,0),(5,'Eoin Burke','Mayo',80,1);
CREATE TABLE dog(Dog_ID INTEGER PRIMARY KEY, Name, Breed, Sex, Age, Handler_ID REFERENCES handler);
INSERT INTO dog VALUES(1,'Cap','Collie','M',6,1),(2,'Fly','Collie','F',4,1),(3,'Moss','Kelpie','M',8,2),(4,'Jess','Collie','F',5,3),(5,'Tweed','Huntaway','M',2,4),(6,'Nell','Kelpie','F',3,1);
CREATE TABLE trial(Trial_ID INTEGER PRIMARY KEY, Name, Ground, Year, Entry_Fee);
INSERT INTO trial VALUES(1,'Hill Classic','Bala',2019,25),(2,'Border Open','Kelso',2021,15),(3,'Valley Open','Bala',2022,10),(4,'Lakes Shield','Keswick',2023,30);
CREATE TABLE run(Run_ID INTEGER PRIMARY KEY, Dog_ID REFERENCES dog, Trial_ID REFERENCES trial, Outrun_Points, Pen_Points, Total_Points);
INSERT INTO run VALUES(1,1,1,19,10,96),(2,1,2,17,8,88),(3,2,1,15,9,79),(4,3,2,20,4,82),(5,4,1,18,10,99),(6,4,3,16,7,85),(7,1,3,14,6,71);
