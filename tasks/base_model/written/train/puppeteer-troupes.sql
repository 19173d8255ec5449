CREATE TABLE troupe(Troupe_ID INTEGER PRIMARY KEY, Troupe, Headquarters, Founded, Shows_per_year);
INSERT INTO troupe VALUES(1,'Wooden Moon','Prague',1948,210),(2,'Little Lantern','Palermo',1975,90),(3,'String Theory','Prague',2002,140),(4,'Night Owl','Ghent',2015,45);
CREATE TABLE puppeteer(Puppeteer_ID INTEGER PRIMARY KEY, Name, Gender, Age, Years_Active, Troupe_ID REFERENCES troupe);
INSERT INTO puppeteer VALUES(1,'Jana Vesel','F',58,35,1),(2,'Milo Kral','M',34,10,1),(3,'Rosa Greco','F',46,22,2),(4,'Emil Dusek','M',67,41,3),(5,'Tess Maes','F',27,4,1);
CREATE TABLE puppet(Puppet_ID INTEGER PRIMARY KEY, Name, Type, Material, Height_cm, Year_Made, Puppeteer_ID REFERENCES puppeteer);
INSERT INTO puppet VALUES(1,'Old King','Marionette','Wood',90,1992,1),(2,'Fox','Glove','Felt',35,2010,1),(3,'Orlando','Marionette','Wood',120,2005,3),(4,'Moth','Shadow','Leather',40,2018,2),(5,'Young King','Rod','Wood',75,1984,4),(6,'Witch','Marionette','Paper',60,2018,1);
