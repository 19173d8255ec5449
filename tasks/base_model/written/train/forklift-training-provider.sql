CREATE TABLE Employer_Organisations(employer_id INTEGER PRIMARY KEY, employer_name, industry_sector, number_of_sites);
INSERT INTO Employer_Organisations VALUES(1,'Boxline','logistics',14),(2,'Ferrum Works','steel',3),(3,'Coldstore','logistics',6),(4,'Timberly','wood',2);
CREATE TABLE Trainees(trainee_id INTEGER PRIMARY KEY, employer_id REFERENCES Employer_Organisations, first_name, middle_name, last_name, age, latest_login);
INSERT INTO Trainees VALUES(1,1,'Adam','Lee','Novak',24,'2024-05-02'),(2,1,'Bess','Ann','Lee',37,'2023-12-11'),(3,2,'Cem','Ali','Yurt',45,'2024-06-20'),(4,3,'Dora','May','Flint',29,'2024-01-30'),(5,1,'Emil','Jan','Stroud',19,'2023-07-08');
CREATE TABLE Training_Courses(course_id INTEGER PRIMARY KEY, course_title, course_level, course_fee, max_class_size, instructor_name);
INSERT INTO Training_Courses VALUES(1,'Counterbalance Basics','novice',650,4,'Ron Gage'),(2,'Reach Truck','advanced',800,3,'Ron Gage'),(3,'Pallet Safety','novice',150,12,'Lia Moss'),(4,'Yard Safety','refresher',220,10,'Kai Dorn');
CREATE TABLE Course_Enrolments(enrolment_id INTEGER PRIMARY KEY, trainee_id REFERENCES Trainees, course_id REFERENCES Training_Courses, date_of_enrolment, date_of_completion, theory_score, practical_score, test_result);
INSERT INTO Course_Enrolments VALUES(1,1,1,'2023-02-01','2023-02-20',82,74,'Pass'),(2,1,2,'2023-12-05','2024-01-15',68,52,'Fail'),(3,2,1,'2023-06-12','2023-06-30',91,88,'Pass'),(4,3,3,'2024-03-04','2024-03-05',55,60,'Fail'),(5,4,1,'2024-01-08','2024-01-26',77,93,'Pass'),(6,1,3,'2024-04-09','2024-04-10',95,90,'Pass');
