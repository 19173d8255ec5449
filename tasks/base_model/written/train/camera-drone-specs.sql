CREATE TABLE company(Company_ID INTEGER PRIMARY KEY, Name, Headquarters, Num_of_Engineers, Assets);
INSERT INTO company VALUES(1,'Skyra','Shenzhen',3200,410),(2,'Aerolith','Paris',450,60),(3,'Hoverton','Austin',280,95),(4,'Zumbi','Shenzhen',40,3);
CREATE TABLE drone(Drone_ID INTEGER PRIMARY KEY, Name, Purpose, Weight, Flight_Time, Max_Range, Max_Speed, Payload, Price, Company_ID REFERENCES company);
INSERT INTO drone VALUES(1,'Gnat Mini','Hobby',0.25,31,8,57,0.1,420,1),(2,'Cropmaster','Farming',38,18,5,36,40,16000,1),(3,'Surveyor X','Mapping',1.6,90,40,110,0.8,12500,2),(4,'Dart Mini','Hobby',0.7,12,3,150,0.2,690,3),(5,'Terra Scan','Mapping',6.3,55,15,82,2.7,9800,1),(6,'Mule Lift','Delivery',14,35,20,70,9,21000,3);
CREATE TABLE trial(Trial_ID INTEGER PRIMARY KEY, Drone_ID REFERENCES drone, Date, Weather, Altitude_Reached, Noise, Result);
INSERT INTO trial VALUES(1,1,'2023-03-14','Calm',480,61,'Passed'),(2,1,'2023-11-02','Windy',210,66,'Failed'),(3,3,'2022-06-20','Windy',1900,58,'Passed'),(4,2,'2023-05-09','Rain',30,92,'Passed'),(5,6,'2022-09-27','Rain',350,85,'Failed'),(6,1,'2024-01-18','Windy',400,63,'Passed');
