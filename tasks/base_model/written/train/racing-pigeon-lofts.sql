CREATE TABLE Fancier(FanNo INTEGER PRIMARY KEY, Fname, Lname, Village, Age, Member_Since);
INSERT INTO Fancier VALUES(1,'Wim','Peeters','Arendonk',67,1981),(2,'Stan','Kowal','Balen',52,1999),(3,'Wanda','Maas','Arendonk',39,2015),(4,'Bert','Wouters','Dessel',74,1970),(5,'Sofie','Claus','Balen',28,2021);
CREATE TABLE Pigeon(RingNo INTEGER PRIMARY KEY, PName, Sex, Plumage, Hatched, Wingspan, Value, Breeder REFERENCES Fancier, Owner REFERENCES Fancier);
INSERT INTO Pigeon VALUES(101,'Blue Arrow','M','blue','2020-03-11',68,2500,1,1),(102,'Miss Arrow','F','chequer','2021-04-02',64,1800,1,2),(103,'Rocket','M','red','2019-02-20',70,6000,4,1),(104,'Blue Bell','F','blue','2022-05-15',62,700,1,3),(105,'Dusty','M','grizzle','2023-03-30',66,300,2,2),(106,'Comet','F','blue','2021-06-06',65,1200,4,1);
CREATE TABLE Race(RaceNo INTEGER PRIMARY KEY, RaceName, ReleasePoint, Distance, RaceDate, Wind);
INSERT INTO Race VALUES(1,'Spring Sprint','Noyon',220,'2023-04-22','tail'),(2,'Summer Classic','Bourges',480,'2023-07-29','head'),(3,'Grand Classic','Limoges',660,'2024-07-06','head'),(4,'Autumn Sprint','Noyon',230,'2022-09-10','cross');
CREATE TABLE Flies_In(RingNo REFERENCES Pigeon, RaceNo REFERENCES Race, Speed, Position, Prize);
INSERT INTO Flies_In VALUES(101,1,1520,2,150),(103,1,1580,1,400),(103,2,1210,1,900),(102,2,1105,14,0),(104,1,1390,22,0),(103,3,1050,5,250),(101,3,990,18,40);
