CREATE TABLE Teacher(TID INTEGER PRIMARY KEY, TName, Dept, Yrs_service, Full_time);
INSERT INTO Teacher VALUES(1,'Nora Quill','science',14,'Y'),(2,'Otis Penn','humanities',3,'N'),(3,'Pam Rudd','science',22,'Y'),(4,'Quin Shaw','languages',7,'Y');
CREATE TABLE Pupil(PID INTEGER PRIMARY KEY, Fname, Lname, Sex, Form, House, Days_absent);
INSERT INTO Pupil VALUES(1,'Ali','Khan','M',9,'Falcon',2),(2,'Beth','Snow','F',10,'Raven',11),(3,'Cora','Lamb','F',9,'Falcon',0),(4,'Dev','Rao','M',11,'Swift',6),(5,'Elsa','Snow','F',11,'Raven',4),(6,'Finn','Hay','M',10,'Falcon',15);
CREATE TABLE Subj(SubjID INTEGER PRIMARY KEY, SubjName, TID REFERENCES Teacher, Room, Periods, Pass_mark);
INSERT INTO Subj VALUES(1,'Biology',1,'Lab A',4,50),(2,'Chemistry',1,'Lab A',3,55),(3,'Geography',2,'Annex',2,45),(4,'Latin',4,'Library',2,60),(5,'Spanish',4,'Annex',5,50);
CREATE TABLE Takes(PID REFERENCES Pupil, SubjID REFERENCES Subj, Term, Exam_mark, Cw_mark);
INSERT INTO Takes VALUES(1,1,'autumn',72,80),(1,2,'spring',48,65),(2,1,'autumn',55,50),(3,1,'spring',91,88),(3,3,'autumn',84,92),(4,5,'spring',39,58),(1,3,'spring',66,70);
