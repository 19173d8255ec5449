CREATE TABLE Testing_Stations(station_id INTEGER PRIMARY KEY, station_name, city, number_of_bays, standard_test_fee);
INSERT INTO Testing_Stations VALUES(1,'Northgate Auto','Preston',4,50),(2,'Quickcheck','Bolton',2,35),(3,'Civic Garage','Preston',6,55),(4,'Hilltop Motors','Wigan',1,40);
CREATE TABLE Registered_Keepers(keeper_id INTEGER PRIMARY KEY, first_name, last_name, postcode, penalty_points);
INSERT INTO Registered_Keepers VALUES(1,'Ann','Bell','PR1',0),(2,'Raj','Chand','BL2',6),(3,'Eve','Dunn','PR1',3),(4,'Tom','Bell','WN4',9),(5,'Liz','Egan','BL2',0);
CREATE TABLE Registered_Vehicles(vehicle_id INTEGER PRIMARY KEY, keeper_id REFERENCES Registered_Keepers, plate_number, make, body_type, engine_size, date_first_registered);
INSERT INTO Registered_Vehicles VALUES(1,1,'AB12','Ford','Hatchback',1200,'2012-03-01'),(2,2,'CD17','Volvo','Estate',2000,'2017-09-14'),(3,2,'EF08','Ford','Van',2400,'2008-05-20'),(4,3,'GH20','Kia','Hatchback',1000,'2020-01-09'),(5,4,'JK22','Audi','Saloon',3000,'2022-11-25');
CREATE TABLE Vehicle_Tests(test_id INTEGER PRIMARY KEY, vehicle_id REFERENCES Registered_Vehicles, station_id REFERENCES Testing_Stations, test_date, certificate_expiry_date, test_result, odometer_reading, defect_count);
INSERT INTO Vehicle_Tests VALUES(1,1,1,'2022-03-04','2023-03-03','Pass',88000,1),(2,3,2,'2022-05-17','2022-06-01','Fail',192000,7),(3,3,1,'2022-06-01','2023-05-31','Pass',192300,0),(4,2,1,'2023-09-10','2024-09-09','Pass',61000,2),(5,4,3,'2023-01-12','2024-01-11','Pass',24000,0),(6,1,2,'2023-03-02','2023-03-16','Fail',97000,4);
