CREATE TABLE setter(Setter_ID INTEGER PRIMARY KEY, Name, Pseudonym, Former_Occupation, Debut_Year);
INSERT INTO setter VALUES(1,'Joan Pell','Magpie','Teacher',1982),(2,'Ravi Menon','Sphinx','Engineer',2005),(3,'Colm Daly','Puck','Teacher',2014),(4,'Una Birch','Hecate','Lawyer',1997),(5,'Ted Lomax','Otter','Vicar',2022);
CREATE TABLE newspaper(Newspaper_ID INTEGER PRIMARY KEY, Newspaper, City, Circulation, Puzzle_Editor);
INSERT INTO newspaper VALUES(1,'Daily Beacon','London',410000,'Una Birch'),(2,'Evening Post','Leeds',85000,'Sam Orr'),(3,'Sunday Ledger','London',620000,'Kit Vane'),(4,'Morning Echo','Dublin',120000,'Sam Orr');
CREATE TABLE puzzle(Puzzle_ID INTEGER PRIMARY KEY, Setter_ID REFERENCES setter, Newspaper_ID REFERENCES newspaper, Date_Published, Style, Num_of_clues, Avg_Solving_Time, Fee);
INSERT INTO puzzle VALUES(1,1,1,'2020-04-01','Cryptic',30,42,200),(2,1,3,'2021-12-26','Jumbo',62,110,450),(3,2,1,'2021-03-15','Cryptic',28,55,180),(4,3,2,'2022-07-08','Quick',24,9,60),(5,4,3,'2022-01-09','Cryptic',32,70,300),(6,1,1,'2023-05-20','Quick',26,12,90);
