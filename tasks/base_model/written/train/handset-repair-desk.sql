CREATE TABLE Customers(customer_id INTEGER PRIMARY KEY, first_name, last_name, town_city, phone_number);
INSERT INTO Customers VALUES(1,'Mira','Osei','Leeds','555-101'),(2,'Tom','Varga','York','555-102'),(3,'Lena','Osei','Leeds','555-103'),(4,'Raj','Bloom','Hull','555-104'),(5,'Ida','Kern','York','555-105');
CREATE TABLE Customer_Devices(device_id INTEGER PRIMARY KEY, customer_id REFERENCES Customers, brand, model_name, purchase_price, warranty_yn);
INSERT INTO Customer_Devices VALUES(1,1,'Nokia','Spark',220,'Y'),(2,1,'Sony','Vista Pro',780,'N'),(3,2,'Nokia','Pebble',140,'N'),(4,3,'Oppo','Nova Pro',510,'Y'),(5,4,'Nokia','Ridge',330,'Y');
CREATE TABLE Technicians(technician_id INTEGER PRIMARY KEY, technician_name, hourly_rate, date_hired);
INSERT INTO Technicians VALUES(1,'Omar Finch',24,'2018-03-01'),(2,'Bea Lund',31,'2016-07-12'),(3,'Kit Rowe',19,'2022-01-10'),(4,'Ana Pike',27,'2020-09-05');
CREATE TABLE Repair_Orders(order_id INTEGER PRIMARY KEY, device_id REFERENCES Customer_Devices, technician_id REFERENCES Technicians, fault_type, date_received, date_returned, parts_cost, total_charged);
INSERT INTO Repair_Orders VALUES(1,1,1,'screen','2022-04-02','2022-04-06',45,90),(2,2,1,'battery','2023-01-15','2023-01-17',25,60),(3,2,2,'screen','2023-05-20','2023-06-01',120,210),(4,3,1,'speaker','2022-12-28','2023-01-04',10,35),(5,4,3,'screen','2023-08-09','2023-08-12',80,150),(6,1,2,'battery','2024-02-01','2024-02-03',20,55);
