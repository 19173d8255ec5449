CREATE TABLE Horse(HorseNo INTEGER PRIMARY KEY, HName, Breed, Colour, Age, Height, Price, Bought_On);
INSERT INTO Horse VALUES(1,'Biscuit','Haflinger','chestnut',12,142,4500,'2017-03-05'),(2,'Storm','Arabian','grey',7,152,12000,'2021-06-18'),(3,'Bramble','Connemara','grey',15,138,3200,'2014-09-09'),(4,'Duke','Friesian','black',9,165,15000,'2020-02-27'),(5,'Sultan','Arabian','chestnut',4,149,9800,'2023-04-14');
CREATE TABLE Rider(RiderNo INTEGER PRIMARY KEY, Fname, Lname, Age, Level, Town, Weight);
INSERT INTO Rider VALUES(1,'Amy','Colt',12,'beginner','Frome',40),(2,'Ben','Archer',34,'advanced','Wells',78),(3,'Clara','Dunn',17,'intermediate','Frome',55),(4,'Adam','Fisher',45,'beginner','Street',88),(5,'Nina','Cole',26,'advanced','Wells',60);
CREATE TABLE Instructor(InsNo INTEGER PRIMARY KEY, InsName, Salary, Specialty);
INSERT INTO Instructor VALUES(1,'Gail Pryor',3100,'dressage'),(2,'Tom Reeve',2700,'jumping'),(3,'Una Blake',3600,'jumping'),(4,'Sid Lowe',2200,'trail');
CREATE TABLE Lesson(LessonNo INTEGER PRIMARY KEY, RiderNo REFERENCES Rider, HorseNo REFERENCES Horse, InsNo REFERENCES Instructor, LDate, Length, Charge, Arena);
INSERT INTO Lesson VALUES(1,1,1,1,'2023-05-06',30,25,'indoor'),(2,2,2,2,'2023-05-07',60,55,'outdoor'),(3,2,4,1,'2024-01-14',90,80,'indoor'),(4,3,1,2,'2023-09-23',45,38,'outdoor'),(5,1,3,1,'2024-02-03',30,27,'indoor'),(6,5,2,3,'2022-07-30',60,60,'outdoor'),(7,2,1,2,'2024-03-09',45,40,'indoor');
