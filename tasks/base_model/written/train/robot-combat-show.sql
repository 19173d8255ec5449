CREATE TABLE team(Team_ID INTEGER PRIMARY KEY, Team_Name, Captain, Hometown, Num_of_members, First_Season);
INSERT INTO team VALUES(1,'Scrap Lords','Ed Voss','Leeds',5,1),(2,'Torque Club','Nia Bell','Bristol',3,2),(3,'Garage Gang','Raj Mehta','Leeds',8,1),(4,'Spark Sisters','Amy Roth','Derby',2,4);
CREATE TABLE robot(Robot_ID INTEGER PRIMARY KEY, Name, Weapon, Weight, Top_Speed, Build_Cost, Team_ID REFERENCES team);
INSERT INTO robot VALUES(1,'Mangler','Spinner',110,19,24000,1),(2,'Pancake','Flipper',98,25,9000,2),(3,'Iron Crab','Crusher',109,12,31000,3),(4,'Buzzkill','Spinner',105,22,15000,1),(5,'Toaster','Flipper',87,30,4500,3),(6,'Iron Moth','Spinner',100,16,12000,1);
CREATE TABLE fight(Fight_ID INTEGER PRIMARY KEY, Season, Winner_ID REFERENCES robot, Loser_ID REFERENCES robot, Method, Duration, Damage_Points);
INSERT INTO fight VALUES(1,1,1,3,'Knockout',48,14),(2,2,2,1,'Pit',95,6),(3,2,1,5,'Knockout',22,15),(4,3,3,2,'Decision',180,9),(5,3,4,5,'Knockout',61,12),(6,3,1,2,'Decision',180,11),(7,4,2,5,'Pit',74,4);
