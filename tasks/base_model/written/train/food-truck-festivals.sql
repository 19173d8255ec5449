CREATE TABLE festival(Festival_ID INTEGER PRIMARY KEY, Name, City, Year, Total_Visitors, Entry_Fee, Num_of_stages);
INSERT INTO festival VALUES(1,'Street Bites','Porto',2019,42000,5,2),(2,'Wheels and Meals','Ghent',2021,18000,8,1),(3,'Night Feast','Porto',2022,56000,12,4),(4,'Harbour Eats','Malmo',2022,23000,0,3),(5,'Snack Fest','Ghent',2023,9000,4,1);
CREATE TABLE truck(Truck_ID INTEGER PRIMARY KEY, Truck, Cuisine, Owner, Head_Cook, Home_City, Avg_meal_price);
INSERT INTO truck VALUES(1,'Taco Comet','Mexican','Luz Prado','Ben Ito','Porto',9),(2,'Bao Wow','Chinese','Wen Hale','Wen Hale','Ghent',11),(3,'Curry Cart','Indian','Ben Ito','Asha Roy','Lille',10),(4,'El Nacho','Mexican','Luz Prado','Rui Paz','Lille',7),(5,'Wok Star','Chinese','Jo Mertz','Li Park','Porto',13);
CREATE TABLE appearance(Festival_ID REFERENCES festival, Truck_ID REFERENCES truck, Meals_Sold, Revenue, Jury_Points);
INSERT INTO appearance VALUES(1,1,900,8100,82),(1,2,640,7000,90),(2,1,410,3700,75),(3,1,1200,10800,88),(3,3,980,9800,93),(4,4,520,3600,64),(3,2,700,7700,79);
