CREATE TABLE aquarium(Aquarium_ID INTEGER PRIMARY KEY, Name, City, Ownership, Opened, Floor_Area, Num_of_Species, Admission_Fee);
INSERT INTO aquarium VALUES(1,'Ocean Hall','Lisbon','Public',1998,20000,450,25),(2,'Blue Planet House','Osaka','Private',1990,27000,620,19),(3,'Reef World','Cairns','Private',2017,10000,380,34),(4,'Tide House','Lisbon','Charity',1962,3200,140,8),(5,'Fjordarium','Bergen','Public',2009,6500,210,28);
CREATE TABLE tank(Tank_ID INTEGER PRIMARY KEY, Tank_Name, Habitat, Volume, Depth, Temperature, Aquarium_ID REFERENCES aquarium);
INSERT INTO tank VALUES(1,'Shark Alley','Pelagic',5000,7,21,1),(2,'Coral Garden','Reef',800,4,26,1),(3,'Pacific Ring','Pelagic',5400,9,23,2),(4,'Ice Shelf','Polar',350,3,2,2),(5,'Barrier Wall','Reef',1800,10,27,3),(6,'Seal Cove','Polar',600,5,8,5),(7,'Penguin Bay','Polar',420,2,5,1);
CREATE TABLE attendance(Aquarium_ID REFERENCES aquarium, Year, Visitors, School_Groups, Income);
INSERT INTO attendance VALUES(1,2022,1100000,820,21),(1,2023,1350000,900,26),(2,2022,2100000,1400,35),(2,2023,2500000,1250,41),(3,2023,300000,160,9),(4,2022,70000,240,1);
