CREATE TABLE workshop(Workshop_ID INTEGER PRIMARY KEY, Name, Town, Established, Num_of_staff);
INSERT INTO workshop VALUES(1,'Casa Bruni','Cremona',1921,12),(2,'Geigenhaus','Mittenwald',1884,20),(3,'Bottega Sole','Cremona',1990,3),(4,'Atelier Roux','Mirecourt',2006,5);
CREATE TABLE luthier(Luthier_ID INTEGER PRIMARY KEY, Name, Birth_Date, Title, Workshop_ID REFERENCES workshop);
INSERT INTO luthier VALUES(1,'Enzo Bruni','1955-03-02','Master',1),(2,'Greta Lang','1972-11-19','Master',2),(3,'Pia Conti','1990-06-30','Journeyman',1),(4,'Hugo Stein','1998-01-14','Apprentice',2),(5,'Ilse Mohr','1964-09-08','Master',3);
CREATE TABLE instrument(Instrument_ID INTEGER PRIMARY KEY, Luthier_ID REFERENCES luthier, Type, Top_Wood, Back_Wood, Year_Completed, Estimated_Value, Sale_Price);
INSERT INTO instrument VALUES(1,1,'Violin','Spruce','Maple',1995,42000,48000),(2,1,'Cello','Spruce','Poplar',2008,75000,70000),(3,2,'Viola','Spruce','Maple',2008,26000,24000),(4,3,'Violin','Cedar','Walnut',2020,9000,11000),(5,5,'Guitar','Maple','Maple',2014,6000,5500),(6,1,'Violin','Spruce','Maple',2017,38000,52000);
