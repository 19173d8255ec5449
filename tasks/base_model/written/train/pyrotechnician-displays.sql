CREATE TABLE company(Company_ID INTEGER PRIMARY KEY, Company, Country, Assets_million, Profits_million);
INSERT INTO company VALUES(1,'Fuego Real','Spain',42,5.1),(2,'Starburst','Canada',18,1.2),(3,'Luce Alta','Italy',27,3.4),(4,'Traca','Spain',6,0.4);
CREATE TABLE technician(Technician_ID INTEGER PRIMARY KEY, Name, Age, Starting_Year, Certified, Company_ID REFERENCES company);
INSERT INTO technician VALUES(1,'Vito Rossi',57,1988,'Yes',3),(2,'Marta Gil',41,2005,'Yes',1),(3,'Joel Roy',33,2015,'No',2),(4,'Pepe Soler',62,1982,'Yes',1),(5,'Ana Ruiz',24,2022,'No',1);
CREATE TABLE display(Display_ID INTEGER PRIMARY KEY, Occasion, City, Date, Num_of_shells, Duration, Crowd, Technician_ID REFERENCES technician);
INSERT INTO display VALUES(1,'New Year','Lisbon','2019-12-31',12000,14,300000,2),(2,'Wedding','Como','2021-06-12',800,6,250,1),(3,'Carnival','Valencia','2022-03-19',9000,22,150000,2),(4,'National Day','Ottawa','2022-07-01',5000,15,80000,3),(5,'New Year','Valencia','2022-12-31',7000,10,90000,4),(6,'New Year','Valencia','2023-12-31',7500,12,110000,2);
