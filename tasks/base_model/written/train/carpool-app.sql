CREATE TABLE Usr(UsrID INTEGER PRIMARY KEY, UName, Gender, Birth_yr, Avg_rating);
INSERT INTO Usr VALUES(1,'Lars Moe','M',1985,4.8),(2,'Mona Nye','F',1992,4.2),(3,'Nils Orr','M',2000,3.6),(4,'Opal Pym','F',1978,4.9),(5,'Piet Roos','M',1996,4.0);
CREATE TABLE Town(TownID INTEGER PRIMARY KEY, TownName, Region, Pop);
INSERT INTO Town VALUES(1,'Arden','coast',82000),(2,'Brill','hills',15000),(3,'Corby','coast',240000),(4,'Denby','valley',6000);
CREATE TABLE Ride(RideID INTEGER PRIMARY KEY, Driver REFERENCES Usr, Orig REFERENCES Town, Dest REFERENCES Town, Dep_date, Dist, Fare, Free_seats);
INSERT INTO Ride VALUES(1,1,1,3,'2024-03-01',120,14,1),(2,1,3,1,'2024-03-03',120,12,3),(3,4,1,2,'2024-04-10',45,6,0),(4,2,2,3,'2023-12-22',160,20,2),(5,1,1,4,'2023-11-05',210,25,2),(6,4,1,3,'2024-05-18',118,15,1);
CREATE TABLE Bkg(BkgID INTEGER PRIMARY KEY, RideID REFERENCES Ride, Passenger REFERENCES Usr, Num_bags, Status);
INSERT INTO Bkg VALUES(1,1,2,1,'confirmed'),(2,1,3,2,'confirmed'),(3,3,3,0,'cancelled'),(4,4,3,1,'confirmed'),(5,3,2,3,'pending'),(6,1,4,1,'cancelled');
