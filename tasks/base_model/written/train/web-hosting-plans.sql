CREATE TABLE provider(Provider_ID INTEGER PRIMARY KEY, Provider, Country, Launched, Num_of_datacentres, Uptime_percent, Customers_thousand);
INSERT INTO provider VALUES(1,'Hostberry','Germany',2004,6,99.95,820),(2,'CloudNook','Canada',2015,3,99.8,140),(3,'Serverly','Germany',2011,12,99.99,460),(4,'PagePort','India',2020,1,98.9,35);
CREATE TABLE package(Package_ID INTEGER PRIMARY KEY, Name, Type, Intro_Price, Renewal_Price, Storage, Max_domains, Free_backup, Provider_ID REFERENCES provider);
INSERT INTO package VALUES(1,'Berry Start','shared',2,7,20,1,'No',1),(2,'Berry Plus','shared',5,12,100,10,'Yes',1),(3,'Nook Cloud','virtual',15,22,160,50,'Yes',2),(4,'Iron One','dedicated',79,99,2000,200,'Yes',3),(5,'Berry Box','virtual',18,35,240,40,'No',1),(6,'Lite Start','shared',3,4,10,2,'No',3);
CREATE TABLE outage(Outage_ID INTEGER PRIMARY KEY, Provider_ID REFERENCES provider, Date, Cause, Duration, Sites_Affected);
INSERT INTO outage VALUES(1,1,'2022-08-14','power',95,12000),(2,2,'2023-01-09','network',240,30000),(3,2,'2023-06-27','power',30,4500),(4,4,'2024-02-02','software',610,9000),(5,2,'2024-05-19','power',55,800);
