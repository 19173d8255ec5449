CREATE TABLE bottler(Bottler_ID INTEGER PRIMARY KEY, Name, Country, Founded, Annual_Output, Export_Share);
INSERT INTO bottler VALUES(1,'Alpenquell','Austria',1908,420,18),(2,'Sources Unies','France',1859,1900,46),(3,'Monte Chiaro','Italy',1952,880,31),(4,'Eau Vive','France',2012,15,2);
CREATE TABLE water(Water_ID INTEGER PRIMARY KEY, Label, Style, Sodium, Calcium, Magnesium, Source_Altitude, Taste_Score, Bottler_ID REFERENCES bottler);
INSERT INTO water VALUES(1,'Glacia','Still',3,40,8,1850,88,1),(2,'Royal Fizz','Sparkling',1150,105,11,260,71,2),(3,'Pura Light','Still',1,9,2,1400,92,3),(4,'Ferrata','Sparkling',50,390,24,120,79,3),(5,'Vitalis','Still',14,550,119,380,64,2),(6,'Lemon Fizz','Flavoured',22,80,26,610,75,2);
CREATE TABLE bottle(Bottle_ID INTEGER PRIMARY KEY, Water_ID REFERENCES water, Material, Volume, Price, Units_Sold);
INSERT INTO bottle VALUES(1,1,'Glass',750,2.4,900000),(2,1,'Plastic',1500,0.9,5200000),(3,2,'Glass',330,1.6,2100000),(4,3,'Plastic',500,0.5,8800000),(5,4,'Can',250,1.1,640000),(6,5,'Plastic',1000,1.2,3000000),(7,1,'Can',330,1.3,150000);
