# General English, model-written. A KB's own names are always used; this adds other ways to say them.

# Each noun stands for the others on its line, unless the KB has a kind of that name.
nouns:
  - country, nation
  - city, town, municipality, urban centre
  - village, hamlet
  - province, state, region, administrative division, administrative region
  - river, stream, waterway, watercourse
  - mountain, peak, summit
  - mountain range, range, mountain chain
  - island, isle
  - island group, archipelago, island chain
  - sea, ocean
  - airport, airfield
  - place, location, spot, point, site
  - capital, capital city
  - language, tongue
  - religion, faith
  - ethnic group, ethnicity
  - person, individual
  - actor, actress, performer, cast member, star
  - director, filmmaker
  - artist, musician, band, singer, act
  - writer, author
  - athlete, player, sportsperson
  - monarch, ruler, sovereign, king
  - film, movie, picture
  - tv program, tv show, tv series, show, series, television show
  - book, novel
  - song, track, tune
  - album, record
  - award, prize, honour, award category
  - organization, organisation, international organization, body, institution
  - company, business, firm, corporation
  - university, college, school, educational institution
  - team, club, sports team, side
  - soccer club, football club, football team, soccer team
  - league, sports league, competition
  - party, political party
  - newspaper, paper
  - aircraft, plane, airplane
  - airline, carrier
  - car, automobile, vehicle
  - ship, vessel, boat
  - building, structure
  - power station, power plant
  - protected area, park, nature reserve
  - hospital, clinic
  - product, item, article
  - employee, worker, staff member
  - war, conflict, military conflict
  - disease, illness

# What people call things of a broad kind, where the KB has no such narrower one.
narrower:
  location: [city, city, town, state, county]
  place: [city, city, town]
  organization: [company]

settlements: city|town|village|settlement|municipality|capital|urban centre|hamlet|metropolis

