CREATE TABLE charity(Charity_ID INTEGER PRIMARY KEY, Charity, Cause, Founded, Income_million, Admin_cost_percent, Num_of_volunteers);
INSERT INTO charity VALUES(1,'Paws Together','animals',1964,48,14,5200),(2,'Shelter Light','housing',1988,22,9,1900),(3,'Wild Wings','animals',2003,6,18,400),(4,'Bright Start','children',1979,75,11,8800);
CREATE TABLE store(Store_ID INTEGER PRIMARY KEY, Name, Town, Speciality, Manager, Assistant_Manager, Floor_Space, Opening_Year, Charity_ID REFERENCES charity);
INSERT INTO store VALUES(1,'Second Tail','Bangor','clothes','Gwen Rees','Huw Bevan',120,1995,1),(2,'Page Again','Truro','books','Huw Bevan','Ola Sim',60,2010,2),(3,'Sofa Again','Bangor','furniture','Ray Kidd','Meg Tull',450,2017,2),(4,'Little Threads','Perth','clothes','Isla Muir','Don Cray',85,2004,4),(5,'Retro Rail','Bangor','clothes','Kay Lowe','Sid Nunn',140,2021,2);
CREATE TABLE sales(Sales_ID INTEGER PRIMARY KEY, Store_ID REFERENCES store, Year, Revenue, Profit, Bags_Donated);
INSERT INTO sales VALUES(1,1,2022,98000,21000,4100),(2,1,2023,105000,26000,4500),(3,2,2022,54000,15000,1300),(4,3,2023,230000,61000,900),(5,4,2023,72000,8000,3600),(6,3,2022,190000,44000,750);
