# The wording of composed questions, model-written. Where a list has splits, no entry is in two of them.
# Alternatives are written (a|b), and may be empty.

# {np} is a noun phrase, {be} is "is" or "are", and {what} is "what", or "who" for people.
ask:
  train:
    - "{what} {be} {np}"
    - "{what} {be} {np}"
    - "{what} {be} {np}"
    - "which {be} {np}"
    - "(what's|whats|who's) {np}"
    - "{np}"
    - "{np}"
    - "(name|list|show|give|get|find|return|state|enumerate|identify) {np}"
    - "(give|show|tell|find|get) me {np}"
    - "(can|could|would) you (name|list|give me|tell me|find|show me) {np}"
    - "(i need|i want|i would like|i'd like to know|i want to know|i am looking for|i'm after|looking for|do you know) {np}"
    - "what {be} the (name|names) of {np}"
    - "{what} {be} {np} called"
    - "{np} {be} (what|which|called what)"
    - "(tell me|do you know|i wonder|any idea) {what} {np} {be}"
  dev: ["look up {np}", "help me find {np}"]
  test: ["{what} would {np} be", "point me to {np}", "let me have {np}", "i should like to see {np}"]

# {things} and {thing} are nouns with all but their last clause; {do} and {does} are that clause. {noun} has none.
which:
  train:
    - "(which|what) {things} {do}"
    - "(which|what) {things} {do}"
    - "(which|what) {thing} {does}"
    - "(which|what) {thing} {does}"
    - "(which|what) of the {things} {do}"
    - "which (one |)of (the|all the|all) {things} {does}"
    - "(of|among|out of|from|between|considering|looking at) (the|all|all the|all of the) {things}, (which|which one|what one) {does}"
    - "(of|among|amongst) (the|all) {things}, which (ones |){do}"
    - "(tell me|do you know|i wonder|i'd like to know|can you tell me|find out|show me) (which|what) {thing} {does}"
    - "(tell me|list|do you know) (which|what) {things} {do}"
    - "(which|what) {noun} {does} {rest}"
    - "{rest}, (which|what) {noun} {does}"
    - "(which|what) {noun} {does} (among|of|out of) those {rests}"
    - "{things}: which (one |){does}"
  dev: ["as for the {things}, say which {does}", "say which {things} {do}"]
  test: ["work out which {thing} {does}", "given the {things}, which of them {do}", "taking the {things}, name whichever {does}"]

count:
  train:
    - "<how many> {things} {do}"
    - "<how many> {things} {do}"
    - "<how many> {things} {do}"
    - "<how many> of the {things} {do}"
    - "<how many> {all} (are there|exist|are listed|do you know|are there in total|)"
    - "<how many> {nouns} (are there|can be found|exist|can you find) {clauses}"
    - "(what is|what's|give me|tell me|find|i need) the (total |)<(number|count)> of {all}"
    - "(total |)<(number|count)> of {all}"
    - "<(count|count|tally)> (the|all|all the|up the) {all}"
    - "(tell me|do you know|i wonder|can you tell me) <how many> {things} {do}"
    - "there are <how many> {all}"
    - "{all}: <(how many|count)>"
  dev: ["look up the <number> of {all}", "say <how many> {all} there are"]
  test: ["the {all} come to <how many>", "report the <number> of {all}", "work out <how many> {things} {do}"]

# A value of {np}. {measure} names the attribute.
value:
  train:
    - "(what is|what is|what's|whats|what are|what was) the {measure} (of|of|of|in|for) {np}"
    - "(what is|what's) the {measure} of {np}"
    - "(the |){measure} (of|of|in|for) {np}"
    - "(tell me|give me|show|find|do you know|can you tell me|i need|i'd like to know) the {measure} of {np}"
    - "(what is |what's |){np}'s {measure}"
    - "{np} {measure}"
    - "(what|how much) {measure} does {np} have"
    - "how (high|large|big|much) is the {measure} (of|in) {np}"
    - "what (can you tell me|do you know) about the {measure} of {np}"
  dev: ["look up the {measure} of {np}"]
  test: ["{np} has what {measure}", "report the {measure} for {np}", "what would the {measure} of {np} be"]
value by adjective:
  train:
    - "how {adjective} {be} {np}"
    - "how {adjective} {be} {np}"
    - "how {adjective} (was|exactly is) {np}"
    - "(tell me|do you know|i wonder|any idea) how {adjective} {np} {be}"
    - "{np} {be} how {adjective}"
  dev: ["say how {adjective} {np} {be}"]
  test: ["just how {adjective} would {np} be", "{np}: how {adjective}"]
value by count:
  train:
    - "how (many|many|many|much) {counted} (does {np} have|are in {np}|are there in {np}|in {np}|has {np} got)"
    - "(what is the |)number of {counted} (in|of) {np}"
    - "{np} has how many {counted}"
    - "{counted} in {np}"
  dev: ["say how many {counted} {np} has"]
  test: ["how many {counted} would one find in {np}", "report the number of {counted} for {np}"]
