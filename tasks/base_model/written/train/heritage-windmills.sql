CREATE TABLE trust(Trust_ID INTEGER PRIMARY KEY, Name, Chairman, Treasurer, Num_of_members, Membership_Fee);
INSERT INTO trust VALUES(1,'Fenland Mills Society','Abe Cole','Bess Dyer',840,25),(2,'Sails and Stones','Bess Dyer','Cal Eyre',310,40),(3,'Downs Heritage','Di Ford','Eric Gow',2600,55),(4,'Old Grist Friends','Fred Hale','Gia Ince',95,10);
CREATE TABLE windmill(Windmill_ID INTEGER PRIMARY KEY, Name, County, Type, Built, Restored, Height, Num_of_sails, Working, Trust_ID REFERENCES trust);
INSERT INTO windmill VALUES(1,'Black Mill','Norfolk','Tower',1816,1984,24,4,'Yes',1),(2,'Jill Mill','Sussex','Post',1765,1978,12,4,'Yes',3),(3,'Eight Winds','Lincolnshire','Tower',1830,2004,27,8,'Yes',1),(4,'White Smock','Kent','Smock',1869,1996,17,4,'No',2),(5,'Marsh Pump','Norfolk','Tower',1912,2018,14,6,'No',1),(6,'Beacon Hill','Sussex','Smock',1802,2011,15,5,'No',3);
CREATE TABLE season(Windmill_ID REFERENCES windmill, Year, Total_Visitors, Ticket_Price, Donations, Num_of_volunteers);
INSERT INTO season VALUES(1,2022,8200,6,4100,18),(1,2023,9100,7,5300,21),(2,2022,4600,4,2900,12),(3,2023,15400,9,8800,35),(4,2022,1300,3,700,5),(2,2023,5200,5,2400,14);
