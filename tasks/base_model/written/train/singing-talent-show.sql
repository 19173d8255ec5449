CREATE TABLE coach(Coach_ID INTEGER PRIMARY KEY, Name, Genre, Seasons_Won, Albums_Sold_million);
INSERT INTO coach VALUES(1,'Dolly Vance','Country',3,22.5),(2,'Marco Reed','Rock',1,40),(3,'Lila Shaw','Pop',0,12),(4,'Otis Kane','Pop',2,8.5);
CREATE TABLE contestant(Contestant_ID INTEGER PRIMARY KEY, Name, Sex, Age, Hometown, Final_Place, Coach_ID REFERENCES coach);
INSERT INTO contestant VALUES(1,'Amy Cole','F',19,'Austin',1,1),(2,'Ray Ortiz','M',31,'Denver',4,1),(3,'Zoe Park','F',24,'Austin',2,2),(4,'Leo Banks','M',42,'Tampa',6,3),(5,'Ivy Chen','F',17,'Denver',3,1),(6,'Sam Hale','M',27,'Austin',9,2);
CREATE TABLE performance(Performance_ID INTEGER PRIMARY KEY, Contestant_ID REFERENCES contestant, Week, Song, Jury_Score, Votes, Vote_Share, Result);
INSERT INTO performance VALUES(1,1,1,'Open Road',34,120000,28.5,'Safe'),(2,2,1,'Blue Night',27,64000,15.2,'Safe'),(3,4,1,'Paper Love',21,30000,7.1,'Eliminated'),(4,1,2,'Night Train',38,185000,39.0,'Safe'),(5,2,2,'Open Road',25,51000,10.8,'Eliminated'),(6,3,2,'Wild Love',36,140000,29.5,'Safe'),(7,5,3,'Blue Night',30,98000,22.0,'Saved');
