CREATE TABLE festival(Festival_ID INTEGER PRIMARY KEY, Festival_Name, Country, Start_Date, End_Date, Num_of_stages, Total_Attendance, Day_Ticket_Price, Camping);
INSERT INTO festival VALUES(1,'Meadow Sound','Belgium','2023-06-29','2023-07-02',8,160000,95,'Yes'),(2,'Harbour Beats','Portugal','2023-07-14','2023-07-16',4,55000,60,'No'),(3,'Pine Folk','Sweden','2023-08-04','2023-08-06',2,9000,40,'Yes'),(4,'Dune Rock','Portugal','2023-08-17','2023-08-20',5,82000,75,'Yes'),(5,'City Jazz Days','Belgium','2023-05-26','2023-05-28',3,21000,35,'No');
CREATE TABLE band(Band_ID INTEGER PRIMARY KEY, Band_Name, Genre, Country, Formed, Num_of_members);
INSERT INTO band VALUES(1,'Static Bloom','Rock','Sweden',2008,4),(2,'Low Tide','Electronic','Portugal',2016,2),(3,'The Wrens','Folk','Ireland',1997,6),(4,'Copper Sky','Rock','Belgium',2012,5),(5,'Mono Lake','Electronic','Sweden',2020,3);
CREATE TABLE lineup(Festival_ID REFERENCES festival, Band_ID REFERENCES band, Stage, Set_Length, Fee, Is_Headliner);
INSERT INTO lineup VALUES(1,1,'Main',90,120000,1),(1,2,'Tent',60,18000,0),(2,2,'Main',75,30000,1),(3,3,'Forest',80,12000,1),(4,1,'Main',100,95000,1),(4,4,'Tent',45,8000,0),(1,3,'Tent',50,10000,0);
