CREATE TABLE hunter(Hunter_ID INTEGER PRIMARY KEY, Name, Home_Country, Active_Since, Num_of_trips);
INSERT INTO hunter VALUES(1,'Gus Harlan','USA',1992,48),(2,'Samira Idris','Morocco',2006,70),(3,'Ivo Petrak','Croatia',2013,9),(4,'Lena Cobb','USA',2017,15),(5,'Raul Soto','Chile',2021,3);
CREATE TABLE museum(Museum_ID INTEGER PRIMARY KEY, Name, City, Open_Year, Ticket_Price);
INSERT INTO museum VALUES(1,'Sky Stone Hall','Tucson',1978,14),(2,'Mineral Cabinet','Vienna',1889,18),(3,'Desert Museum','Tucson',2004,9),(4,'Cosmos Centre','Rabat',2016,5);
CREATE TABLE meteorite(Meteorite_ID INTEGER PRIMARY KEY, Name, Class, Mass, Found_Country, Year_Found, Hunter_ID REFERENCES hunter, Museum_ID REFERENCES museum);
INSERT INTO meteorite VALUES(1,'Dry Lake','Chondrite',3400,'USA',1999,1,1),(2,'Black Dune','Lunar',210,'Morocco',2011,2,2),(3,'Salt Flat','Iron',52000,'Chile',2008,1,2),(4,'Red Dune','Chondrite',880,'Morocco',2019,4,1),(5,'Karst','Chondrite',290,'Croatia',2019,3,3),(6,'Oasis','Iron',7600,'Morocco',2015,1,2);
