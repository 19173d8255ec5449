CREATE TABLE manufacturer(Manufacturer_ID INTEGER PRIMARY KEY, Manufacturer, Country, Year_Founded, Revenue);
INSERT INTO manufacturer VALUES(1,'Seilwerk','Austria',1893,880),(2,'Funitec','Italy',1947,430),(3,'Altacord','France',1936,510),(4,'Ropeline','Austria',2002,40);
CREATE TABLE cableway(Cableway_ID INTEGER PRIMARY KEY, Name, Region, Type, Length, Top_Elevation, Speed, Num_of_Cabins, Fare, Opened, Manufacturer_ID REFERENCES manufacturer);
INSERT INTO cableway VALUES(1,'Sky Arrow','Tyrol','Gondola',3200,2650,6,84,38,2004,1),(2,'Condor Line','Andes','Gondola',4700,4050,5,140,3,2016,1),(3,'Old Needle','Savoy','Tramway',2800,3780,12,2,65,1955,3),(4,'Glacier Arrow','Tyrol','Tramway',1900,3100,10,2,44,1978,2),(5,'Lake Hop','Savoy','Funitel',950,1400,7,24,15,1999,3),(6,'Pine Ride','Tyrol','Gondola',1500,1750,4,36,22,2020,1);
CREATE TABLE season(Season_ID INTEGER PRIMARY KEY, Cableway_ID REFERENCES cableway, Year, Total_Passengers, Operating_Days, Breakdowns);
INSERT INTO season VALUES(1,1,2018,410000,290,2),(2,1,2019,450000,301,0),(3,2,2019,2600000,358,7),(4,3,2018,520000,320,4),(5,3,2019,490000,310,5),(6,4,2018,180000,210,1);
