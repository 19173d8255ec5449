CREATE TABLE Astronomer(AstID INTEGER PRIMARY KEY, FName, LName, Title, Institute, Stipend, Office, StartYear);
INSERT INTO Astronomer VALUES(1,'Vera','Lindt','professor','Kepler Centre',8200,'B12',2001),(2,'Ravi','Menon','postdoc','Halley Lab',4100,'A07',2019),(3,'Ines','Roca','lecturer','Kepler Centre',5600,'B30',2012),(4,'Tomas','Linden','postdoc','Polar Unit',3900,'C02',2021),(5,'Rita','Okon','professor','Halley Lab',7700,'A15',2005);
CREATE TABLE Telescope(TelNo INTEGER PRIMARY KEY, TelName, Design, Aperture, Hourly_rate, Built);
INSERT INTO Telescope VALUES(1,'Big Eye','reflector',360,900,1994),(2,'Old Brass','refractor',60,120,1921),(3,'Night Owl','reflector',220,500,2008),(4,'Deep Ear','radio',2500,700,2015);
CREATE TABLE Target(TgtNo INTEGER PRIMARY KEY, TgtName, Category, Constellation, Magnitude, Distance);
INSERT INTO Target VALUES(1,'Ring Nebula','nebula','Lyra',8.8,2300),(2,'Vega','star','Lyra',0.1,25),(3,'Crab Nebula','nebula','Taurus',8.4,6500),(4,'Pleiades','cluster','Taurus',1.6,440),(5,'Rigel','star','Orion',0.2,860);
CREATE TABLE Observation(ObsNo INTEGER PRIMARY KEY, AstID REFERENCES Astronomer, TelNo REFERENCES Telescope, TgtNo REFERENCES Target, ObsDate, Exposure, Num_images, Sky);
INSERT INTO Observation VALUES(1,1,1,1,'2023-01-14',120,40,'clear'),(2,1,3,3,'2023-02-02',90,25,'hazy'),(3,2,1,2,'2022-08-19',15,60,'clear'),(4,3,2,4,'2022-11-30',45,10,'cloudy'),(5,2,1,3,'2024-01-06',200,80,'clear'),(6,5,3,3,'2023-12-12',150,35,'hazy'),(7,1,1,4,'2024-02-20',30,18,'clear');
