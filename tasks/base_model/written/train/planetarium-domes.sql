CREATE TABLE planetarium(Planetarium_ID INTEGER PRIMARY KEY, Name, City, Projector, Dome_Diameter, Seats, Year_Opened, Annual_Budget);
INSERT INTO planetarium VALUES(1,'Star Theatre','Hamburg','Hybrid',21,250,1930,4200),(2,'Cosmos Dome','Nagoya','Optical',35,350,2011,7800),(3,'Kepler House','Graz','Digital',12,90,1998,600),(4,'Sky Dome','Hamburg','Digital',8,45,2019,210),(5,'Orion Hall','Porto','Digital',15,140,1965,950);
CREATE TABLE film(Film_ID INTEGER PRIMARY KEY, Title, Topic, Running_Time, Minimum_Age, Production_Cost, Release_Year);
INSERT INTO film VALUES(1,'Red Planet','Planets',42,8,900,2016),(2,'Dark Heart','Galaxies',55,12,2400,2020),(3,'Moon Mouse','Moon',25,4,150,2018),(4,'Ringed Planet','Planets',38,6,700,2022),(5,'First Light','Galaxies',48,10,1600,2012),(6,'Ice Giants','Planets',30,8,400,2023);
CREATE TABLE screening(Screening_ID INTEGER PRIMARY KEY, Planetarium_ID REFERENCES planetarium, Film_ID REFERENCES film, Date, Audience, Ticket_Price);
INSERT INTO screening VALUES(1,1,1,'2023-02-11',210,12),(2,1,2,'2023-05-20',245,15),(3,2,2,'2024-01-06',340,8),(4,3,3,'2023-05-07',60,6),(5,5,2,'2022-10-29',95,9),(6,1,3,'2024-03-16',180,7),(7,2,4,'2023-08-13',300,8);
