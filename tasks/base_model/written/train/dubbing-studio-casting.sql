CREATE TABLE voice_actor(va_id INTEGER PRIMARY KEY, va_fname, va_lname, va_gender, va_age, voice_type, day_rate, agency);
INSERT INTO voice_actor VALUES(1,'Nils','Baker','M',48,'bass',620,'Echo'),(2,'Nadia','Frost','F',31,'soprano',480,'Vox'),(3,'Oscar','Parker','M',26,'tenor',300,'Echo'),(4,'Ruby','Nash','F',55,'alto',750,'Timbre'),(5,'Sean','Frey','M',39,'tenor',410,'Vox');
CREATE TABLE director(dir_id INTEGER PRIMARY KEY, dir_name, dir_country, awards);
INSERT INTO director VALUES(1,'Lotte Haas','Germany',4),(2,'Remy Blanc','France',0),(3,'Udo Kranz','Germany',7),(4,'Eva Sol','Spain',2);
CREATE TABLE production(prod_id INTEGER PRIMARY KEY, prod_title, prod_year, genre, orig_language, episodes, budget, dir_id REFERENCES director);
INSERT INTO production VALUES(1,'Star Otters',2019,'cartoon','Japanese',52,90000,1),(2,'The Cold Case',2021,'crime','Danish',10,40000,3),(3,'Star Harbour',2022,'drama','Korean',16,55000,1),(4,'The Tiny Knight',2023,'cartoon','Japanese',26,70000,2),(5,'Salt Road',2017,'drama','Turkish',120,150000,1);
CREATE TABLE casting(va_id REFERENCES voice_actor, prod_id REFERENCES production, role, num_lines, fee);
INSERT INTO casting VALUES(1,1,'Captain Whisk',900,8000),(2,1,'Pip',1400,9500),(1,2,'Inspector Lund',650,5200),(4,3,'Grandmother',300,4100),(2,4,'Queen Ada',420,3600),(3,4,'Sir Pip',1100,6000),(1,3,'Narrator',150,1500);
