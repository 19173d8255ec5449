CREATE TABLE province(Province_ID INTEGER PRIMARY KEY, Name, Capital, Island, Annual_Rainfall, Num_of_farmers, Irrigated_percent);
INSERT INTO province VALUES(1,'Sumbar','Talang','Merano',2400,310000,62),(2,'Kalua','Kalua','Merano',1800,145000,48),(3,'Bintara','Sela','Tavu',3100,520000,81),(4,'Lomai','Puri','Tavu',1200,76000,25),(5,'Nusara','Dempo','Oro',950,38000,14);
CREATE TABLE variety(Variety_ID INTEGER PRIMARY KEY, Variety, Grain_Type, Release_Year, Growing_Period, Max_Yield);
INSERT INTO variety VALUES(1,'Golden Pearl','Long',1994,125,8.5),(2,'Red Crane','Short',2008,110,6.2),(3,'Silver Mist','Long',2016,98,10.1),(4,'Black Pearl','Medium',1979,150,4.4),(5,'Monsoon King','Long',2020,105,9.3);
CREATE TABLE harvest(Harvest_ID INTEGER PRIMARY KEY, Province_ID REFERENCES province, Variety_ID REFERENCES variety, Year, Season, Planted_Area, Production, Price);
INSERT INTO harvest VALUES(1,1,1,2021,'Wet',42000,260000,380),(2,1,2,2022,'Dry',18000,85000,450),(3,3,1,2022,'Wet',77000,540000,395),(4,3,3,2023,'Wet',51000,430000,410),(5,2,4,2021,'Dry',6000,19000,720),(6,3,1,2023,'Dry',30000,190000,420),(7,4,2,2023,'Wet',9000,41000,465);
