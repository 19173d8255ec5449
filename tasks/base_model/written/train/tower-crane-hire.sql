CREATE TABLE crane(Crane_ID INTEGER PRIMARY KEY, Model, Maker, Type, Built_Year, Max_load, Max_height, Weekly_Rate);
INSERT INTO crane VALUES(1,'TK 120','Hoistmann','hammerhead',2012,8,60,2100),(2,'LX 300','Altura','luffing',2019,18,85,3900),(3,'TK 200','Hoistmann','hammerhead',2017,12,72,2800),(4,'SE 40','Pylon','self-erecting',2021,4,28,900),(5,'LX 150','Hoistmann','luffing',2015,10,55,2500);
CREATE TABLE site(Site_ID INTEGER PRIMARY KEY, Site, City, Contractor, Num_of_floors, Budget_million, Percent_complete);
INSERT INTO site VALUES(1,'Canal Tower','Leiden','Bouwer',32,140,80),(2,'North Clinic','Graz','Steinbau',6,55,100),(3,'Metro Plaza','Leiden','Steinbau',18,96,35),(4,'Elm Flats','Nantes','Batir',4,12,10);
CREATE TABLE hire(Hire_ID INTEGER PRIMARY KEY, Crane_ID REFERENCES crane, Site_ID REFERENCES site, Year, Total_Lifts, Operator);
INSERT INTO hire VALUES(1,2,1,2022,5400,'Jan Smit'),(2,1,2,2021,2100,'Eva Horn'),(3,3,1,2023,3900,'Jan Smit'),(4,2,3,2024,1700,'Luc Bray'),(5,4,2,2022,800,'Eva Horn'),(6,2,1,2023,2600,'Jan Smit');
