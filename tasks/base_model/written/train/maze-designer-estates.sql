CREATE TABLE designer(Designer_ID INTEGER PRIMARY KEY, Name, Nationality, Background, Age);
INSERT INTO designer VALUES(1,'Adrian Holt','England','Accountant',71),(2,'Mina Roos','Denmark','Architect',45),(3,'Paolo Ricci','Italy','Architect',58),(4,'Gwen Tate','England','Gardener',39),(5,'Ole Dahl','Denmark','Artist',30);
CREATE TABLE estate(Estate_ID INTEGER PRIMARY KEY, Name, Region, Owner, Area, Annual_Visitors);
INSERT INTO estate VALUES(1,'Longmere House','Wiltshire','Heritage Trust',900,450000),(2,'Villa Serena','Veneto','Conti Family',120,80000),(3,'Egeholm Castle','Funen','Heritage Trust',340,210000),(4,'Oak Farm','Wiltshire','Parish Council',45,12000);
CREATE TABLE maze(Maze_ID INTEGER PRIMARY KEY, Name, Material, Opened, Path_Length, Num_of_dead_ends, Designer_ID REFERENCES designer, Estate_ID REFERENCES estate);
INSERT INTO maze VALUES(1,'Great Spiral','Yew',1988,2700,42,1,1),(2,'Hall of Echoes','Mirror',2004,150,12,1,1),(3,'Minotaur','Bamboo',2015,3000,55,3,2),(4,'Troll Path','Beech',2015,1100,20,2,3),(5,'Little Spiral','Yew',2020,400,6,4,1),(6,'Rose Knot','Yew',1999,850,18,1,3);
