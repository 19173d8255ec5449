CREATE TABLE founder(Founder_ID INTEGER PRIMARY KEY, Name, Birthplace, Born, Died, Num_of_apprentices);
INSERT INTO founder VALUES(1,'Abel Rudd','Gloucester',1680,1752,6),(2,'Pieter Hoorn','Utrecht',1712,1790,3),(3,'Mary Leste','London',1801,1866,2),(4,'Silas Mears','London',1790,1871,9),(5,'Jan Wouda','Utrecht',1850,1921,1);
CREATE TABLE tower(Tower_ID INTEGER PRIMARY KEY, Name, County, Height_m, Open_to_public);
INSERT INTO tower VALUES(1,'St Giles','Kent',38,'Yes'),(2,'Abbey Gate','Devon',52,'No'),(3,'St Olave','Kent',27,'Yes'),(4,'Corn Hall','Essex',44,'No');
CREATE TABLE bell(Bell_ID INTEGER PRIMARY KEY, Nickname, Note, Weight_kg, Diameter, Year_Cast, Founder_ID REFERENCES founder, Tower_ID REFERENCES tower);
INSERT INTO bell VALUES(1,'Great Abel','C',4200,190,1722,1,2),(2,'Curfew','G',800,108,1740,1,1),(3,'Dutchman','C',2100,150,1765,2,1),(4,'Little Mary','E',350,82,1840,3,3),(5,'Great Silas','D',5600,210,1840,4,2),(6,'Matins','C',1200,125,1858,4,1);
