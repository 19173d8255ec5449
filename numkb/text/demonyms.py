"""General English for places: "Chinese" is of China, and "the UK" is the United Kingdom."""

_SAME = """united states of america,united states,usa,us,america,american
united kingdom,uk,great britain,britain,british
uae,emirati,united arab emirates
eu,european union
un,united nations
netherlands,holland,dutch
czechia,czech,czech republic
south korea,korea,korean,south korean
myanmar,burma,burmese
ivory coast,cote divoire
turkey,turkiye
eswatini,swaziland"""
_LOCALLY = """vienna:wien munich:munchen cologne:koln nuremberg:nurnberg bavaria:bayern saxony:sachsen hesse:hessen
rome:roma milan:milano naples:napoli turin:torino florence:firenze venice:venezia genoa:genova sicily:sicilia
sardinia:sardegna tuscany:toscana lombardy:lombardia lisbon:lisboa seville:sevilla catalonia:catalunya
andalusia:andalucia prague:praha warsaw:warszawa moscow:moskva kiev:kyiv athens:athina crete:kriti
copenhagen:kobenhavn gothenburg:goteborg brussels:bruxelles antwerp:antwerpen geneva:geneve bucharest:bucuresti
belgrade:beograd cairo:alqahirah havana:lahabana bombay:mumbai calcutta:kolkata peking:beijing corsica:corse
danube:donau rhine:rhein tiber:tevere tagus:tajo vistula:wisla amazon:amazonas"""
"""English names, and the local ones that a KB may have instead."""
_IRREGULAR = """french:france spanish:spain swiss:switzerland greek:greece danish:denmark swedish:sweden finnish:finland
polish:poland irish:ireland english:england scottish:scotland welsh:wales turkish:turkey thai:thailand
norwegian:norway portuguese:portugal peruvian:peru filipino:philippines philippine:philippines belgian:belgium
lebanese:lebanon cypriot:cyprus afghan:afghanistan malagasy:madagascar lao:laos congolese:congo slovak:slovakia
kazakh:kazakhstan uzbek:uzbekistan argentine:argentina saudi:saudiarabia alpine:alps andean:andes
himalayan:himalayas"""
_ENDINGS = {
    "ese": ("", "a"),
    "ian": ("", "y", "a", "e", "ia"),
    "an": ("", "a", "e", "o", "as", "i", "any"),
    "i": ("",),
    "ic": ("", "ica"),
}

_OTHER_NAMES = {
    name.replace(" ", ""): tuple(other.replace(" ", "") for other in line.split(",") if other != name)
    for line in _SAME.splitlines()
    for name in line.split(",")
} | {word: (place,) for word, place in (pair.split(":") for pair in f"{_IRREGULAR} {_LOCALLY}".split())}
_ADJECTIVES = {place: word for word, place in (pair.split(":") for pair in _IRREGULAR.split())}


def other_names(spelt: str) -> tuple[str, ...]:
    """The spellings of what this may also be called, or be the adjective of."""
    if not spelt.endswith(tuple(_ENDINGS)):
        return _OTHER_NAMES.get(spelt, ())
    stems = [(spelt.removesuffix(ending), tails) for ending, tails in _ENDINGS.items() if spelt.endswith(ending)]
    return _OTHER_NAMES.get(spelt) or tuple(stem + tail for stem, tails in stems if len(stem) > 2 for tail in tails)


def is_adjective(spelt: str) -> bool:
    return spelt.endswith(("ese", "an", "ish")) or spelt in _ADJECTIVES.values()


def adjective(place: str) -> str:
    """A likely adjective for a place. `other_names` leads back from it."""
    if place.lower() in _ADJECTIVES:
        return _ADJECTIVES[place.lower()].title()
    return place + "n" if place.endswith("a") else place[:-1] + "an" if place[-1] in "eo" else place + "ian"
