CREATE TABLE city(City_ID INTEGER PRIMARY KEY, City, Country, Population, Single_Fare);
INSERT INTO city VALUES(1,'Varna Nova','Bulgaria',1300000,1.2),(2,'Port Alba','Spain',3200000,2.5),(3,'Kestrin','Poland',1800000,1.5),(4,'Montelo','Spain',650000,1.8),(5,'Drava','Poland',420000,0.9);
CREATE TABLE line(Line_ID INTEGER PRIMARY KEY, Name, Colour, Year_Opened, Last_Extension, Length, Top_Speed, Driverless, City_ID REFERENCES city);
INSERT INTO line VALUES(1,'Circle','Yellow',1964,2008,23,70,'No',2),(2,'Airport Express','Blue',2011,2019,31,110,'Yes',2),(3,'Riverside','Red',1995,2015,18,80,'No',3),(4,'Crosstown','Blue',1998,2021,26,80,'No',1),(5,'University','Green',2017,2022,9,90,'Yes',3),(6,'Old Town','Red',1932,1987,12,60,'No',2);
CREATE TABLE station(Station_ID INTEGER PRIMARY KEY, Name, Zone, Num_of_platforms, Depth, Total_Passengers, Line_ID REFERENCES line);
INSERT INTO station VALUES(1,'Opera Square',1,4,28,9200000,1),(2,'Terminal North',3,2,12,4100000,2),(3,'Fish Market',1,2,19,2700000,1),(4,'Castle Square',1,6,41,7600000,3),(5,'Stadium',2,3,8,1500000,4),(6,'Botanic Garden',2,2,15,800000,1);
