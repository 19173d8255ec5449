CREATE TABLE Breed(BreedNo INTEGER PRIMARY KEY, BName, origin, purpose, avg_fleece, horned);
INSERT INTO Breed VALUES(1,'Texel','Netherlands','Meat',3.5,'N'),(2,'Merino','Spain','Wool',7.0,'Y'),(3,'Suffolk','England','Meat',2.8,'N'),(4,'Lacaune','France','Milk',1.6,'N'),(5,'Herdwick','England','Wool',2.0,'Y');
CREATE TABLE Farmer(FarmerNo INTEGER PRIMARY KEY, Fname, LName, county, age, flock_size);
INSERT INTO Farmer VALUES(1,'Huw','Bevan','Powys',58,1200),(2,'Isla','Craig','Perth',34,450),(3,'Jack','Dodd','Cumbria',67,800),(4,'Kate','Bevan','Powys',29,150),(5,'Liam','Eyre','Devon',45,60);
CREATE TABLE Sheep(TagNo INTEGER PRIMARY KEY, SName, sex, DOB, weight, prizes_won, BreedNo REFERENCES Breed);
INSERT INTO Sheep VALUES(1,'Goliath','M','2020-03-11',125,4,1),(2,'Dolly Grey','F','2021-04-02',62,0,2),(3,'Major','M','2019-02-20',138,7,3),(4,'Buttercup','F','2022-03-28',78,1,1),(5,'Flint','M','2021-04-19',70,2,5),(6,'Daisy','F','2023-03-05',55,0,1);
CREATE TABLE Sale(LotNo INTEGER PRIMARY KEY, TagNo REFERENCES Sheep, seller REFERENCES Farmer, buyer REFERENCES Farmer, sale_date, reserve_price, final_price, num_bids);
INSERT INTO Sale VALUES(1,1,1,2,'2021-09-10',2000,5400,19),(2,3,1,3,'2021-10-01',3500,9000,31),(3,2,2,4,'2022-09-16',300,340,3),(4,4,1,2,'2023-08-25',600,950,8),(5,1,2,3,'2023-09-08',4000,4200,2),(6,5,3,4,'2022-10-07',500,1100,12);
