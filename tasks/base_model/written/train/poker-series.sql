CREATE TABLE player(Player_ID INTEGER PRIMARY KEY, Name, Residence, Bracelets, Final_Tables, Career_Earnings, Is_Professional);
INSERT INTO player VALUES(1,'Hank Doyle','Reno',4,21,8200000,1),(2,'Mei Tan','Macau',2,13,5100000,1),(3,'Olaf Rinde','Oslo',0,3,420000,0),(4,'Carla Diaz','Reno',1,9,2300000,1),(5,'Ty Booker','Dallas',0,1,65000,0);
CREATE TABLE event(Event_ID INTEGER PRIMARY KEY, Event_Name, Variant, Casino, Date, Buy_In, Entrants, Prize_Pool);
INSERT INTO event VALUES(1,'Main Event','Holdem','Mirador','2022-07-05',10000,6400,60000000),(2,'High Roller','Holdem','Golden Palm','2022-06-12',50000,110,5200000),(3,'Omaha Open','Omaha','Mirador','2023-06-20',1500,980,1300000),(4,'Stud Classic','Stud','Silver Spur','2023-05-30',3000,240,680000),(5,'Turbo Open','Holdem','Mirador','2023-07-01',500,3100,1400000);
CREATE TABLE cash(Player_ID REFERENCES player, Event_ID REFERENCES event, Place, Payout, Knockouts);
INSERT INTO cash VALUES(1,1,7,1200000,19),(2,2,1,1500000,11),(1,2,3,610000,6),(3,1,48,150000,8),(4,3,1,270000,14),(1,4,2,105000,5),(2,3,12,16000,7);
