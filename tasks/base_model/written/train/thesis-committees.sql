CREATE TABLE Prof(ProfID INTEGER PRIMARY KEY, PName, Rank, Dept_code, Tenured, H_index);
INSERT INTO Prof VALUES(1,'Greta Ulm','full','MATH','Y',41),(2,'Hal Young','associate','PHYS','Y',23),(3,'Ines Zito','assistant','MATH','N',9),(4,'Jay Abara','full','ECON','Y',35),(5,'Kim Brandt','assistant','PHYS','N',12);
CREATE TABLE Grad(GradID INTEGER PRIMARY KEY, GName, Degree, Entry_yr, Origin, Funding_amt);
INSERT INTO Grad VALUES(1,'Luz Cano','PhD',2018,'Spain',28000),(2,'Milo Dent','MSc',2021,'Canada',9000),(3,'Nia Eze','PhD',2019,'Nigeria',31000),(4,'Olaf Friis','MSc',2022,'Canada',0),(5,'Petra Gal','PhD',2023,'Spain',26000),(6,'Ravi Hans','MSc',2020,'India',12000);
CREATE TABLE Thesis(ThID INTEGER PRIMARY KEY, Title, GradID REFERENCES Grad, Advisor REFERENCES Prof, Examiner REFERENCES Prof, Submit_date, Defense_date, Pages, Outcome);
INSERT INTO Thesis VALUES(1,'Sparse Graph Limits',1,1,2,'2022-11-30','2023-02-10',210,'pass'),(2,'Cold Plasma Jets',2,2,1,'2023-05-15','2023-06-20',88,'revise'),(3,'Random Graph Games',3,1,4,'2023-12-01','2024-03-05',265,'distinction'),(4,'Knots and Braids',4,3,2,'2024-04-02','2024-05-22',74,'pass'),(5,'Auction Design',6,1,4,'2022-03-14','2022-04-28',102,'pass');
CREATE TABLE Keyword(ThID REFERENCES Thesis, Term);
INSERT INTO Keyword VALUES(1,'networks'),(1,'probability'),(3,'networks'),(3,'strategy'),(5,'strategy'),(2,'lasers'),(3,'probability');
