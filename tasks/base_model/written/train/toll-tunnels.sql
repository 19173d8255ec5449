CREATE TABLE contractor(Contractor_ID INTEGER PRIMARY KEY, Contractor, Nationality, Established, Assets_million);
INSERT INTO contractor VALUES(1,'Rockline','Austria',1952,840),(2,'Borewell','Norway',1978,310),(3,'Galleria','Italy',1931,1250),(4,'Deepway','Norway',2001,95),(5,'Molex Works','Italy',1989,420);
CREATE TABLE tunnel(Tunnel_ID INTEGER PRIMARY KEY, Name, Region, Length_km, Lanes, Max_Height, Opened, Car_Toll, Truck_Toll, Contractor_ID REFERENCES contractor);
INSERT INTO tunnel VALUES(1,'Eagle Pass','Highlands',12.4,2,4.2,1984,9,32,1),(2,'Harbour Link','Coast',3.1,6,4.8,2009,4,15,2),(3,'Wolf Pass','Highlands',8.7,4,4.5,1997,7,28,1),(4,'Salt Hill','Midlands',1.9,2,3.9,1968,2,8,3),(5,'Fjord Gate','Coast',6.5,4,4.6,2018,11,40,2),(6,'Raven Rock','Highlands',5.2,2,4.0,2003,5,19,2);
CREATE TABLE traffic(Tunnel_ID REFERENCES tunnel, Year, Total_Vehicles, Truck_Share_percent, Accidents);
INSERT INTO traffic VALUES(1,2021,820000,22,6),(1,2022,870000,24,3),(2,2021,4100000,9,18),(2,2022,4300000,8,14),(3,2022,1200000,17,0),(4,2020,350000,5,2);
