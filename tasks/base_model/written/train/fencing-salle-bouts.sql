CREATE TABLE Salle(SalleID INTEGER PRIMARY KEY, SalleName, City, Founded, Annual_fee);
INSERT INTO Salle VALUES(1,'Blade Academy','Turin',1962,420),(2,'Riposte Club','Ghent',1988,300),(3,'Lunge Academy','Turin',2005,510),(4,'North Guard','Malmo',2014,260);
CREATE TABLE Fencer(FencerID INTEGER PRIMARY KEY, Fname, Lname, Sex, DOB, Height, Weapon, Rating, SalleID REFERENCES Salle);
INSERT INTO Fencer VALUES(1,'Aldo','Ferri','M','1998-02-11',184,'foil',1850,1),(2,'Anke','Maes','F','2001-07-23',171,'sabre',1620,2),(3,'Bruna','Conti','F','1995-11-05',168,'foil',1990,1),(4,'Joris','Claes','M','2003-04-17',190,'epee',1400,2),(5,'Carlo','Berti','M','2000-09-30',177,'sabre',1730,3),(6,'Lia','Moretti','F','2005-01-08',162,'foil',1250,1);
CREATE TABLE Referee(RefID INTEGER PRIMARY KEY, RefName, Country, Grade, Years_exp);
INSERT INTO Referee VALUES(1,'Paul Renard','France','senior',18),(2,'Ida Holm','Sweden','junior',4),(3,'Marc Petit','France','senior',11),(4,'Olga Benes','Austria','junior',2);
CREATE TABLE Bout(BoutNo INTEGER PRIMARY KEY, Winner REFERENCES Fencer, Loser REFERENCES Fencer, RefID REFERENCES Referee, BoutDate, Stage, Touches, Spectators);
INSERT INTO Bout VALUES(1,1,3,1,'2023-03-04','final',29,400),(2,3,6,2,'2023-03-03','pool',7,40),(3,5,2,1,'2022-10-15','final',26,320),(4,1,6,3,'2022-05-21','pool',8,55),(5,2,4,1,'2024-01-13','semifinal',22,180),(6,1,4,2,'2024-02-10','pool',9,60);
