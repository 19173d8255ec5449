CREATE TABLE BRANCH(BR_NO INTEGER PRIMARY KEY, BR_NAME, CITY, ASSETS);
INSERT INTO BRANCH VALUES(1,'Dockside','Tampa',450000),(2,'Uptown','Tampa',900000),(3,'Midtown','Macon',300000),(4,'Airport','Reno',120000);
CREATE TABLE BORROWER(B_ID INTEGER PRIMARY KEY, F_NAME, L_NAME, STREET, OCCUPATION, INCOME, AGE);
INSERT INTO BORROWER VALUES(1,'Hal','Jonson','Main Street','driver',31000,44),(2,'Iris','Webb','Hill Road','nurse',52000,36),(3,'Joel','Dawson','Main Square','cook',27000,23),(4,'Hope','Diaz','Lake Road','driver',34000,58),(5,'Ken','Wolfe','Pine Street','teacher',48000,41);
CREATE TABLE TICKET(T_NO INTEGER PRIMARY KEY, B_ID REFERENCES BORROWER, BR_NO REFERENCES BRANCH, ITEM, CATEGORY, APPRAISED_VALUE, LOAN_AMOUNT, INTEREST, ISSUE_DATE, EXPIRY_DATE, STATUS);
INSERT INTO TICKET VALUES(1,1,1,'gold ring','jewelry',900,500,8,'2023-01-15','2023-07-15','redeemed'),(2,1,2,'bass guitar','music',1400,650,10,'2023-09-01','2024-03-01','active'),(3,2,2,'gold chain','jewelry',2200,1300,7,'2022-05-20','2022-11-20','forfeited'),(4,3,3,'power drill','tools',180,80,12,'2024-01-08','2024-07-08','active'),(5,4,1,'silver ring','jewelry',250,120,9,'2023-04-04','2023-10-04','redeemed'),(6,1,1,'trumpet','music',700,300,10,'2024-02-11','2024-08-11','active');
CREATE TABLE PAYMENT(P_NO INTEGER PRIMARY KEY, T_NO REFERENCES TICKET, PAY_DATE, PAY_AMOUNT, METHOD);
INSERT INTO PAYMENT VALUES(1,1,'2023-03-15',250,'cash'),(2,1,'2023-06-15',290,'card'),(3,2,'2023-12-01',100,'cash'),(4,5,'2023-09-20',131,'transfer'),(5,6,'2024-03-11',60,'cash');
