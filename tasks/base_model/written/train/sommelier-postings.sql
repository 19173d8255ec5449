CREATE TABLE sommelier(Sommelier_ID INTEGER PRIMARY KEY, Name, Country, Level, Birth_Year, Exam_Score);
INSERT INTO sommelier VALUES(1,'Luc Marot','France','Master',1970,94),(2,'Aya Mori','Japan','Advanced',1985,88),(3,'Gina Sarti','Italy','Master',1978,97),(4,'Paul Vidal','France','Certified',1992,72),(5,'Nora Blanc','France','Advanced',1988,81),(6,'Ken Oda','Japan','Certified',1995,69);
CREATE TABLE restaurant(Restaurant_ID INTEGER PRIMARY KEY, Name, City, Stars, Num_of_bottles, Opened_Year);
INSERT INTO restaurant VALUES(1,'Le Cygne','Lyon',3,24000,1962),(2,'Ember','London',1,5000,2011),(3,'Salt House','London',2,12000,1998),(4,'Olivo','Milan',2,8000,2004),(5,'Petit Four','Lyon',1,1500,2018);
CREATE TABLE posting(Posting_ID INTEGER PRIMARY KEY, Sommelier_ID REFERENCES sommelier, Restaurant_ID REFERENCES restaurant, Start_Year, Position, Salary);
INSERT INTO posting VALUES(1,1,1,2001,'Head',82000),(2,1,3,2012,'Director',95000),(3,2,2,2015,'Assistant',38000),(4,3,4,2009,'Head',70000),(5,3,3,2019,'Head',78000),(6,4,1,2019,'Assistant',31000),(7,2,3,2021,'Head',60000);
