CREATE TABLE Driver(DrvNo INTEGER PRIMARY KEY, Fname, LName, sex, age, avg_rating, hire_date);
INSERT INTO Driver VALUES(1,'Sam','Okoro','M',44,4.8,'2014-02-03'),(2,'Tina','Patel','F',31,4.5,'2019-08-12'),(3,'Umar','Riaz','M',57,4.1,'2008-05-26'),(4,'Vera','Sand','F',26,4.9,'2022-10-01'),(5,'Will','Patel','M',38,3.7,'2021-03-15');
CREATE TABLE Cab(CabNo INTEGER PRIMARY KEY, plate, make, fuel, seats, mileage);
INSERT INTO Cab VALUES(1,'KX19','Toyota','Hybrid',4,182000),(2,'LM21','Nissan','Electric',4,64000),(3,'PD15','Ford','Diesel',8,295000),(4,'RT22','Toyota','Hybrid',6,41000),(5,'SV23','Skoda','Diesel',4,12000);
CREATE TABLE District(DistNo INTEGER PRIMARY KEY, DName, borough);
INSERT INTO District VALUES(1,'Airport','West'),(2,'Old Market','Central'),(3,'Docks','East'),(4,'Parkside','Central'),(5,'Heath','West');
CREATE TABLE Trip(TripNo INTEGER PRIMARY KEY, DrvNo REFERENCES Driver, CabNo REFERENCES Cab, pickup REFERENCES District, dropoff REFERENCES District, trip_date, distance, fare, tip, pay_method);
INSERT INTO Trip VALUES(1,1,1,1,2,'2023-03-04',21,48,5,'Card'),(2,1,2,2,3,'2023-03-18',6,15,0,'Cash'),(3,2,1,1,4,'2023-04-02',25,55,8,'Card'),(4,3,3,3,2,'2022-12-31',7,22,3,'Cash'),(5,1,1,4,1,'2023-05-09',24,52,4,'App'),(6,4,4,1,2,'2023-05-21',20,46,6,'Card');