# A pattern of a relation's name, and what can be said when a subject has it to an object.
#   v: subject <verb> object          p: the same, in the past
#   s: subject is <state> object      w: the same, in the past
#   r: object is the <role> of subject      a: object is <adjective> thing of subject
#   ~ swaps subject and object.
relations:
  border|adjoin|neighbou?r|adjacent: >-
    v border, ~v border, v neighbor, v adjoin, v share a border with, v touch, v surround, v border on, v lie next to,
    v have a border with, s next to, s adjacent to, s bordered by, s around, r neighbor, r neighbour, r neighbor,
    a neighboring, a neighbouring, a adjacent, a bordering, a surrounding
  travers|cross|(flow|run|pass)e?s through: >-
    v run through, v flow through, v pass through, v cross, v go through, v traverse, v cut through, v run across
  (flow|drain|empti|empty)e?s? into|mouth$|outflow: >-
    v flow into, v empty into, v drain into, v feed, v end in, v run into, v feed into, v discharge into, ~r tributary
  tributary|inflow: ~v flow into, ~v feed, ~v join, r tributary
  merges? with|connect|linked: v connect to, v merge with, v meet, s connected to, s linked with, ~v connect to
  ^member of|membership|^belongs to: v belong to, s a member of, s part of, s in, ~r member, ~a member, p join
  ^(has )?members?( states)?$: ~v belong to, ~s a member of, ~s part of, r member
  ^(located|situated|lies) (at|on|by)$: s on, s along, s located on, s at, s by, v lie on, v sit on, s on the banks of, s on the shore of
  ^(is )?(located|situated|found|lies) (in|within)\b|^location$: s located in, s situated in, s found in, v lie in, s inside
  ^(located )?on \w+$: s on, s located on, v lie on, v sit on
  ^contains$|^includes$: v contain, v include, ~s in, ~s located in, ~s part of, ~v lie in
  ^(is )?part of$|contained ?by: s part of, v belong to, ~v include, ~v contain
  ^(has )?capital$: r capital, r capital, r capital city, r seat of government
  headq: s headquartered in, s based in, v have its headquarters in, r headquarters, r seat, r head office, ~v host
  depend(ent|ency) of|territory of: v depend on, v belong to, ~r dependency, ~r territory, ~v administer, s a territory of
  ^(official )?languages?( spoken)?$: v speak, v use, ~s spoken in, ~s used in, r language
  spoken in: s spoken in, ~v speak, ~r language
  ^religions?\b: v follow, v practice, ~s practiced in, ~s practised in, r religion, r faith
  ^ethnic(ity| groups?)$: ~v live in, ~s found in, r ethnic group, r ethnicity
  currency$: r currency, r money, v pay with, ~s used in
  birth ?place|place of birth|born in: w born in, w born in, r birthplace, r place of birth, v come from, s from, r hometown
  death ?place|place of death|died in: p die in, p pass away in, r place of death
  burial|buried: w buried in, r resting place
  cause of death$: p die of, p die from, r cause of death
  \b(lived|lives|residence|resides)\b: v live in, p live in, v reside in, ~r resident
  nationality|citizenship: s from, s a citizen of, v come from, r nationality, ~r citizen
  ^origin$|of origin: s from, v come from, v originate in
  profession$|occupation: v work as, r profession, r job, r occupation
  spouse$|married to: s married to, p marry, r spouse, r wife, r husband
  sibling: r sibling, r brother, r sister
  ^(has )?child(ren)?$: r child, ~r parent
  ^(has )?parents?$: r parent, ~r child
  education|alma mater|studied at: p study at, p attend, p go to, p graduate from, ~r graduate, ~r alumnus
  (student|graduate|alumn(us|i))s?$: ~p study at, ~p attend, ~p go to, ~p graduate from, r graduate, r alumnus, r student
  employer|works for|employment: v work for, v work at, ~v employ, r employer, ~r employee
  ^(current )?(teams? ?)+$|plays for: v play for, p play for, ~r player, r team
  ^league$: v play in, v compete in, r league
  ^(ground|stadium|venue)$: v play at, r stadium, r home ground
  director$|directed by: ~p direct, w directed by, r director, w made by
  ^producer$|^produced by: ~p produce, w produced by, r producer
  ^production compan|^studio$: ~p produce, ~p make, w made by, r studio
  author$|writer$|written by: ~p write, w written by, r author, r writer
  composer$|^music( by)?$: ~p compose the music for, ~p score, w scored by, r composer
  founder$|founded by: ~p found, ~p start, w founded by, r founder
  creator$|created by: ~p create, w created by, r creator
  designer$|designed by: ~p design, w designed by, r designer
  manufacturer|builder|maker|made by: ~v make, ~p build, w made by, w built by, r maker, r manufacturer
  publisher|published by: ~p publish, w published by, r publisher
  owner$|owned by: ~v own, s owned by, v belong to, r owner
  operator$|operated by: ~v operate, ~v run, s run by, r operator
  manager$|coach$|managed by: ~v manage, ~v coach, s managed by, r manager, r coach
  leader( name)?$|chair(man|person)?$|president$: ~v lead, ~v head, s led by, r leader, r head
  starring|\bcast\b|^actors?$: ~p star in, ~p act in, ~p appear in, ~w in, p star, v feature, r cast member, r actor
  influenced by: w influenced by, ~p influence, ~p inspire, w inspired by
  ^awards?$|(won|received) (award|prize)$: p win, p receive, w awarded, ~r winner
  ^(prize )?winners?\b: ~p win, ~p receive, r winner, r recipient, w won by
  nominat\w+ (for|award)$: w nominated for, ~r nominee
  ^genre$: r genre, r style
  ^(capital|seat) of: ~r capital
  (film|shoot)\w* locations?$: w filmed in, w shot in

