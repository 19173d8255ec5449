CREATE TABLE house(House_ID INTEGER PRIMARY KEY, Name, Country, Sales_million, Num_of_boutiques);
INSERT INTO house VALUES(1,'Verlaine','France',420,65),(2,'Acqua Nera','Italy',130,18),(3,'Brume','France',55,4),(4,'Thornby','England',90,22);
CREATE TABLE perfumer(Perfumer_ID INTEGER PRIMARY KEY, Name, Hometown, Age, Awards_Won);
INSERT INTO perfumer VALUES(1,'Odile Ferry','Grasse',66,8),(2,'Marco Lanza','Turin',49,3),(3,'Samir Haddad','Grasse',38,1),(4,'June Abbot','Bath',57,5),(5,'Lea Simon','Paris',29,0);
CREATE TABLE scent(Scent_ID INTEGER PRIMARY KEY, Name, Top_Note, Base_Note, Launch_Year, Price, Perfumer_ID REFERENCES perfumer, House_ID REFERENCES house);
INSERT INTO scent VALUES(1,'Blue Hour','Bergamot','Musk',1998,120,1,1),(2,'Night Fig','Fig','Cedar',2012,95,2,2),(3,'Ash Rose','Rose','Amber',2012,210,1,3),(4,'Night Market','Cedar','Musk',2020,160,3,1),(5,'Linen','Bergamot','Cedar',2005,70,4,1),(6,'Riva','Bergamot','Musk',2018,140,1,2);
