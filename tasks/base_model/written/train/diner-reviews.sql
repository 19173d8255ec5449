CREATE TABLE Eatery(eID INTEGER PRIMARY KEY, eName, cuisine, district, num_seats, avg_price, delivers);
INSERT INTO Eatery VALUES(1,'Blue Lotus','Thai','Docks',40,22,'Y'),(2,'Casa Nonna','Italian','Uptown',65,35,'N'),(3,'Olive Yard','Greek','Docks',30,18,'Y'),(4,'Forno','Italian','Docks',80,15,'Y'),(5,'Lime Leaf','Thai','Midtown',24,28,'N');
CREATE TABLE Critic(cID INTEGER PRIMARY KEY, cName, hometown, joined_yr);
INSERT INTO Critic VALUES(1,'Bea Lund','Malmo',2016),(2,'Raj Mehta','Pune',2019),(3,'Kit Ames','Malmo',2021),(4,'Flo Grant','Perth',2022);
CREATE TABLE Review(rID INTEGER PRIMARY KEY, cID REFERENCES Critic, eID REFERENCES Eatery, food_score, service_score, rDate, helpful_votes);
INSERT INTO Review VALUES(1,1,1,9,7,'2022-05-01',14),(2,1,2,6,9,'2023-02-12',3),(3,2,1,8,8,'2023-07-23',20),(4,2,3,4,5,'2022-10-10',1),(5,3,2,10,6,'2023-12-01',8),(6,1,4,5,3,'2023-03-15',6),(7,3,1,7,4,'2024-01-09',0);
CREATE TABLE Dish(dID INTEGER PRIMARY KEY, dName, eID REFERENCES Eatery, course, price);
INSERT INTO Dish VALUES(1,'green curry',1,'main',14),(2,'mango rice',1,'dessert',7),(3,'lasagne',2,'main',19),(4,'tiramisu',2,'dessert',9),(5,'dolma',3,'starter',6),(6,'calzone',4,'main',12);
