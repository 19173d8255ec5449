CREATE TABLE Account(uid INTEGER PRIMARY KEY, uname, country, age, verified, last_login);
INSERT INTO Account VALUES(1,'pixelfox','Chile',24,1,'2024-03-02'),(2,'moonjar','Kenya',31,0,'2023-11-20'),(3,'tidepool','Chile',19,0,'2024-02-14'),(4,'oakleaf','Norway',45,1,'2022-07-07'),(5,'redkite','Kenya',27,0,'2024-01-05');
CREATE TABLE Follows(follower_id REFERENCES Account, followed_id REFERENCES Account, since);
INSERT INTO Follows VALUES(2,1,'2021-01-04'),(3,1,'2022-05-09'),(4,1,'2022-06-01'),(1,2,'2021-02-02'),(3,2,'2023-08-15'),(3,4,'2023-09-01');
CREATE TABLE Photo(pid INTEGER PRIMARY KEY, caption, owner_id REFERENCES Account, topic, posted_on, view_count, like_count);
INSERT INTO Photo VALUES(1,'Desert sunset',1,'nature','2023-04-01',900,120),(2,'Street tacos',1,'food','2023-06-11',450,80),(3,'Lake sunset',2,'nature','2022-09-30',1500,95),(4,'Old tram',4,'urban','2022-02-17',200,12),(5,'Puffins',1,'nature','2024-01-22',700,210);
CREATE TABLE Comment(cid INTEGER PRIMARY KEY, pid REFERENCES Photo, writer_id REFERENCES Account, body, flagged);
INSERT INTO Comment VALUES(1,1,2,'lovely light',0),(2,1,3,'fake sky',1),(3,3,3,'lovely water',0),(4,2,4,'hungry now',0),(5,1,4,'great shot',0),(6,2,3,'too greasy',1);
