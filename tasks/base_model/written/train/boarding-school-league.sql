CREATE TABLE school(School_ID INTEGER PRIMARY KEY, School, County, Denomination, Founded, Enrollment, Num_of_Teachers, Annual_Fee, Campus_Size, Endowment);
INSERT INTO school VALUES(1,'Ashcombe College','Surrey','Anglican',1611,920,130,44000,250,180),(2,'St Brendan','Dorset','Catholic',1794,480,62,36000,400,35),(3,'Highmoor','Cumbria','Secular',1962,260,31,27000,90,4),(4,'Wren College','Surrey','Secular',1899,1150,155,41000,120,72),(5,'Friends Hall','Cumbria','Quaker',1823,340,40,23000,45,11),(6,'Abbey Gate','Surrey','Anglican',1550,700,98,47000,60,240);
CREATE TABLE house(House_ID INTEGER PRIMARY KEY, House_Name, Gender, Beds, Trophies, School_ID REFERENCES school);
INSERT INTO house VALUES(1,'Drake','Boys',70,14,1),(2,'Austen','Girls',64,21,1),(3,'Bede','Boys',55,8,2),(4,'Fell View','Mixed',38,3,3),(5,'Curie','Girls',82,17,4),(6,'Nelson','Boys',60,11,1);
CREATE TABLE exam_result(School_ID REFERENCES school, Year, Candidates, Pass_Rate, Average_Score, University_Offers);
INSERT INTO exam_result VALUES(1,2022,190,98,82,175),(1,2023,200,97,84,188),(2,2022,95,93,74,70),(3,2023,48,88,66,29),(4,2022,240,96,79,210),(4,2023,255,99,86,236);
