CREATE TABLE Species(SpCode TEXT PRIMARY KEY, CommonName, Family, avg_wingspan, protected);
INSERT INTO Species VALUES('PUF','Puffin','Auks',55,'Y'),('RAZ','Razorbill','Auks',65,'N'),('KIT','Kittiwake','Gulls',100,'Y'),('GAN','Gannet','Sulids',175,'N'),('FUL','Fulmar','Petrels',107,'N');
CREATE TABLE Ringer(RingerNo INTEGER PRIMARY KEY, Fname, LName, sex, age, licence_class);
INSERT INTO Ringer VALUES(1,'Ailsa','Munro','F',52,'Trainer'),(2,'Ben','Isbister','M',24,'Trainee'),(3,'Cora','Leask','F',37,'Full'),(4,'Drew','Munro','M',61,'Full'),(5,'Effie','Tait','F',19,'Trainee');
CREATE TABLE Colony(ColNo INTEGER PRIMARY KEY, ColName, county, nest_count, cliff_height);
INSERT INTO Colony VALUES(1,'Noup Head','Orkney',5200,76),(2,'Skerry Ness','Shetland',14000,170),(3,'Black Stack','Shetland',800,45),(4,'Craig Point','Fife',2300,30);
CREATE TABLE Capture(CapNo INTEGER PRIMARY KEY, SpCode REFERENCES Species, RingerNo REFERENCES Ringer, ColNo REFERENCES Colony, cap_date, weight_g, wing_mm);
INSERT INTO Capture VALUES(1,'PUF',1,1,'2021-06-12',390,160),(2,'PUF',2,2,'2022-06-20',410,163),(3,'GAN',1,2,'2022-07-03',3000,490),(4,'KIT',3,1,'2023-05-28',370,310),(5,'RAZ',1,3,'2023-06-15',620,198),(6,'PUF',4,2,'2023-07-01',375,158);
