CREATE TABLE Shop(ShopNo INTEGER PRIMARY KEY, ShopName, City, Num_staff, Open_year, Has_cafe);
INSERT INTO Shop VALUES(1,'Millside','Bern',14,1998,'Y'),(2,'Platform','Basel',5,2015,'N'),(3,'Market Gate','Bern',8,2008,'Y'),(4,'Lakefront','Thun',3,2022,'N');
CREATE TABLE Product(ProdNo INTEGER PRIMARY KEY, PName, Kind, Flour, Unit_cost, Unit_price, Bake_temp);
INSERT INTO Product VALUES(1,'Rye Loaf','bread','rye',1.4,5,230),(2,'Croissant','pastry','wheat',0.6,2,190),(3,'Seed Loaf','bread','spelt',1.9,6,220),(4,'Plum Tart','cake','wheat',4,15,180),(5,'Baguette','bread','wheat',0.5,3,250);
CREATE TABLE Transfer(TransNo INTEGER PRIMARY KEY, FromShop REFERENCES Shop, ToShop REFERENCES Shop, ProdNo REFERENCES Product, Qty, Qty_damaged, TransDate, Driver);
INSERT INTO Transfer VALUES(1,1,2,2,300,12,'2024-01-08','Urs'),(2,1,3,1,80,0,'2024-01-22','Nadia'),(3,3,2,4,20,3,'2024-02-05','Urs'),(4,1,4,2,150,5,'2024-02-19','Urs'),(5,3,1,3,40,1,'2024-03-11','Kemal'),(6,1,2,2,260,20,'2024-03-25','Nadia');
