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
  location: [city, town, state, county]
  place: [city, town]
  organization: [company]

settlements: city|town|village|settlement|municipality|capital|urban centre|hamlet|metropolis

# A pattern of a relation's name, and other ways to say it.
relations:
  border|adjoin|neighbou?r|adjacent: >-
    border, neighbor, adjoin, share a border with, touch, surround, border on, lie next to,
    have a border with, next to, adjacent to, bordered by, around, neighbor, neighbour, neighbor,
    neighboring, neighbouring, adjacent, bordering, surrounding
  travers|cross|(flow|run|pass)e?s through: >-
    run through, flow through, pass through, cross, go through, traverse, cut through, run across
  (flow|drain|empti|empty)e?s? into|mouth$|outflow: >-
    flow into, empty into, drain into, feed, end in, run into, feed into, discharge into, tributary
  tributary|inflow: flow into, feed, join, tributary
  merges? with|connect|linked: connect to, merge with, meet, connected to, linked with
  ^member of|membership|^belongs to: belong to, a member of, part of, in, member, join
  ^(has )?members?( states)?$: belong to, a member of, part of, member
  ^(located|situated|lies) (at|on|by)$: on, along, located on, at, by, lie on, sit on, on the banks of, on the shore of
  ^(is )?(located|situated|found|lies) (in|within)\b|^location$: located in, situated in, found in, lie in, inside
  ^(located )?on \w+$: on, located on, lie on, sit on
  ^contains$|^includes$: contain, include, in, located in, part of, lie in
  ^(is )?part of$|contained ?by: part of, belong to, include, contain
  ^(has )?capital$: capital, capital city, seat of government
  headq: headquartered in, based in, have its headquarters in, headquarters, seat, head office, host
  depend(ent|ency) of|territory of: depend on, belong to, dependency, territory, administer, a territory of
  ^(official )?languages?( spoken)?$: speak, use, spoken in, used in, language
  spoken in: spoken in, speak, language
  ^religions?\b: follow, practice, practiced in, practised in, religion, faith
  ^ethnic(ity| groups?)$: live in, found in, ethnic group, ethnicity
  currency$: currency, money, pay with, used in
  birth ?place|place of birth|born in: born in, birthplace, place of birth, come from, from, hometown
  death ?place|place of death|died in: die in, pass away in, place of death
  burial|buried: buried in, resting place
  cause of death$: die of, die from, cause of death
  \b(lived|lives|residence|resides)\b: live in, reside in, resident
  nationality|citizenship: from, a citizen of, come from, nationality, citizen
  ^origin$|of origin: from, come from, originate in
  profession$|occupation: work as, profession, job, occupation
  spouse$|married to: married to, marry, spouse, wife, husband
  sibling: sibling, brother, sister
  ^(has )?child(ren)?$: child, parent
  ^(has )?parents?$: parent, child
  education|alma mater|studied at: study at, attend, go to, graduate from, graduate, alumnus
  (student|graduate|alumn(us|i))s?$: study at, attend, go to, graduate from, graduate, alumnus, student
  employer|works for|employment: work for, work at, employ, employer, employee
  ^(current )?(teams? ?)+$|plays for: play for, player, team
  ^league$: play in, compete in, league
  ^(ground|stadium|venue)$: play at, stadium, home ground
  director$|directed by: direct, directed by, director, made by
  ^producer$|^produced by: produce, produced by, producer
  ^production compan|^studio$: produce, make, made by, studio
  author$|writer$|written by: write, written by, author, writer
  composer$|^music( by)?$: compose the music for, score, scored by, composer
  founder$|founded by: found, start, founded by, founder
  creator$|created by: create, created by, creator
  designer$|designed by: design, designed by, designer
  manufacturer|builder|maker|made by: make, build, made by, built by, maker, manufacturer
  publisher|published by: publish, published by, publisher
  owner$|owned by: own, owned by, belong to, owner
  operator$|operated by: operate, run, run by, operator
  manager$|coach$|managed by: manage, coach, managed by, manager
  leader( name)?$|chair(man|person)?$|president$: lead, head, led by, leader
  starring|\bcast\b|^actors?$: star in, act in, appear in, in, star, feature, cast member, actor
  influenced by: influenced by, influence, inspire, inspired by
  ^awards?$|(won|received) (award|prize)$: win, receive, awarded, winner
  ^(prize )?winners?\b: win, receive, winner, recipient, won by
  nominat\w+ (for|award)$: nominated for, nominee
  ^genre$: genre, style
  ^(capital|seat) of: capital
  (film|shoot)\w* locations?$: filmed in, shot in

