CREATE TABLE surfer(Surfer_ID INTEGER PRIMARY KEY, Name, Country, Stance, Age, Tour_Points, Seasons_on_Tour);
INSERT INTO surfer VALUES(1,'Kai Makoa','USA','Regular',28,52400,8),(2,'Bruno Reis','Brazil','Goofy',25,58100,5),(3,'Tash Kerr','Australia','Regular',32,39800,12),(4,'Davi Lopes','Brazil','Regular',20,27500,1),(5,'Remy Blanc','France','Goofy',35,18200,14),(6,'Joel Finn','Australia','Regular',23,9100,2);
CREATE TABLE spot(Spot_ID INTEGER PRIMARY KEY, Spot_Name, Country, Break_Type, Max_Wave_Height, Water_Temperature);
INSERT INTO spot VALUES(1,'Razor Reef','Fiji','Reef',6.5,27),(2,'Long Point','Australia','Point',4.0,18),(3,'Praia Alta','Brazil','Beach',2.8,24),(4,'Shark Ledge','Australia','Reef',7.2,20),(5,'Les Dunes','France','Beach',3.5,16);
CREATE TABLE heat_result(Result_ID INTEGER PRIMARY KEY, Surfer_ID REFERENCES surfer, Spot_ID REFERENCES spot, Round, Waves_Caught, Best_Wave, Heat_Total);
INSERT INTO heat_result VALUES(1,1,1,'Final',6,9.5,17.8),(2,2,1,'Final',8,9.8,18.4),(3,3,2,'Semifinal',5,7.7,14.2),(4,2,3,'Final',12,8.9,16.5),(5,4,3,'Quarterfinal',10,6.8,12.1),(6,2,2,'Semifinal',7,8.1,15.0),(7,5,4,'Quarterfinal',3,5.5,9.3);
