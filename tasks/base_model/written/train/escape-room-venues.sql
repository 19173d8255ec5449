CREATE TABLE venue(Venue_ID INTEGER PRIMARY KEY, Name, District, Opened_Year, Num_of_staff, Avg_rating);
INSERT INTO venue VALUES(1,'Lockdown House','Old Town',2015,12,4.5),(2,'Riddle Works','Harbour',2018,7,4.8),(3,'Key Masters','Old Town',2021,4,4.1),(4,'Exit Nine','Uptown',2023,3,3.9);
CREATE TABLE room(Room_ID INTEGER PRIMARY KEY, Name, Theme, Difficulty, Min_players, Max_players, Price, Success_rate, Venue_ID REFERENCES venue);
INSERT INTO room VALUES(1,'The Crypt','horror',5,2,6,110,18,1),(2,'Bank Job','heist',3,3,8,130,45,1),(3,'Moon Base','space',4,2,5,95,30,2),(4,'The Asylum','horror',4,4,10,160,25,2),(5,'Candy Lab','fantasy',1,2,4,60,85,3),(6,'Dark Attic','horror',2,2,4,75,60,1);
CREATE TABLE attempt(Attempt_ID INTEGER PRIMARY KEY, Room_ID REFERENCES room, Team, Date, Hints_Used, Score, Result);
INSERT INTO attempt VALUES(1,1,'Night Owls','2023-10-31',4,520,'failed'),(2,2,'Night Owls','2023-12-02',1,880,'escaped'),(3,1,'Brainiacs','2024-01-13',2,910,'escaped'),(4,3,'Lost Socks','2024-02-24',5,400,'failed'),(5,1,'Lost Socks','2024-03-09',6,310,'failed'),(6,5,'Night Owls','2024-03-16',0,990,'escaped');
