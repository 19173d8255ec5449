CREATE TABLE designer(Designer_ID INTEGER PRIMARY KEY, Name, Nationality, Alma_Mater, Year_Born);
INSERT INTO designer VALUES(1,'Anke Visser','Netherlands','Hague Academy',1961),(2,'Bruno Keller','Switzerland','Basel School',1938),(3,'Cora Diaz','Argentina','Hague Academy',1984),(4,'Dirk Smit','Netherlands','Reading',1976),(5,'Eva Roth','Switzerland','Hague Academy',1995);
CREATE TABLE foundry(Foundry_ID INTEGER PRIMARY KEY, Foundry, City, Is_Independent, Revenue);
INSERT INTO foundry VALUES(1,'Kern House','Berlin','Yes',1200000),(2,'Monoline','Boston','No',48000000),(3,'Inktrap','Berlin','Yes',350000),(4,'Ligature','Zurich','No',5600000);
CREATE TABLE typeface(Typeface_ID INTEGER PRIMARY KEY, Name, Classification, Released, Num_of_weights, Downloads, Designer_ID REFERENCES designer, Foundry_ID REFERENCES foundry);
INSERT INTO typeface VALUES(1,'Polder','Serif',1994,6,82000,1,1),(2,'Alpina Neue','Grotesque',1967,14,950000,2,2),(3,'Tango Hand','Script',2015,1,41000,3,3),(4,'Polder Text','Serif',2003,8,120000,1,2),(5,'Dijk','Slab',2015,5,15000,4,1),(6,'Canal','Grotesque',2020,9,230000,1,2),(7,'Pampa','Serif',2019,4,27000,3,1);
