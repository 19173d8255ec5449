CREATE TABLE voice_actor(Actor_ID INTEGER PRIMARY KEY, Name, Gender, Native_Language, Voice_Type, Hourly_Rate);
INSERT INTO voice_actor VALUES(1,'Berta Klein','F','German','Alto',140),(2,'Diego Paz','M','Spanish','Baritone',95),(3,'Uwe Brandt','M','German','Bass',180),(4,'Lola Vega','F','Spanish','Soprano',70),(5,'Gino Riva','M','Italian','Baritone',110);
CREATE TABLE series(Series_ID INTEGER PRIMARY KEY, Title, Network, Original_Language, Total_Episodes, Rating);
INSERT INTO series VALUES(1,'Moon Patrol','KidsOne','Japanese',78,8.1),(2,'Harbour Law','Prime Six','English',120,7.4),(3,'Moon Bakery','KidsOne','English',26,6.6),(4,'Casa Rota','Tele Sur','Spanish',210,5.9);
CREATE TABLE role(Role_ID INTEGER PRIMARY KEY, Actor_ID REFERENCES voice_actor, Series_ID REFERENCES series, Character, Episodes_Voiced, Is_Lead);
INSERT INTO role VALUES(1,1,1,'Captain Rei',78,'Yes'),(2,1,2,'Judge Moss',34,'No'),(3,2,2,'Sam Dock',118,'Yes'),(4,3,1,'Lord Null',40,'No'),(5,4,3,'Crumb',26,'Yes'),(6,2,1,'Robo',12,'No'),(7,1,3,'Granny Oat',9,'No');
