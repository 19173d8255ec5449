CREATE TABLE neighbour(Neighbour_ID INTEGER PRIMARY KEY, Country_Name, Currency, Population, GDP, Border_Length);
INSERT INTO neighbour VALUES(1,'Varnia','Crown',9800000,310,640),(2,'Ostrel','Mark',41000000,1900,420),(3,'Kelmark','Crown',2300000,85,155),(4,'Sudava','Dinar',600000,9,30);
CREATE TABLE border_post(Post_ID INTEGER PRIMARY KEY, Name, Mode, Num_of_Lanes, Officers, Altitude, Distance_to_Capital, Opened, Neighbour_ID REFERENCES neighbour);
INSERT INTO border_post VALUES(1,'North Bridge','Road',12,140,90,310,1966,1),(2,'Pine Gap','Road',3,22,1650,480,1984,1),(3,'Iron Halt','Rail',2,35,240,150,1921,2),(4,'East Bridge','Road',18,210,60,95,2004,2),(5,'Reed Landing','Ferry',1,9,5,560,1995,3),(6,'Stone Gate','Road',4,30,820,270,2017,1);
CREATE TABLE traffic(Traffic_ID INTEGER PRIMARY KEY, Post_ID REFERENCES border_post, Year, Travellers, Trucks, Average_Wait, Seizures, Duty_Collected);
INSERT INTO traffic VALUES(1,1,2022,4200000,610000,35,420,88),(2,1,2023,4600000,655000,48,510,97),(3,2,2022,230000,8000,10,35,2),(4,4,2022,7900000,1200000,62,880,190),(5,4,2023,8400000,1150000,55,760,205),(6,5,2023,90000,1200,20,6,1);
