CREATE TABLE canton(Canton_ID INTEGER PRIMARY KEY, Name, Official_Language, GDP_billion, Tax_Rate, Num_of_seats);
INSERT INTO canton VALUES(1,'Obertal','German',48,12.5,14),(2,'Valroux','French',31,15.8,9),(3,'Lagone','Italian',12,14.1,4),(4,'Rheinau','German',76,11.2,21),(5,'Hochmark','German',3,9.6,1);
CREATE TABLE municipality(Municipality_ID INTEGER PRIMARY KEY, Name, Type, Area, Mayor, Canton_ID REFERENCES canton);
INSERT INTO municipality VALUES(1,'Altdorf am See','Town',34,'Urs Graf',1),(2,'Bellerive','City',58,'Anne Roux',2),(3,'Campo Alto','Village',91,'Gino Sala',3),(4,'Neudorf','Village',12,'Eva Kunz',1),(5,'Rheinau','City',87,'Max Frei',4),(6,'Steinbach','Village',23,'Lea Moor',1);
CREATE TABLE census(Municipality_ID REFERENCES municipality, Year, Population, Households, Median_Age, Average_Income, Unemployment_Rate, Foreign_born_percent);
INSERT INTO census VALUES(1,2010,18000,7600,41,61000,3.1,17),(1,2020,20500,8900,43,68000,2.7,21),(2,2010,126000,59000,38,57000,6.2,36),(2,2020,139000,66000,39,63000,5.4,41),(3,2020,850,410,52,42000,4.0,8),(4,2010,2300,900,44,55000,1.9,9),(5,2020,410000,201000,37,79000,3.6,32);
