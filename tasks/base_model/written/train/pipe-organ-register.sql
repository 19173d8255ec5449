CREATE TABLE builder(Builder_ID INTEGER PRIMARY KEY, Name, Nationality, Year_Founded, Num_of_Craftsmen);
INSERT INTO builder VALUES(1,'Orgelhaus Renn','German',1845,60),(2,'Maison Duval','French',1890,25),(3,'Tolley and Sons','British',1921,38),(4,'Werkstatt Lind','German',1995,8);
CREATE TABLE venue(Venue_ID INTEGER PRIMARY KEY, Venue, City, Type, Seating_Capacity, Reverberation_Time);
INSERT INTO venue VALUES(1,'St Alban','York','Church',900,5),(2,'Civic Hall','Leeds','Auditorium',2200,2),(3,'Notre Foi','Lyon','Church',1400,7),(4,'Regal','Leeds','Cinema',1100,1),(5,'Kings Room','York','Auditorium',450,3);
CREATE TABLE organ(Organ_ID INTEGER PRIMARY KEY, Name, Style, Num_of_Pipes, Num_of_Stops, Height, Year_Built, Insured_Value, Builder_ID REFERENCES builder, Venue_ID REFERENCES venue);
INSERT INTO organ VALUES(1,'Grand West','Romantic',5400,78,14,1902,2600000,2,3),(2,'Choir Organ','Baroque',1200,18,5,1968,380000,1,1),(3,'Civic Giant','Symphonic',7800,110,16,1934,4100000,3,2),(4,'Golden Voice','Theatre',1500,24,4,1929,520000,3,4),(5,'Nave Organ','Romantic',3900,55,11,1888,1900000,1,1),(6,'Petit Echo','Baroque',640,10,3,2004,210000,1,3);
