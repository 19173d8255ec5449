CREATE TABLE performer(p_no INTEGER PRIMARY KEY, first_name, last_name, stage_name, gender, birth_year, country, weekly_pay, weight);
INSERT INTO performer VALUES(1,'Yuri','Petrov','Great Yuri','M',1984,'Latvia',1400,82),(2,'Mei','Lan','Silk Moth','F',1999,'China',1250,48),(3,'Paco','Vidal','Bobo','M',1970,'Mexico',900,90),(4,'Marla','Petrova','Great Marla','F',1992,'Latvia',1600,56),(5,'Wen','Bao','Spinner','M',2003,'China',700,63);
CREATE TABLE act(act_no INTEGER PRIMARY KEY, title, category, running_time, risk_level);
INSERT INTO act VALUES(1,'Flying Stars','aerial',12,9),(2,'Pie Fight','comedy',8,1),(3,'Fire Wheel','juggling',6,7),(4,'Flying Ribbons','aerial',9,6),(5,'Tiny Car','comedy',5,2);
CREATE TABLE performs_in(p_no REFERENCES performer, act_no REFERENCES act, part, rehearsals);
INSERT INTO performs_in VALUES(1,1,'lead',40),(4,1,'lead',45),(2,4,'lead',30),(3,2,'lead',6),(1,3,'support',12),(2,1,'support',25),(1,2,'support',3);
CREATE TABLE booking(book_no INTEGER PRIMARY KEY, act_no REFERENCES act, town, show_date, tickets_sold, takings);
INSERT INTO booking VALUES(1,1,'Leeds','2023-04-08',900,18000),(2,2,'Leeds','2023-04-09',650,9000),(3,1,'Derby','2023-06-17',720,15000),(4,3,'Hull','2022-09-24',400,5200),(5,1,'Hull','2024-05-04',1100,24000),(6,4,'Leeds','2024-03-30',560,9800);
