CREATE TABLE mattress(Mattress_ID INTEGER PRIMARY KEY, Name, Brand, Material, Thickness, Firmness, Weight, List_Price, Warranty_Years);
INSERT INTO mattress VALUES(1,'Cloud Nine','Dormia','Foam',25,3,22,540,10),(2,'Ortho Plus','Dormia','Spring',30,9,41,820,15),(3,'Green Nest','Naturel','Latex',22,6,35,1250,20),(4,'Bunk Basic','Snoozo','Foam',14,5,9,130,2),(5,'Royal Plus','Naturel','Spring',36,7,55,1900,25),(6,'Drift','Snoozo','Foam',20,4,17,310,5);
CREATE TABLE store(Store_ID INTEGER PRIMARY KEY, Store_Name, City, Showroom_Area, Customer_Rating, Delivery_Fee);
INSERT INTO store VALUES(1,'Bed Barn','Leeds',900,4.2,30),(2,'Sleep Depot','Bristol',1500,3.8,15),(3,'Night Owl','Leeds',320,4.8,45),(4,'Dream Loft','Derby',610,4.5,20);
CREATE TABLE stock(Store_ID REFERENCES store, Mattress_ID REFERENCES mattress, Quantity, Discount);
INSERT INTO stock VALUES(1,1,14,10),(1,2,6,5),(2,1,30,20),(2,4,55,0),(3,3,3,15),(1,5,2,25),(2,2,9,12);
