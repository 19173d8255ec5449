CREATE TABLE Campsite(siteNo INTEGER PRIMARY KEY, siteName, county, stars, petsAllowed);
INSERT INTO Campsite VALUES(1,'Lakeside Park','Cumbria',4,'Y'),(2,'Dune View','Norfolk',3,'N'),(3,'Fell View','Cumbria',5,'Y'),(4,'Apple Park','Somerset',2,'N');
CREATE TABLE Pitch(pitchNo INTEGER PRIMARY KEY, siteNo REFERENCES Campsite, type, surface, area, price, maxPersons);
INSERT INTO Pitch VALUES(1,1,'tent','grass',60,18,4),(2,1,'caravan','gravel',110,32,6),(3,2,'tent','sand',45,15,2),(4,3,'motorhome','gravel',130,44,5),(5,3,'tent','grass',80,26,6),(6,1,'caravan','grass',100,29,4);
CREATE TABLE Camper(camperNo INTEGER PRIMARY KEY, fName, lName, address, nationality, DOB);
INSERT INTO Camper VALUES(1,'Pete','Holt','4 Kings Road Leeds','England','1978-05-09'),(2,'Anouk','Visser','12 Dam Lane Delft','Netherlands','1990-12-01'),(3,'Paula','Hill','9 Mill Lane Leeds','England','1999-03-17'),(4,'Jurg','Hofer','3 Berg Way Chur','Switzerland','1962-08-25'),(5,'Cait','Munro','7 Glen Road Oban','Scotland','1985-01-30');
CREATE TABLE Stay(stayNo INTEGER PRIMARY KEY, pitchNo REFERENCES Pitch, camperNo REFERENCES Camper, dateFrom, dateTo, adults, children, totalPaid);
INSERT INTO Stay VALUES(1,1,1,'2023-07-28','2023-08-04',2,2,126),(2,4,2,'2023-08-10','2023-08-20',2,0,440),(3,2,1,'2024-05-24','2024-05-27',2,3,96),(4,3,3,'2022-06-03','2022-06-05',1,0,30),(5,1,4,'2024-08-01','2024-08-15',2,0,252),(6,5,1,'2022-08-12','2022-08-19',3,2,182);
