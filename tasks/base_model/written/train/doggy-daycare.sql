CREATE TABLE Owner(OwnerNo INTEGER PRIMARY KEY, Fname, LName, Suburb);
INSERT INTO Owner VALUES(1,'Nora','Tull','Eastwood'),(2,'Piet','Amos','Kirkby'),(3,'Sana','Dale','Eastwood'),(4,'Hugo','Wren','Milton'),(5,'Eli','Frost','Kirkby');
CREATE TABLE Dog(DogNo INTEGER PRIMARY KEY, DogName, Breed, Sex, Age, Weight, Vaccinated, OwnerNo REFERENCES Owner);
INSERT INTO Dog VALUES(1,'Biscuit','Beagle','M',4,12,1,1),(2,'Luna','Poodle','F',7,20,1,1),(3,'Moss','Beagle','M',2,10,0,2),(4,'Pepper','Boxer','F',5,28,1,3),(5,'Bruno','Beagle','M',9,14,0,4);
CREATE TABLE Playroom(RoomNo INTEGER PRIMARY KEY, RoomName, Max_dogs, Area);
INSERT INTO Playroom VALUES(1,'Meadow',12,80),(2,'Den',5,25),(3,'Splash',8,55),(4,'Loft',6,30);
CREATE TABLE Stays_In(StayNo INTEGER PRIMARY KEY, DogNo REFERENCES Dog, RoomNo REFERENCES Playroom, StayDate, Hours, Fee);
INSERT INTO Stays_In VALUES(1,1,1,'2023-03-04',6,30),(2,1,2,'2023-05-10',4,22),(3,2,1,'2023-05-12',8,40),(4,3,3,'2024-01-08',3,18),(5,4,1,'2024-02-14',9,46),(6,1,3,'2024-03-01',5,27);
