CREATE TABLE Member(MemNo INTEGER PRIMARY KEY, MName, Street, Age, Join_year, Karma);
INSERT INTO Member VALUES(1,'Otto Lang','Elm Row',58,2018,120),(2,'Priya Nash','Kiln Way',34,2020,85),(3,'Gus Ferro','Elm Row',41,2021,40),(4,'Hana Bell','Pond Close',27,2023,15),(5,'Rex Adler','Kiln Way',66,2018,60);
CREATE TABLE Tool(ToolNo INTEGER PRIMARY KEY, TName, Category, Brand, Deposit, Max_loan_length, Cordless);
INSERT INTO Tool VALUES(1,'Hammer Drill','power','Bosch',30,7,'Y'),(2,'Hedge Trimmer','garden','Stihl',40,3,'Y'),(3,'Jig Saw','power','Makita',25,5,'N'),(4,'Lawn Mower','garden','Bosch',60,2,'N'),(5,'Pipe Wrench','plumbing','Ridgid',10,14,'N'),(6,'Mitre Saw','power','Bosch',70,4,'N');
CREATE TABLE Lends(LendNo INTEGER PRIMARY KEY, ToolNo REFERENCES Tool, Lender REFERENCES Member, Borrower REFERENCES Member, OutDate, BackDate, Fine);
INSERT INTO Lends VALUES(1,1,1,2,'2023-04-01','2023-04-06',0),(2,2,1,3,'2023-06-10','2023-06-18',10),(3,1,1,3,'2023-12-28','2024-01-09',8),(4,3,2,4,'2024-02-03','2024-02-07',0),(5,4,3,2,'2024-05-11','2024-05-16',15),(6,1,2,3,'2024-06-01','2024-06-04',0);
