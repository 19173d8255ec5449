CREATE TABLE shipyard(Shipyard_ID INTEGER PRIMARY KEY, Name, City, Num_of_Docks, Established);
INSERT INTO shipyard VALUES(1,'Nordvarv','Turku',4,1865),(2,'Baltic Steel','Riga',7,1912),(3,'Maple Marine','Halifax',2,1958),(4,'Aura Slip','Turku',1,1990);
CREATE TABLE icebreaker(Icebreaker_ID INTEGER PRIMARY KEY, Name, Flag, Propulsion, Length, Displacement, Horsepower, Crew, Launched, Shipyard_ID REFERENCES shipyard);
INSERT INTO icebreaker VALUES(1,'Polar Bear','Finland','Diesel',104,9600,22000,30,1975,1),(2,'Boreas','Russia','Nuclear',173,33000,81000,75,2016,2),(3,'Polar Fox','Canada','Diesel',120,15000,27000,46,1969,3),(4,'Kaamos','Finland','Gas',110,10900,25500,16,2017,1),(5,'Tundra','Russia','Nuclear',150,21000,48000,110,1989,1),(6,'Narwhal','Sweden','Diesel',78,3900,12000,22,1998,2);
CREATE TABLE winter(Winter_ID INTEGER PRIMARY KEY, Icebreaker_ID REFERENCES icebreaker, Year, Sea, Ships_Assisted, Distance, Days_at_Sea);
INSERT INTO winter VALUES(1,1,2021,'Bothnia',310,9200,120),(2,1,2022,'Bothnia',280,8100,104),(3,2,2022,'Kara',140,21000,230),(4,4,2021,'Bothnia',395,11000,135),(5,5,2021,'Kara',95,17500,205),(6,5,2022,'Laptev',60,14000,180);
