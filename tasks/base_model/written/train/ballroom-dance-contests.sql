CREATE TABLE Studio(StudioNo INTEGER PRIMARY KEY, StudioName, City, Opened);
INSERT INTO Studio VALUES(1,'Swing Time','Riga',1995),(2,'Gold Step','Brno',2008),(3,'Quick Step','Riga',2016),(4,'La Pista','Bari',1982);
CREATE TABLE Dancer(DancerNo INTEGER PRIMARY KEY, GivenName, Surname, Sex, Age, Height, Class, StudioNo REFERENCES Studio);
INSERT INTO Dancer VALUES(1,'Anton','Ozols','M',28,183,'professional',1),(2,'Alise','Kalna','F',26,170,'professional',1),(3,'Marek','Dvorak','M',35,179,'amateur',2),(4,'Jana','Novakova','F',33,165,'amateur',2),(5,'Ilze','Ozola','F',19,173,'amateur',1),(6,'Janis','Berzs','M',17,176,'youth',3);
CREATE TABLE Contest(ContestNo INTEGER PRIMARY KEY, ContestName, Venue, HeldOn, PrizeFund, EntryFee);
INSERT INTO Contest VALUES(1,'Baltic Open','Opera Hall','2023-03-18',12000,80),(2,'Winter Cup','Ice Palace','2023-12-09',5000,45),(3,'Spring Open','Opera Hall','2024-04-13',8000,60),(4,'Harvest Ball','Town Hall','2022-09-24',1500,20);
CREATE TABLE Entry(EntryNo INTEGER PRIMARY KEY, ContestNo REFERENCES Contest, Leader REFERENCES Dancer, Follower REFERENCES Dancer, Dance, Marks, Placing);
INSERT INTO Entry VALUES(1,1,1,2,'waltz',94,1),(2,1,3,4,'waltz',81,4),(3,1,1,2,'tango',90,2),(4,2,3,5,'rumba',76,5),(5,3,1,2,'waltz',96,1),(6,2,1,4,'tango',85,3);
