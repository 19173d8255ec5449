CREATE TABLE River_Catchments(catchment_id INTEGER PRIMARY KEY, catchment_name, region_name, drainage_area, properties_at_risk);
INSERT INTO River_Catchments VALUES(1,'Upper Wend','North',640,1800),(2,'Lower Wend','North',1150,9400),(3,'Arle','South',380,650),(4,'Tavy Brook','West',95,120),(5,'Isk','South',820,4300);
CREATE TABLE Gauging_Stations(gauge_id INTEGER PRIMARY KEY, catchment_id REFERENCES River_Catchments, gauge_name, date_installed, normal_level, highest_recorded_level, telemetry_yn);
INSERT INTO Gauging_Stations VALUES(1,1,'Scar Bridge','1974-05-01',0.8,4.2,'Y'),(2,2,'Town Weir','1958-10-13',1.6,6.1,'Y'),(3,2,'Ferry Bridge','1999-03-22',2.1,5.4,'N'),(4,3,'Mill Ford','2011-07-08',0.4,2.3,'Y'),(5,5,'Abbey Lock','1986-09-30',1.2,3.9,'N');
CREATE TABLE Duty_Officers(officer_id INTEGER PRIMARY KEY, first_name, last_name, grade, mobile_number);
INSERT INTO Duty_Officers VALUES(1,'Gwen','Amos','Senior','555-0141'),(2,'Hal','Boyd','Junior','555-0142'),(3,'Ida','Crewe','Senior','555-0143'),(4,'Jed','Dale','Trainee','555-0144');
CREATE TABLE Flood_Warnings(warning_id INTEGER PRIMARY KEY, gauge_id REFERENCES Gauging_Stations, officer_id REFERENCES Duty_Officers, severity_code, date_issued, date_lifted, peak_level, number_evacuated);
INSERT INTO Flood_Warnings VALUES(1,2,1,'Red','2020-02-15','2020-02-22',6.1,1400),(2,1,1,'Amber','2021-12-29','2022-01-03',3.3,40),(3,2,2,'Yellow','2022-11-08','2022-11-10',3.0,0),(4,4,3,'Amber','2023-01-12','2023-01-15',2.0,25),(5,2,1,'Amber','2023-10-20','2023-10-26',4.7,310),(6,3,3,'Red','2020-02-16','2020-03-01',5.4,820);
