CREATE TABLE Collector(CollNo INTEGER PRIMARY KEY, CName, Country, Member_since, Num_albums);
INSERT INTO Collector VALUES(1,'Alma Riis','Denmark',1998,14),(2,'Bram Kok','Belgium',2010,6),(3,'Celia Paz','Peru',2015,9),(4,'Dirk Maes','Belgium',2021,2),(5,'Edda Lind','Iceland',2005,20);
CREATE TABLE Stamp(StampNo INTEGER PRIMARY KEY, Title, Country, Issue_yr, Theme, Face_val, Cat_val);
INSERT INTO Stamp VALUES(1,'Grey Condor','Peru',1932,'birds',5,340),(2,'Harbour Light','Denmark',1958,'ships',20,45),(3,'Geyser Blue','Iceland',1938,'landscape',15,120),(4,'Little Tern','Denmark',1986,'birds',50,8),(5,'Clipper Mail','Malta',1910,'ships',2,900);
CREATE TABLE Owns(CollNo REFERENCES Collector, StampNo REFERENCES Stamp, Copies, Cond);
INSERT INTO Owns VALUES(1,1,1,'mint'),(1,2,4,'used'),(2,2,2,'mint'),(3,1,3,'used'),(5,3,6,'mint'),(1,4,10,'used'),(5,2,1,'damaged');
CREATE TABLE Trade(TradeNo INTEGER PRIMARY KEY, Seller REFERENCES Collector, Buyer REFERENCES Collector, StampNo REFERENCES Stamp, Trade_date, Price);
INSERT INTO Trade VALUES(1,3,1,1,'2021-04-10',310),(2,1,2,2,'2022-02-05',50),(3,1,5,2,'2022-09-17',20),(4,4,1,4,'2023-06-03',9),(5,3,1,4,'2023-08-12',7);
