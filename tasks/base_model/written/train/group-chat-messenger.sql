CREATE TABLE Account(AccNo INTEGER PRIMARY KEY, Nickname, Country, Age, Verified, Follower_count, SignupDate);
INSERT INTO Account VALUES(1,'pixelfox','Brazil',22,1,5400,'2019-06-01'),(2,'mango77','India',31,0,320,'2020-02-14'),(3,'quietowl','Brazil',45,0,88,'2021-09-09'),(4,'redfox','Poland',19,1,12000,'2022-12-25'),(5,'tofu','India',27,0,15,'2024-03-03');
CREATE TABLE Message(MsgNo INTEGER PRIMARY KEY, Sender REFERENCES Account, Receiver REFERENCES Account, SentDate, Kind, Size, Seen);
INSERT INTO Message VALUES(1,1,2,'2023-05-01','text',2,'Y'),(2,1,3,'2023-07-19','photo',850,'Y'),(3,2,1,'2023-11-30','text',1,'N'),(4,4,2,'2024-01-05','video',9200,'Y'),(5,1,2,'2024-02-11','voice',300,'N'),(6,2,3,'2024-04-22','text',3,'Y');
CREATE TABLE Channel(ChanNo INTEGER PRIMARY KEY, ChanName, Topic, Max_members, Created_year);
INSERT INTO Channel VALUES(1,'Goal Talk','sport',500,2020),(2,'Bread Club','cooking',80,2021),(3,'Bike Talk','sport',200,2023),(4,'Lo-fi Corner','music',1000,2022);
CREATE TABLE Member_Of(AccNo REFERENCES Account, ChanNo REFERENCES Channel, Role, Num_posts);
INSERT INTO Member_Of VALUES(1,1,'admin',240),(2,1,'reader',4),(1,2,'writer',35),(3,2,'admin',110),(4,1,'writer',76),(4,3,'admin',19);
