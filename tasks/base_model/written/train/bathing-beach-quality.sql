CREATE TABLE municipality(Municipality_ID INTEGER PRIMARY KEY, Name, Coast, Population, Cleaning_Budget);
INSERT INTO municipality VALUES(1,'Portmar','Atlantic',48000,620),(2,'Salinas','Mediterranean',125000,1900),(3,'Vila Nova','Atlantic',9000,140),(4,'Torreta','Mediterranean',3100,45);
CREATE TABLE beach(Beach_ID INTEGER PRIMARY KEY, Name, Surface, Length, Width, Num_of_Lifeguards, Parking_Fee, Rating, Municipality_ID REFERENCES municipality);
INSERT INTO beach VALUES(1,'Long Strand','Sand',4200,90,12,5,4.6,1),(2,'Gull Cove','Pebble',180,15,0,0,4.1,1),(3,'Playa Dorada','Sand',2600,120,20,12,4.3,2),(4,'Smuggler Cove','Rock',90,10,1,2,4.9,3),(5,'Marina Front','Sand',800,45,6,15,3.2,2),(6,'Faro Point','Pebble',550,25,2,8,3.8,2);
CREATE TABLE sample(Sample_ID INTEGER PRIMARY KEY, Beach_ID REFERENCES beach, Date, Water_Temperature, Bacteria_Count, Visibility, Grade);
INSERT INTO sample VALUES(1,1,'2023-06-10',17,20,8,'Excellent'),(2,1,'2023-08-12',20,140,5,'Good'),(3,3,'2023-08-15',27,60,11,'Excellent'),(4,5,'2022-07-03',26,890,2,'Poor'),(5,5,'2023-07-07',25,310,3,'Good'),(6,4,'2022-08-21',18,5,14,'Excellent'),(7,5,'2023-08-30',28,1200,1,'Poor');
