CREATE TABLE DIVER(DNO INTEGER PRIMARY KEY, FNAME, LNAME, SEX, BDATE, NATIONALITY, CERT_LEVEL, TOTAL_HOURS);
INSERT INTO DIVER VALUES(1,'Kai','Jensen','M','1985-04-12','Denmark','master',640),(2,'Lena','Ortiz','F','1996-10-03','Spain','rescue',210),(3,'Jon','Hansen','M','2001-01-25','Denmark','novice',18),(4,'Keira','Doyle','F','1979-06-30','Ireland','master',900),(5,'Pablo','Ruiz','M','1999-12-08','Spain','novice',35);
CREATE TABLE SPOT(SNO INTEGER PRIMARY KEY, SNAME, KIND, ISLAND, MAX_DEPTH, PERMIT_FEE);
INSERT INTO SPOT VALUES(1,'Coral Garden','reef','Gozo',18,10),(2,'Iron Lady','wreck','Gozo',42,25),(3,'Blue Throat','cave','Crete',35,30),(4,'Eel Garden','reef','Elba',14,5),(5,'Old Tanker','wreck','Crete',55,40);
CREATE TABLE DIVE(DIVE_ID INTEGER PRIMARY KEY, LEADER REFERENCES DIVER, BUDDY REFERENCES DIVER, SNO REFERENCES SPOT, DIVE_DATE, DURATION, VISIBILITY, WATER_TEMP, GAS);
INSERT INTO DIVE VALUES(1,1,2,1,'2023-06-02',55,25,23,'air'),(2,1,3,1,'2023-06-03',40,20,24,'air'),(3,4,1,2,'2022-09-14',35,15,19,'nitrox'),(4,4,2,3,'2024-05-20',48,30,18,'trimix'),(5,2,3,4,'2023-08-11',62,12,26,'air'),(6,1,2,2,'2024-04-07',38,18,16,'nitrox');
