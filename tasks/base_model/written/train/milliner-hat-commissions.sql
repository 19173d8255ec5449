CREATE TABLE milliner(Milliner_ID INTEGER PRIMARY KEY, Name, City, Debut_Year, Royal_Warrant);
INSERT INTO milliner VALUES(1,'Flora Finch','London',1989,'Yes'),(2,'Anton Weil','Vienna',2002,'No'),(3,'Bea Lacey','London',2014,'No'),(4,'Colette Roy','Paris',1995,'Yes'),(5,'Dov Marks','Luton',2021,'No');
CREATE TABLE celebrity(Celebrity_ID INTEGER PRIMARY KEY, Name, Occupation, Age, Net_Worth);
INSERT INTO celebrity VALUES(1,'Vera Lyle','Actress',52,40000000),(2,'Kiki Moon','Singer',28,95000000),(3,'Jade Orme','Actress',34,12000000),(4,'Tom Ashby','Jockey',41,3000000),(5,'Nia Cole','Model',23,6000000);
CREATE TABLE hat(Hat_ID INTEGER PRIMARY KEY, Shape, Colour, Brim_Width, Price, Year, Milliner_ID REFERENCES milliner, Celebrity_ID REFERENCES celebrity);
INSERT INTO hat VALUES(1,'Cloche','Red',4,900,2015,1,1),(2,'Cartwheel','Black',22,3200,2018,1,2),(3,'Fedora','Grey',7,450,2018,2,4),(4,'Cloche','Black',5,700,2021,3,3),(5,'Boater','Ivory',9,1500,2022,4,1),(6,'Cloche','Black',3,1100,2023,1,1);