value by dwelling: ["how many {counted} (live|live|reside|stay|are living|lived) in {np}", "how many {counted} call {np} home"]
value by verb: ["how much (|{measure} )does {np} {verb}", "what does {np} {verb}"]
value by event:
  train:
    - "(when|when|when|in what year|what year|in which year|on what date) {did} {np} {happen}"
    - "(tell me|do you know|i wonder) (when|what year) {np} {happened}"
    - "{np} {happened} (when|in what year)"
  dev: ["say when {np} {happened}"]
  test: ["at what time {did} {np} {happen}", "report the year in which {np} {happened}"]
unit asked: ["in (km|kilometers|meters|metres|miles|feet|square km|square kilometers|square miles)"]

# {total} is a word from the next two lists.
total:
  train:
    - "(what is|what's|give me|tell me|find|calculate|compute) the {total} {measure} (of|of|of|in|for|across|among) {np}"
    - "(what is|what's) the {total} {measure} of {np}"
    - "{total} {measure} (of|in|across) {np}"
    - "{np}: {total} {measure}"
  dev: ["look up the {total} {measure} of {np}"]
  test: ["work out the {total} {measure} over {np}", "{np} have what {total} {measure}"]
sum: ["(total|total|combined|overall|cumulative|aggregate|summed|joint)", "sum of (the |)"]
mean: ["(average|average|mean|typical|avg)"]
sum after: ["(combined|in total|altogether|together|put together|added up|all told|added together)"]
mean after: ["on average"]
mean thing: ["how {adjective} is (the|an) <(average|typical)> {thing}", "what is the {measure} of (the|an) <(average|typical)> {thing}"]
sum command: ["<(add up|sum up|sum|total up)> the {measure} of {np}", "if you <add up> the {measure} of {np}, what do you get"]

# Predicates. They start with a verb, or with "whose". {most} is a superlative, and {measure} names the attribute.
ranked by measure:
  train:
    - "have the {most} {measure}"
    - "have the {most} {measure}"
    - "have the {most} {measure}"
    - "have {most} {measure}"
    - "be (the |){most} (by|in|in terms of) {measure}"
    - "whose {measure} is (the |){most}"
    - "(report|record|show|offer|reach|suffer|possess|claim|feature|enjoy|post|get) the {most} {measure}"
    - "(rank|come) {most} (in|by|for) {measure}"
  dev: ["hold the {most} {measure}"]
  test: ["boast the {most} {measure}", "be {most} when it comes to {measure}"]
ranked by adjective: ["be the {most}", "be the {most}", "be {most}", "be the {most} one", "be the {most} of all"]
by: ["(by|by|by|in|in terms of|ranked by|measured by|going by|based on|according to) {measure}"]
most: ["(largest|highest|greatest|biggest|most|maximum|highest|largest|top|max)"]
least: ["(smallest|lowest|least|minimum|lowest|smallest|min)"]
most of a date: ["(latest|most recent|newest|last)"]
least of a date: ["(earliest|oldest|first)"]
most counted: ["the most", "the most", "most", "the (largest|highest|greatest|biggest|most|maximum) number of"]
least counted: ["the fewest", "the fewest", "the least", "fewest", "the (smallest|lowest|least|fewest|minimum) number of"]

# {bound} is a comparison such as "over 5 km".
bounded by measure:
  train:
    - "have (a |an |){measure} (of |){bound}"
    - "have (a |){measure} (of |){bound}"
    - "whose {measure} is {bound}"
    - "be {bound} in {measure}"
    - "have {bound} (of |in |){measure}"
    - "(report|show|reach|possess|claim|feature|record) (a |){measure} (of |){bound}"
  dev: ["hold a {measure} of {bound}"]
  test: ["boast a {measure} of {bound}", "whose {measure} comes to {bound}"]
bounded by adjective: ["be {bound} {adjective}", "(stand|measure|run) {bound} {adjective}"]
bounded by unit: ["be {bound}", "be {bound}", "(reach|rise|measure|stretch|cover|lie|stand|go) {bound}"]
bounded by count:
  train: ["have {bound} {counted}", "have {bound} {counted}", "(be home to|house|count|contain|number) {bound} {counted}"]
  dev: ["hold {bound} {counted}"]
  test: ["boast {bound} {counted}"]
