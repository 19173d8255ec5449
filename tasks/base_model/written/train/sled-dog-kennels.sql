CREATE TABLE musher(mid INTEGER PRIMARY KEY, mname, hometown, age, rookie, career_wins);
INSERT INTO musher VALUES(1,'Tova Rask','Willow',41,'N',7),(2,'Cole Bright','Nome',24,'Y',0),(3,'Tess Ikard','Willow',33,'N',3),(4,'Arne Lund','Bethel',58,'N',12),(5,'Mack Orr','Nome',21,'Y',1);
CREATE TABLE dog(did INTEGER PRIMARY KEY, dname, breed, sex, age, weight, position, daily_food, mid REFERENCES musher);
INSERT INTO dog VALUES(1,'Blizzard','husky','M',5,24,'lead',1800,1),(2,'Birch','malamute','F',7,36,'wheel',2400,1),(3,'Snowy','samoyed','F',3,21,'swing',1500,2),(4,'Snowball','husky','M',2,23,'swing',1700,3),(5,'Juno','husky','F',6,20,'lead',1600,4),(6,'Tank','malamute','M',4,41,'wheel',2700,1);
CREATE TABLE trail(tid INTEGER PRIMARY KEY, tname, terrain, length, checkpoints, purse);
INSERT INTO trail VALUES(1,'Copper Run','forest',300,5,25000),(2,'Ice River Run','river',440,8,60000),(3,'Raven Loop','tundra',150,2,8000),(4,'Spruce Loop','forest',90,1,3000);
CREATE TABLE run(run_no INTEGER PRIMARY KEY, mid REFERENCES musher, tid REFERENCES trail, run_date, elapsed, dogs_dropped, winnings, result);
INSERT INTO run VALUES(1,1,1,'2023-01-14',52,1,9000,'finished'),(2,2,1,'2023-01-14',70,4,0,'scratched'),(3,1,2,'2024-02-03',81,2,20000,'finished'),(4,4,2,'2024-02-03',85,0,12000,'finished'),(5,3,3,'2022-12-10',22,0,3000,'finished'),(6,1,3,'2022-12-10',30,3,0,'disqualified'),(7,4,1,'2022-01-15',55,1,7000,'finished');
