CREATE TABLE Model(ModNo INTEGER PRIMARY KEY, ModName, Style, List_price, Launch_yr);
INSERT INTO Model VALUES(1,'Sprint','road',1400,2019),(2,'Ridge','mountain',1900,2021),(3,'Metro','city',650,2017),(4,'Aero','road',3200,2023),(5,'Hauler','cargo',2600,2024);
CREATE TABLE Vendor(VNo INTEGER PRIMARY KEY, VName, Ctry, Lead_days, Certified);
INSERT INTO Vendor VALUES(1,'Kaito','Japan',45,'Y'),(2,'Ferro','Italy',14,'Y'),(3,'Taipan','Taiwan',60,'N'),(4,'Lombi','Italy',21,'N');
CREATE TABLE Comp(CompNo INTEGER PRIMARY KEY, CompName, Matl, Unit_cost, QOH, Main_vendor REFERENCES Vendor, Backup_vendor REFERENCES Vendor);
INSERT INTO Comp VALUES(1,'fork','carbon',180,25,3,2),(2,'chain','steel',15,400,1,3),(3,'rim','alloy',42,150,2,3),(4,'saddle','leather',55,60,2,4),(5,'derailleur','alloy',95,8,1,3),(6,'kickstand','steel',6,220,1,4);
CREATE TABLE Uses(ModNo REFERENCES Model, CompNo REFERENCES Comp, Qty_reqd);
INSERT INTO Uses VALUES(1,2,1),(1,3,2),(1,1,1),(2,2,1),(2,5,2),(3,4,1),(3,2,1),(4,1,1);
