CREATE TABLE customer(cust_id INTEGER PRIMARY KEY, first_name, last_name, city, postcode, birth_date, grade, balance);
INSERT INTO customer VALUES(1,'Irene','Walsh','Cork','T12','1961-03-14',300,0),(2,'Noel','Byrne','Sligo','F91','1988-07-02',100,85),(3,'Ida','Brady','Cork','T23','2004-11-19',200,140),(4,'Colm','Walton','Ennis','V95','1975-01-28',200,20),(5,'Rosa','Nolan','Sligo','F92','1993-09-06',100,0);
CREATE TABLE optician(opt_id INTEGER PRIMARY KEY, opt_name, branch, commission, salary);
INSERT INTO optician VALUES(1,'Dara Quinn','Harbour',0.12,3900),(2,'Meg Tully','Market',0.15,4400),(3,'Rory Shaw','Harbour',0.1,3100),(4,'Ann Devlin','Station',0.13,3600);
CREATE TABLE frame(frame_id INTEGER PRIMARY KEY, model, brand, material, shape, price, qty_on_hand);
INSERT INTO frame VALUES(1,'Aero Lite','Vista','titanium','round',220,8),(2,'Scholar','Lumen','acetate','square',95,25),(3,'Aero Max','Vista','steel','oval',160,0),(4,'Retro','Okko','acetate','round',70,14),(5,'Feather Lite','Lumen','titanium','square',280,3);
CREATE TABLE orders(ord_no INTEGER PRIMARY KEY, cust_id REFERENCES customer, opt_id REFERENCES optician, frame_id REFERENCES frame, ord_date, pickup_date, lens_type, amount, discount);
INSERT INTO orders VALUES(1,1,1,1,'2023-02-10','2023-02-24','bifocal',480,20),(2,2,2,2,'2023-12-22','2024-01-08','single',170,0),(3,1,2,4,'2024-03-05','2024-03-15','tinted',210,10),(4,3,1,2,'2022-08-16','2022-08-30','single',150,15),(5,4,3,3,'2023-06-01','2023-06-20','bifocal',390,0),(6,1,1,2,'2022-04-12','2022-04-22','single',165,5);
