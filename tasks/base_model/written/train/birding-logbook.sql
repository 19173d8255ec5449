CREATE TABLE Obs(ObsID INTEGER PRIMARY KEY, ObsName, Level, Home_county, Life_total);
INSERT INTO Obs VALUES(1,'Ada Crake','expert','Norfolk',412),(2,'Ben Rail','novice','Kent',58),(3,'Cy Martin','expert','Kent',365),(4,'Di Swift','improver','Devon',140),(5,'Ed Teal','novice','Norfolk',22);
CREATE TABLE Species(SpID INTEGER PRIMARY KEY, Common_name, Sci_name, Grp, Wingspan, Migratory);
INSERT INTO Species VALUES(1,'avocet','Recurvirostra avosetta','wader',78,'Y'),(2,'barn owl','Tyto alba','owl',89,'N'),(3,'curlew','Numenius arquata','wader',90,'Y'),(4,'osprey','Pandion haliaetus','raptor',160,'Y'),(5,'little owl','Athene noctua','owl',56,'N');
CREATE TABLE Site(SiteID INTEGER PRIMARY KEY, SiteName, County, Habitat, Num_hides);
INSERT INTO Site VALUES(1,'Salt Pans','Norfolk','marsh',5),(2,'Long Wood','Kent','forest',1),(3,'Grey Mere','Norfolk','lake',3),(4,'Mud Creek','Essex','marsh',0);
CREATE TABLE Saw(ObsID REFERENCES Obs, SpID REFERENCES Species, SiteID REFERENCES Site, Seen_on, Bird_count);
INSERT INTO Saw VALUES(1,1,1,'2023-04-15',40),(1,4,3,'2023-08-30',1),(2,2,2,'2022-11-02',2),(3,1,1,'2024-05-01',26),(3,3,1,'2023-01-21',75),(1,2,1,'2024-02-10',1),(4,1,3,'2022-06-06',8);
