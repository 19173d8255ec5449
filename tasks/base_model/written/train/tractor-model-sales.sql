CREATE TABLE maker(Maker_ID INTEGER PRIMARY KEY, Maker, Country, Founder, Founded_Year, Num_of_factories);
INSERT INTO maker VALUES(1,'Ploughman','USA','Eli Stout',1889,9),(2,'Feldwerk','Germany','Otto Kranz',1926,4),(3,'Terrano','Italy','Ugo Bassi',1948,3),(4,'Kisan Motors','India','Dev Rao',1963,7),(5,'Ackerlin','Germany','Ute Born',2011,1);
CREATE TABLE model(Model_ID INTEGER PRIMARY KEY, Model, Class, Horsepower, Weight, Top_Speed, Cylinders, List_Price, First_Year, Maker_ID REFERENCES maker);
INSERT INTO model VALUES(1,'Titan','Row crop',340,12500,50,6,290000,2018,1),(2,'Pony','Compact',35,1300,24,3,21000,2012,1),(3,'Bauer Pro','Utility',150,6400,60,4,135000,2020,2),(4,'Vigna','Orchard',90,2800,40,4,62000,2016,3),(5,'Sathi','Compact',45,1900,30,3,9500,2009,4),(6,'Ranch Pro','Utility',120,5100,40,4,88000,2021,1);
CREATE TABLE sales(Model_ID REFERENCES model, Year, Market, Units_Sold, Share_in_percent);
INSERT INTO sales VALUES(1,2022,'Canada',1400,8.5),(1,2023,'Brazil',2100,4.2),(2,2022,'Canada',3800,21),(3,2023,'France',2600,9.7),(4,2022,'France',1100,4.1),(5,2023,'Brazil',7200,14.4),(1,2023,'Canada',1550,9.1);
