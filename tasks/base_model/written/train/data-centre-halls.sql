CREATE TABLE provider(Provider_ID INTEGER PRIMARY KEY, Company, Headquarters, Market_Value, Num_of_Customers);
INSERT INTO provider VALUES(1,'Stackhouse','Dublin',42,9800),(2,'Bitvault','Oslo',7,1200),(3,'Corelink','Dallas',65,15000),(4,'Nimbo','Dublin',2,300);
CREATE TABLE data_centre(Centre_ID INTEGER PRIMARY KEY, Name, Country, Cooling, Floor_Space, Num_of_Racks, Power_Draw, Monthly_Rent, Opened, Provider_ID REFERENCES provider);
INSERT INTO data_centre VALUES(1,'Docklands One','Ireland','Air',12000,3100,28,950,2008,1),(2,'Fjell Vault','Norway','Water',22000,4500,40,620,2017,2),(3,'Prairie East','USA','Air',48000,9000,110,780,2013,3),(4,'Docklands Two','Ireland','Water',16000,4200,36,1100,2020,1),(5,'Polar Node','Norway','Immersion',3500,600,9,1400,2022,1),(6,'Prairie West','USA','Air',30000,7000,85,700,2004,3);
CREATE TABLE outage(Outage_ID INTEGER PRIMARY KEY, Centre_ID REFERENCES data_centre, Year, Cause, Duration, Servers_Affected, Compensation);
INSERT INTO outage VALUES(1,1,2021,'Grid',95,12000,240000),(2,1,2023,'Fire',610,30000,1900000),(3,3,2021,'Storm',180,52000,800000),(4,3,2022,'Grid',25,4000,30000),(5,2,2023,'Software',12,900,5000),(6,1,2022,'Grid',40,2500,45000);
