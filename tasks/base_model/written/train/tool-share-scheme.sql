CREATE TABLE Nbr(NbrID INTEGER PRIMARY KEY, NName, Street, House_no, Trust_pts);
INSERT INTO Nbr VALUES(1,'Gail Hood','Elm Row',4,90),(2,'Hugh Ives','Elm Row',17,55),(3,'Isla Joy','Mill Lane',2,72),(4,'Jude Kemp','Kiln Way',31,30),(5,'Kira Law','Mill Lane',8,64);
CREATE TABLE Tool(ToolID INTEGER PRIMARY KEY, Descr, Brand, Cat, Owner REFERENCES Nbr, Value, Max_days);
INSERT INTO Tool VALUES(1,'hammer drill','Torq','power',1,140,7),(2,'hedge trimmer','Verdo','garden',1,95,3),(3,'ladder','Alto','access',2,80,14),(4,'circular saw','Torq','power',3,180,5),(5,'lawn mower','Verdo','garden',1,260,2);
CREATE TABLE Loan(LoanNo INTEGER PRIMARY KEY, ToolID REFERENCES Tool, Borrower REFERENCES Nbr, Date_out, Date_back, Deposit, Days_late);
INSERT INTO Loan VALUES(1,1,2,'2023-03-01','2023-03-06',20,0),(2,1,4,'2023-12-28','2024-01-09',30,5),(3,3,4,'2024-02-10','2024-02-26',10,2),(4,2,3,'2023-06-17','2023-06-19',15,0),(5,1,3,'2024-04-04','2024-04-08',20,0),(6,4,4,'2024-05-01','2024-05-15',40,9);
CREATE TABLE Repair(RepID INTEGER PRIMARY KEY, ToolID REFERENCES Tool, Fault, Cost);
INSERT INTO Repair VALUES(1,1,'worn chuck',25),(2,1,'cut cable',12),(3,2,'cut cable',14),(4,5,'blunt blade',35);