# Where a relation is named for its object alone, what its subject does to it.
agents:
  actor: p star in, p act in, p appear in, p play in, w in, ~p star, ~v feature, ~r cast member
  director: p direct, p make, ~w directed by, ~r director
  producer: p produce, ~w produced by, ~r producer
  writer: p write, ~w written by, ~r writer
  author: p write, ~w written by, ~r author
  composer: p compose, ~w composed by, ~r composer
  distributor: p distribute, ~w distributed by
  founder: p found, ~w founded by, ~r founder

# A pattern of an attribute's name, and its words. `up` and `down` are adjectives, `counts` what it counts, `ways`
# the two directions, and `events` what happened on a date. If it is `bad`, the worst has the most.
attributes:
  ^(total )?population( total| number| count)?$|^inhabitants$:
    up: [populous, populous, populated, heavily populated]
    names: [population, number of people, number of inhabitants, number of residents, population size, headcount]
    counts: [people, people, inhabitants, residents, citizens]
    verb: live in
  density$:
    up: [dense, densely populated, crowded, densely settled]
    down: [sparse, sparsely populated]
    names: [density, population density]
    counts: [people per square km]
  ^(surface |total )?area( total)?$:
    up: [extensive, vast]
    names: [area, surface area, land area, size, surface, extent, territory]
    counts: [land, ground, territory]
    verb: cover
  ^length\b: {up: [long], down: [short], names: [length]}
  ^(runtime|duration)\b|running time: {up: [long], down: [short], names: [runtime, duration, length, running time]}
  ^height\b: {up: [tall, tall, high], down: [short, short, low], names: [height, stature]}
  ^(elevation|altitude)$:
    up: [high, high, high, tall, tall, elevated, lofty]
    down: [low, low, low, low-lying, short]
    names: [elevation, altitude, height, height above sea level]
  ^(max(imum)? )?depth$: {up: [deep], down: [shallow], names: [depth]}
  ^width$: {up: [wide, broad], down: [narrow], names: [width, breadth]}
  ^(weight|mass)\b: {up: [heavy], down: [light], names: [weight, mass], verb: weigh}
  speed$|velocity: {up: [fast, quick], down: [slow], names: [speed, top speed]}
  ^temperature$: {up: [hot, warm], down: [cold, cool], names: [temperature]}
  ^(unit )?(price|cost)$: {up: [expensive, costly, pricey], down: [cheap, affordable], names: [price, cost], verb: cost}
  ^age$: {up: [old], down: [young], names: [age]}
  ^lat(itude)?$: {ways: [north, south], names: [latitude]}
  ^(longitude|long|lng|lon)$: {ways: [east, west], names: [longitude]}
  ^gdp( total| nominal)?$|gross domestic: {up: [rich, wealthy], down: [poor], names: [gdp, economy, gross domestic product, economic output]}
  net worth|wealth|^endowment: {up: [rich, wealthy], down: [poor], names: [wealth, fortune]}
  growth( rate)?$: {up: [fast-growing], down: [slow-growing], names: [growth rate, growth]}
  unemploy: {bad: yes, names: [unemployment, unemployment rate, jobless rate, joblessness]}
  inflation: {bad: yes, names: [inflation, price rises, inflation rate, rate of inflation]}
  infant mortality: {bad: yes, names: [infant mortality rate, child mortality, infant death rate]}
  catchment|watershed|basin: {names: [catchment, basin, drainage basin, watershed, drainage area]}
  discharge: {names: [discharge, flow, flow rate]}
  revenue|turnover: {names: [revenue, turnover, sales]}
  salary|wage: {up: [highly paid], names: [salary, pay, wage], verb: earn}
  ^(seating )?capacity$: {names: [capacity], counts: [seats]}
  ^(staff|employees|number of (staff|employees))$: {names: [workforce], counts: [employees, workers, staff]}
  number of students|enrol: {names: [enrollment, student body], counts: [students]}
  power( output)?$: {up: [powerful, strong], down: [weak], names: [power]}
  rating$|score$: {up: [highly rated], names: [rating, score]}
  visitors|passengers: {up: [busy, visited, popular], down: [quiet]}
  ^percent(age)?$|^share$: {up: [common, widespread], names: [share, percentage, proportion]}

