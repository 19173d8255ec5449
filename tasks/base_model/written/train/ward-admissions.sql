CREATE TABLE Ward(WardNo INTEGER PRIMARY KEY, WName, Wing, Num_beds);
INSERT INTO Ward VALUES(1,'Maple','east',24),(2,'Cedar','west',12),(3,'Rowan','east',30),(4,'Alder','north',8);
CREATE TABLE Doc(DocID INTEGER PRIMARY KEY, DocName, Specialty, Yrs_exp, Salary);
INSERT INTO Doc VALUES(1,'Ana Petrov','cardiology',18,140000),(2,'Joel Amis','oncology',7,98000),(3,'Wen Li','cardiology',4,82000),(4,'Ruth Kane','geriatrics',25,125000),(5,'Eli Stone','oncology',11,110000);
CREATE TABLE Pat(PatNo INTEGER PRIMARY KEY, PName, Sex, DOB, Blood_grp, Town, Insured);
INSERT INTO Pat VALUES(1,'Gus Bell','M','1948-02-11','O','Ely','Y'),(2,'Ida Frost','F','1975-08-30','AB','Diss','N'),(3,'Max Roy','M','1990-01-19','O','Ely','Y'),(4,'Una Gale','F','1962-12-03','B','March','Y'),(5,'Zoe Park','F','2001-05-25','B','Diss','N');
CREATE TABLE Admission(AdmID INTEGER PRIMARY KEY, PatNo REFERENCES Pat, WardNo REFERENCES Ward, Referring_doc REFERENCES Doc, Attending_doc REFERENCES Doc, Admit_date, Discharge_date, Diagnosis, Total_bill);
INSERT INTO Admission VALUES(1,1,1,4,1,'2022-03-01','2022-03-09','angina',5200),(2,1,2,4,3,'2023-01-12','2023-01-15','arrhythmia',2100),(3,2,3,1,2,'2022-12-20','2023-01-06','lymphoma',14000),(4,3,1,2,1,'2023-05-04','2023-05-06','angina',1800),(5,4,1,4,1,'2023-07-19','2023-07-30','arrhythmia',7600),(6,1,1,3,4,'2023-09-02','2023-09-10','pneumonia',3900);
