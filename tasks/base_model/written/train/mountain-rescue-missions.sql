CREATE TABLE POST(Pnumber INTEGER PRIMARY KEY, Pname, Canton, Vehicles);
INSERT INTO POST VALUES(1,'Upper Valley','Uri',4),(2,'Lower Valley','Uri',2),(3,'Glacier Gate','Valais',6),(4,'Pine Pass','Glarus',1);
CREATE TABLE RESCUER(Rno INTEGER PRIMARY KEY, Fname, Lname, Bdate, Sex, Skill, Allowance, Years_served, Pno REFERENCES POST);
INSERT INTO RESCUER VALUES(1,'Reto','Imhof','1975-02-14','M','medic',9000,22,1),(2,'Silvia','Arnold','1988-09-03','F','climber',7200,9,1),(3,'Remo','Zgraggen','1996-12-21','M','driver',4100,3,2),(4,'Anna','Imboden','1982-06-17','F','medic',9800,15,3),(5,'Sepp','Walker','2001-04-28','M','climber',3000,1,1);
CREATE TABLE MISSION(Mno INTEGER PRIMARY KEY, Mdate, Peak, Cause, Altitude, Casualties, Cost, Outcome, Helicopter);
INSERT INTO MISSION VALUES(1,'2023-01-22','Grauhorn','avalanche',2800,3,24000,'saved','Y'),(2,'2023-07-15','Rotstock','fall',2100,1,6500,'saved','N'),(3,'2022-08-09','Grauhorn','storm',3100,2,15000,'fatal','Y'),(4,'2024-02-04','Wildspitz','avalanche',1900,4,31000,'saved','Y'),(5,'2024-06-30','Schwarzhorn','fall',1500,1,2200,'aborted','N');
CREATE TABLE SERVES_ON(Rno REFERENCES RESCUER, Mno REFERENCES MISSION, Duty, Hours);
INSERT INTO SERVES_ON VALUES(1,1,'leader',11),(2,1,'searcher',10),(1,2,'leader',5),(3,2,'carrier',6),(4,3,'leader',18),(2,4,'searcher',14),(1,4,'carrier',9);