# Where a relation is named for its object alone, what its subject does to it.
agents:
  actor: star in, act in, appear in, play in, in, star, feature, cast member
  director: direct, make, directed by, director
  producer: produce, produced by, producer
  writer: write, written by, writer
  author: write, written by, author
  composer: compose, composed by, composer
  distributor: distribute, distributed by
  founder: found, founded by, founder

# A pattern of an attribute's name, and its words. `up` and `down` are adjectives, `counts` what it counts, `ways`
# the two directions, and `events` what happened on a date.
attributes:
  ^(total )?population( total| number| count)?$|^inhabitants$:
    up: [populous, populated, heavily populated]
    names: [population, number of people, number of inhabitants, number of residents, population size, headcount]
    counts: [people, inhabitants, residents, citizens]
  density$:
    up: [dense, densely populated, crowded, densely settled]
    down: [sparse, sparsely populated]
    names: [density, population density]
    counts: [people per square km]
  ^(surface |total )?area( total)?$:
    up: [extensive, vast]
    names: [area, surface area, land area, size, surface, extent, territory]
    counts: [land, ground, territory]
  ^length\b: {up: [long], down: [short], names: [length]}
  ^(runtime|duration)\b|running time: {up: [long], down: [short], names: [runtime, duration, length, running time]}
  ^height\b: {up: [tall, high], down: [short, low], names: [height, stature]}
  ^(elevation|altitude)$:
    up: [high, tall, elevated, lofty]
    down: [low, low-lying, short]
    names: [elevation, altitude, height, height above sea level]
  ^(max(imum)? )?depth$: {up: [deep], down: [shallow], names: [depth]}
  ^width$: {up: [wide, broad], down: [narrow], names: [width, breadth]}
  ^(weight|mass)\b: {up: [heavy], down: [light], names: [weight, mass]}
  speed$|velocity: {up: [fast, quick], down: [slow], names: [speed, top speed]}
  ^temperature$: {up: [hot, warm], down: [cold, cool], names: [temperature]}
  ^(unit )?(price|cost)$: {up: [expensive, costly, pricey], down: [cheap, affordable], names: [price, cost]}
  ^age$: {up: [old], down: [young], names: [age]}
  ^lat(itude)?$: {ways: [north, south], names: [latitude]}
  ^(longitude|long|lng|lon)$: {ways: [east, west], names: [longitude]}
  ^gdp( total| nominal)?$|gross domestic: {up: [rich, wealthy], down: [poor], names: [gdp, economy, gross domestic product, economic output]}
  net worth|wealth|^endowment: {up: [rich, wealthy], down: [poor], names: [wealth, fortune]}
  growth( rate)?$: {up: [fast-growing], down: [slow-growing], names: [growth rate, growth]}
  unemploy: {names: [unemployment, unemployment rate, jobless rate, joblessness]}
  inflation: {names: [inflation, price rises, inflation rate, rate of inflation]}
  infant mortality: {names: [infant mortality rate, child mortality, infant death rate]}
  catchment|watershed|basin: {names: [catchment, basin, drainage basin, watershed, drainage area]}
  discharge: {names: [discharge, flow, flow rate]}
  revenue|turnover: {names: [revenue, turnover, sales]}
  salary|wage: {up: [highly paid], names: [salary, pay, wage]}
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
    down: [old, early]
    names: [founding date, date of establishment, founding year]
    events: [w founded, w established, w created, w formed, w set up]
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