# Other words for a word within an attribute's name.
parts:
  agriculture: [farming, agricultural, agrarian]
  industry: [industrial, manufacturing]
  service: [services, service sector]
  gdp: [economy, gdp share, share of the economy, share of gdp]
  elevation: [altitude, height]
  source: [spring, origin, headwaters]
  estuary: [mouth]
  mouth: [estuary]
  date: [year]
  year: [date]
  total: [overall]
  max: [maximum, highest]
  min: [minimum, lowest]
  highest: [maximum]
  lowest: [minimum]
  length: [size]
  cost: [price]
  count: [number]
  final: [last]
  initial: [first, original]

dates:
  birth|born: {up: [young], down: [old], names: [date of birth, birth date, birthday, birth year], events: [w born]}
  death|died: {names: [date of death, death date], events: [p die, p pass away]}
  independence:
    up: [young, new]
    down: [old]
    names: [independence, independence date, date of independence]
    events: [p become independent, p gain independence, p get its independence, p achieve independence]
  found|establish|formation|creat|inception:
    up: [new, young, recent]
    down: [old, old, early]
    names: [founding date, date of establishment, founding year]
    events: [w founded, w founded, w established, w created, w formed, w set up]
  releas|publi|premiere|first (episode|air):
    up: [new, recent, late]
    down: [old, early]
    names: [release date, release year]
    events: [w released, p come out, p premiere, p air, w made, p debut]
  open|built|complet|construct: {up: [new, recent], down: [old], events: [w built, w opened, p open, w completed]}
  start|beg[aiu]n: {up: [recent, late], down: [early, old], events: [p start, p begin]}
  \bend(ed)?\b|dissol|closed|ceased|final: {events: [p end, p finish, p close]}

# What "largest" is about: the first of these that the things have. For a settlement, population comes first.
sizes:
  - ^(surface |total )?area( total)?$
  - ^(total )?population( total| number| count)?$
  - ^number of (students|employees|staff)$
  - ^(volume|(seating )?capacity)$
  - ^length\b
  - ^(height\b|elevation$)

# The words of the sentence frames that the planners were trained on.
words: >-
  about absolute access according actually add added after again aggregate ahead altogether amongst anyone anyway
  anywhere appear approximate argument around asked associated average avg based beat before behind belong bet
  beyond big bigger biggest billion border bother calculate call called claim coast coastline combined come comprise
  compute connected consider considering consist contain count cover cross crossed cumulative curious currently d
  data database date days different directly during earlier earliest earth end enjoy entire enumerate equal ever
  exactly exceed exceeding excess exist existence extend fall famous far farther farthest feature feet fewer fewest
  find first flow forgetting form found friend further furthest get give globally go going got greater greatest help
  hey hi high higher highest hold home homework host house hundred idea identify if important include individual
  inside interest joint just keep kid kilometers kilometres km know known lag large larger largest last later latest
  lie like linked list listed live lived living located look looking lower lowest m made main major make max maximum
  mean measure measured meters metres miles million min minimum name named names need newest next now number occur
  offer officially ok oldest one ones onwards operate other out outdo outrank overall own part pass percent planet
  planning possess post precisely present principal prior put question quick quiz rank ranked reach really recent
  recently record recorded regarding related remind report reside return right rise roughly run serve served settle
  share shared short show since single sit situated small smaller smallest so sorry span square stand start state
  stay still stretch suffer sum summed surpass take tally tell terms thanks thing things think thousand throughout
  time tiniest tiny today together told top total touch trail trip trivia typical um up upwards use v various versus
  very vs want washed whole wonder wondering world worldwide writing year
