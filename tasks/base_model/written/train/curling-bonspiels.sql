CREATE TABLE club(Club_ID INTEGER PRIMARY KEY, Name, Province, Year_Founded, Num_of_sheets, Total_Members);
INSERT INTO club VALUES(1,'Granite Bay','Ontario',1921,8,640),(2,'Red River','Manitoba',1898,6,410),(3,'Foothills','Alberta',1965,10,820),(4,'Maple Point','Ontario',1984,4,190),(5,'Icehouse','Quebec',2002,3,120);
CREATE TABLE skip(Skip_ID INTEGER PRIMARY KEY, Name, Age, Wins, Losses, Stolen_Ends, Shot_Percentage, Club_ID REFERENCES club);
INSERT INTO skip VALUES(1,'Nora Keel',34,41,12,58,84.5,1),(2,'Evan Roy',27,22,25,31,77.2,1),(3,'Tess Dunn',45,36,18,49,81.0,2),(4,'Ian Frost',52,15,30,20,72.4,3),(5,'Mia Lund',23,29,14,40,86.1,1),(6,'Carl Webb',38,9,21,12,69.9,4);
CREATE TABLE bonspiel(Bonspiel_ID INTEGER PRIMARY KEY, Title, Year, City, Purse, Winner_Share, Num_of_teams, Winning_Skip_ID REFERENCES skip);
INSERT INTO bonspiel VALUES(1,'Harvest Classic',2018,'Regina',50000,12000,32,1),(2,'Polar Open',2019,'Brandon',24000,8000,16,1),(3,'Silver Stone Cup',2019,'Regina',80000,20000,24,3),(4,'Lakeside Open',2021,'Kenora',15000,5000,12,5),(5,'Prairie Masters',2022,'Brandon',100000,30000,16,3),(6,'Snowflake Cup',2022,'Regina',9000,3000,8,1);
