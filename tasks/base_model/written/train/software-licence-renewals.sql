CREATE TABLE Software_Vendors(vendor_id INTEGER PRIMARY KEY, vendor_name, vendor_country, account_manager, preferred_yn);
INSERT INTO Software_Vendors VALUES(1,'Quillsoft','Ireland','Niamh Roe',1),(2,'DataForge','Estonia','Mart Kask',0),(3,'Pixelry','Ireland','Sean Daly',1),(4,'SafeKey','Norway','Liv Aas',0);
CREATE TABLE Software_Products(product_id INTEGER PRIMARY KEY, vendor_id REFERENCES Software_Vendors, product_name, product_category, latest_version, price_per_seat);
INSERT INTO Software_Products VALUES(1,1,'Quill Docs','office','v12',90),(2,1,'Quill Mail','office','v8',45),(3,2,'Forge BI','analytics','v3',420),(4,3,'Pixel Draw','design','v21',310),(5,1,'Chartly','analytics','v5',150);
CREATE TABLE Business_Units(unit_id INTEGER PRIMARY KEY, unit_name, office_location, head_count);
INSERT INTO Business_Units VALUES(1,'Marketing','Dublin',40),(2,'Research','Tartu',25),(3,'Payroll','Dublin',9),(4,'Facilities','Galway',14);
CREATE TABLE Product_Licences(licence_id INTEGER PRIMARY KEY, product_id REFERENCES Software_Products, unit_id REFERENCES Business_Units, licence_type, seats_purchased, seats_used, date_purchased, date_of_renewal, total_cost);
INSERT INTO Product_Licences VALUES(1,1,1,'annual',40,38,'2023-01-10','2024-01-10',3600),(2,4,1,'annual',10,4,'2023-06-01','2024-06-01',3100),(3,3,2,'monthly',15,15,'2024-03-15','2024-04-15',6300),(4,1,2,'annual',30,22,'2024-02-01','2025-02-01',2700),(5,2,3,'trial',5,2,'2024-05-20','2024-06-20',0),(6,1,1,'monthly',8,7,'2024-07-01','2024-08-01',720);
