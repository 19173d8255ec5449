CREATE TABLE short_film(Film_ID INTEGER PRIMARY KEY, Title, Director, Country, Runtime, Budget, Audience_Score, Critic_Score);
INSERT INTO short_film VALUES(1,'The Red Kite','Ana Ruiz','Chile',14,22000,88,91),(2,'Laundry Day','Tom Eke','Norway',9,6000,74,62),(3,'Night Bus','Ana Ruiz','Chile',22,41000,81,85),(4,'Small Hours','Lea Roth','Austria',27,58000,67,89),(5,'The Well','Omar Said','Egypt',11,9500,92,78),(6,'Thaw','Siv Aas','Norway',18,30000,59,55);
CREATE TABLE ceremony(Ceremony_ID INTEGER PRIMARY KEY, Year, Venue, Host, Num_of_submissions, Attendance);
INSERT INTO ceremony VALUES(1,2019,'Rialto Hall','Gina Marsh',840,1200),(2,2020,'Dock Theatre','Paul Ives',610,350),(3,2021,'Rialto Hall','Gina Marsh',990,1400),(4,2022,'Opera House','Ravi Nair',1320,2100);
CREATE TABLE nomination(Nomination_ID INTEGER PRIMARY KEY, Film_ID REFERENCES short_film, Ceremony_ID REFERENCES ceremony, Category, Result, Jury_Votes);
INSERT INTO nomination VALUES(1,1,1,'Best Drama','Won',9),(2,1,1,'Best Editing','Lost',3),(3,2,1,'Best Editing','Won',6),(4,3,3,'Best Drama','Won',8),(5,4,3,'Best Drama','Lost',4),(6,5,2,'Best Sound','Lost',2),(7,4,3,'Best Sound','Won',7);
