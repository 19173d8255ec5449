CREATE TABLE Pilot(PilotNo INTEGER PRIMARY KEY, Fname, Lname, Sex, Age, Salary, HireDate, City);
INSERT INTO Pilot VALUES(1,'Marta','Sandor','F',44,5200,'2012-04-03','Bath'),(2,'Owen','Marsh','M',31,3800,'2019-06-11','York'),(3,'Selma','Brandt','F',52,6100,'2008-02-20','Bath'),(4,'Ivo','Stanton','M',27,2900,'2021-09-01','Ely'),(5,'Milo','Larson','M',38,4500,'2016-03-15','York');
CREATE TABLE Balloon(BalNo INTEGER PRIMARY KEY, BName, Colour, Maker, Capacity, Volume);
INSERT INTO Balloon VALUES(1,'Skylark','red','Aerix',8,5100),(2,'Sunbeam','yellow','Nimbo',12,7000),(3,'Drifter','blue','Aerix',4,2600),(4,'Ember','red','Volta',16,9000),(5,'Moonrise','blue','Nimbo',6,3400);
CREATE TABLE Field(FieldNo INTEGER PRIMARY KEY, FieldName, County, Acres);
INSERT INTO Field VALUES(1,'Long Meadow','Kent',14),(2,'Oak Park','Devon',30),(3,'Mill Green','Kent',9),(4,'High Common','Essex',22);
CREATE TABLE Ride(RideNo INTEGER PRIMARY KEY, PilotNo REFERENCES Pilot, BalNo REFERENCES Balloon, LaunchField REFERENCES Field, LandingField REFERENCES Field, RideDate, Duration, Fare, Max_altitude);
INSERT INTO Ride VALUES(1,1,1,1,2,'2022-05-04',60,180,900),(2,1,2,1,3,'2023-06-10',75,220,1200),(3,2,1,2,3,'2023-07-02',45,150,700),(4,3,4,3,4,'2022-08-19',90,300,1600),(5,1,3,2,3,'2023-08-05',50,260,1100),(6,5,2,1,2,'2024-04-21',80,200,1400);
