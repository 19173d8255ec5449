CREATE TABLE Unit(UnitID INTEGER PRIMARY KEY, UName, Floor);
INSERT INTO Unit VALUES(1,'Payroll',2),(2,'Marketing',5),(3,'Security',1),(4,'Archives',1);
CREATE TABLE Person(PersID INTEGER PRIMARY KEY, PName, Title, UnitID REFERENCES Unit, Quota, Is_admin);
INSERT INTO Person VALUES(1,'Dana Wolfe','manager',1,5000,1),(2,'Ed Sparks','assistant',1,1000,0),(3,'Fay Lorne','manager',2,8000,0),(4,'Gil Haas','intern',2,500,0),(5,'Hana Beck','officer',3,2000,1);
CREATE TABLE Msg(MsgID INTEGER PRIMARY KEY, Subject, Sender REFERENCES Person, Recipient REFERENCES Person, Sent_on, Priority, Size, Is_read);
INSERT INTO Msg VALUES(1,'Budget draft',1,3,'2023-09-04','high',420,1),(2,'Lunch plans',2,1,'2023-09-05','low',12,1),(3,'Budget final',1,3,'2023-10-02','high',610,0),(4,'Poster ideas',3,4,'2024-01-15','normal',2300,1),(5,'Timesheets',1,2,'2024-02-01','normal',95,0),(6,'Badge renewal',5,3,'2024-02-20','low',30,0);
CREATE TABLE Attachment(AttID INTEGER PRIMARY KEY, MsgID REFERENCES Msg, Filename, Format, Num_pages);
INSERT INTO Attachment VALUES(1,1,'costs','xlsx',4),(2,3,'summary','pdf',12),(3,3,'totals','xlsx',6),(4,4,'mockup','png',1),(5,4,'brief','pdf',3);
