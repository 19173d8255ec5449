CREATE TABLE aeronaut(Aeronaut_ID INTEGER PRIMARY KEY, Name, Nation, Licence_Year, Total_Hours);
INSERT INTO aeronaut VALUES(1,'Beat Roth','Switzerland',1989,3200),(2,'Cleo Marsh','Australia',2004,1100),(3,'Deniz Kaya','Turkey',2010,2600),(4,'Urs Frei','Switzerland',2017,400),(5,'Elif Tan','Turkey',2020,150);
CREATE TABLE balloon(Balloon_ID INTEGER PRIMARY KEY, Name, Manufacturer, Volume, Capacity);
INSERT INTO balloon VALUES(1,'Sky Pear','Aerolux',2200,4),(2,'Big Dawn','Nimbus',6000,12),(3,'Red Kite','Aerolux',3000,6),(4,'Drifter','Zephyr',1600,2);
CREATE TABLE ascent(Ascent_ID INTEGER PRIMARY KEY, Aeronaut_ID REFERENCES aeronaut, Balloon_ID REFERENCES balloon, Date, Launch_Site, Landing_Site, Max_Altitude, Distance_km);
INSERT INTO ascent VALUES(1,1,1,'2019-01-26','Gstaad','Aosta',5400,96),(2,1,3,'2021-02-03','Gstaad','Bern',4100,58),(3,2,1,'2020-03-14','Canberra','Yass',1200,45),(4,3,2,'2021-06-09','Goreme','Avanos',900,11),(5,4,3,'2022-08-20','Bern','Thun',2300,27),(6,1,1,'2022-01-30','Gstaad','Thun',3600,40);