ABOVE: ["(more than|more than|over|over|above|greater than|higher than|larger than|in excess of|exceeding|upwards of|beyond|>) {x}"]
BELOW: ["(less than|less than|under|under|below|fewer than|lower than|smaller than|short of|<) {x}"]
AT_LEAST: ["(at least|at least|no less than|no fewer than|a minimum of) {x}", "{x} or (more|above|higher|greater)"]
AT_MOST: ["(at most|at most|no more than|not more than|up to|a maximum of) {x}", "{x} or (less|fewer|below|lower)"]
EQUAL: ["(exactly|precisely|equal to) {x}"]
has a code: ["have (the |a |){measure} {x}", "have (a |){measure} of {x}", "whose {measure} is {x}"]
BETWEEN: ["between {x} and {y}", "between {x} and {y}", "from {x} to {y}"]
ABOVE of a date: ["(after|after|after|later than|more recently than) {x}"]
BELOW of a date: ["(before|before|before|earlier than|prior to) {x}"]
AT_LEAST of a date: ["(since|in or after|no earlier than) {x}", "in {x} or later", "from {x} onwards"]
AT_MOST of a date: ["(by|in or before|no later than|up to) {x}", "in {x} or earlier"]
EQUAL of a date: ["(in|in|during) {x}"]
BETWEEN of a date: ["between {x} and {y}", "from {x} to {y}"]
ABOVE verb: ["(exceed|top|surpass|beat) {x}"]

# {more} is a comparative, and {x} what is compared with.
compared by adjective:
  train: ["be {more} than {x}", "be {more} than {x}", "be {more} than {x}", "(stand|lie|run|rise|go|rank|sit|end up) {more} than {x}"]
  dev: ["be even {more} than {x}"]
  test: ["turn out {more} than {x}", "be {more} compared with {x}"]
compared by measure:
  train:
    - "(have|have|have|show|report|possess) (a |a |){more} {measure} than {x}"
    - "have (a |a |){more} {measure} than {x} (does|has|)"
    - "have (a |){measure} {more} than (that of |the one of |){x}"
    - "whose {measure} is {more} than (that of {x}|{x}'s|the {measure} of {x})"
    - "be {more} (in|by) {measure} than {x}"
    - "be {more} than {x} (in|by) {measure}"
    - "{beat} {x} (in|by|on|in terms of) {measure}"
  dev: ["hold a {more} {measure} than {x}"]
  test: ["boast a {more} {measure} than {x}", "have a {more} {measure} compared to {x}"]
beat: ["(exceed|beat|surpass|top|outrank|outdo)"]
trail: ["(trail|lag behind|fall short of|rank below)"]
more: ["(larger|higher|greater|bigger|more)"]
less: ["(smaller|lower|less)"]

# One of two. {does} says that it is the greater or the lesser.
either:
  train:
    - "(which|which|what|who|which one|which {noun}) {does}(,|:|) {x} or {y}"
    - "(of|between|out of) {x} and {y}, (which|which one|who) {does}"
    - "{x} (or|or|vs|versus) {y}(,|:) (which|who) {does}"
    - "which of {x} and {y} {does}"
    - "{flipped}"
  dev: ["say which {does}, {x} or {y}"]
  test: ["comparing {x} with {y}, which {does}", "pick whichever {does}: {x} or {y}"]

# Where the relation goes without saying. {x} is what they are reached from.
inward: ["be (in|in|in|in|in|located in|found in|within|inside|on|from|at|situated in) {x}", "lie (in|on|within) {x}", "belong to {x}"]
outward: ["(have|have|contain|include|host) {x}", "be home to {x}"]
# Any of these will do where one relation alone joins two kinds. The first goes from the many to the one.
loosely inward: >-
  v run through, v flow through, v pass through, v go through, v cross, v lie along, v touch, v reach, v extend into,
  v make up, v form part of, v stand in, v operate in, v occur in, v appear in, v exist in, v border, v come from,
  v fall within, v sit in, v serve, s part of, s associated with, s linked to, s connected with, s related to,
  s listed for, s present in, s based in, s shared by, s next to, s along, s around, s across, s throughout, s known in
loosely outward: >-
  v border, v touch, v share, v have access to, v have a coast on, v have a coastline on, v lie on, v lie along,
  v feature, v use, v hold, v comprise, v cover, v span, v own, v count, v consist of, s on, s along, s next to,
  s crossed by, s served by, s associated with, s linked to, s made up of, s known for, s washed by, s around
# What a pronoun later stands for.
taking: ["(take|consider|find|look at|think of|start with) {np}(.|.|:|,| and then tell me)", "(for|as for|regarding|about) {np}(,|:)"]
everywhere: ["(in the world|in the world|on earth|worldwide|overall|of all|on the planet|anywhere|globally|ever|in existence|on record|in the database|there is)"]
major: ["(major|major|big|large|main|principal|important)"]

# Words that change nothing.
opening: ["(please|hey,|hi,|so|ok|quick question:|just curious,|i was wondering,|question:|for a quiz:|remind me,|out of interest,|trivia time:|um|and)", "(i am writing a report.|i have a bet with a friend.|planning a trip.|help me with my homework:|sorry to bother you, but|i keep forgetting this.|settle an argument:|my kid asked me this:|one more thing,|does anyone know|go ahead and tell me)"]
closing: ["(please|today|now|right now|currently|exactly|again|these days|thanks|for me|according to the data|as far as you know|anyway|roughly|if any)"]
inside: ["(actually|really|currently|exactly|officially|very|single|known|different|entire|whole|present|still|also|just|various|recorded|other|directly|famous|absolute|approximate|individual)"]
