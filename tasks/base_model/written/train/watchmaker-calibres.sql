CREATE TABLE watchmaker(Watchmaker_ID INTEGER PRIMARY KEY, Name, Canton, Year_Qualified, Num_of_patents);
INSERT INTO watchmaker VALUES(1,'Elie Favre','Vaud',1974,14),(2,'Sara Jacot','Geneva',1996,5),(3,'Remo Hug','Bern',2004,2),(4,'Odette Piguet','Vaud',1985,9),(5,'Tim Aebi','Bern',2019,0);
CREATE TABLE brand(Brand_ID INTEGER PRIMARY KEY, Name, Parent_Group, Founded, Units_per_year);
INSERT INTO brand VALUES(1,'Montclair','Alpen Luxe',1839,50000),(2,'Tempora','Orbis',1927,320000),(3,'Favre Fils','Alpen Luxe',1999,900),(4,'Zeitlos','Nordwerk',2012,4000);
CREATE TABLE calibre(Calibre_ID INTEGER PRIMARY KEY, Name, Winding, Jewels, Power_Reserve, Thickness, Year_Introduced, Watchmaker_ID REFERENCES watchmaker, Brand_ID REFERENCES brand);
INSERT INTO calibre VALUES(1,'Aurora','Manual',21,48,2.9,1988,1,1),(2,'Titan','Automatic',31,72,5.4,2006,2,2),(3,'Aurora Plus','Automatic',38,120,4.1,2010,1,3),(4,'Pulse','Quartz',7,900,2.2,2010,3,2),(5,'Luna','Manual',25,65,3.6,2001,4,1),(6,'Vortex','Automatic',44,96,6.8,2018,1,1);
