"""The unit vocabularies of KBs, in pint's spelling: DBpedia, QUDT, OM, UCUM, UN/CEFACT and Wikidata.

Only listed codes are read. pint would take QUDT's `FT_US` or UCUM's `a` for something else, or for nothing.
"""

import re

from numkb.text.iri_names import last_segment

WRITTEN = "urn:numkb:unit/"
"""Starts the datatype of a number whose unit stood elsewhere: in a table's header, or in another triple."""
UCUM = "urn:numkb:ucum/"
WIKIDATA = "http://www.wikidata.org/entity/"


def _pairs(table: str) -> dict[str, str]:
    return dict(re.findall(r"([^\s,]+) ([^,\n]+)", table))


DBPEDIA = {
    "calorie": "international_calorie",
    "millicalorie": "milliinternational_calorie",
    "kilocalorie": "kilointernational_calorie",
    "megacalorie": "megainternational_calorie",
    "inchPound": "inch * force_pound",
    "footPound": "foot * force_pound",
    "poundFoot": "foot * force_pound",
    "poundPerSquareInch": "psi",
    "cubicMetrePerYear": "meter ** 3 / common_year",
    "cubicFeetPerYear": "foot ** 3 / common_year",
    "tonneForce": "force_metric_ton",
    "milligramForce": "milliforce_gram",
    "pond": "force_gram",
    "millipond": "milliforce_gram",
    "kilopond": "force_kilogram",
    "megapond": "force_metric_ton",
    "rod": "inch * 198",
    "chain": "inch * 792",
    "furlong": "inch * 7920",
    "fathom": "inch * 72",
    "acre": "yard ** 2 * 4840",
    "nautialMile": "nautical_mile",
    "pferdestaerke": "metric_horsepower",
    "brakeHorsepower": "horsepower",
    "degreeCelsius": "degree_Celsius",
    "degreeFahrenheit": "degree_Fahrenheit",
    "degreeRankine": "degree_Rankine",
    "inhabitantsPerSquareKilometre": "1 / kilometer ** 2",
    "inhabitantsPerSquareMile": "1 / mile ** 2",
    "usBarrel": "barrel",
    "usBarrelOil": "oil_barrel",
    "imperialBarrelOil": "imperial_gallon * 35",
    "usGallon": "gallon",
    "perCent": "percent",
    "perMil": "permille",
}
"""Datatypes whose name pint cannot read, or would read as another unit."""


CEFACT = _pairs("""
MMT mm, CMT cm, DMT dm, MTR m, KMT km, KTM km, 4H micrometer, C45 nm, INH inch, FOT foot, YRD yard, SMI mile
NMI nautical_mile, MMK mm ** 2, CMK cm ** 2, MTK m ** 2, KMK km ** 2, HAR hectare, ACR yard ** 2 * 4840, INK inch ** 2
FTK foot ** 2, YDK yard ** 2, MIK mile ** 2, MLT ml, CLT cl, DLT dl, LTR l, HLT hl, CMQ cm ** 3, MTQ m ** 3
INQ inch ** 3, FTQ foot ** 3, GLL gallon, GLI imperial_gallon, OZA fluid_ounce, MC microgram, MGM mg, GRM g, KGM kg
TNE tonne, ONZ ounce, LBR pound, STI stone, STN short_ton, LTN long_ton, C26 ms, SEC s, MIN minute, HUR hour, DAY day
WEE week, MON month, ANN year, KEL kelvin, CEL degree_Celsius, FAH degree_Fahrenheit, MTS m / s, KMH km / hour
HM mile / hour, KNT knot, WTT W, KWT kW, MAW MW, BHP horsepower, JOU J, KJO kJ, WHR Wh, KWH kWh, MWH MWh, E14 kcal
NEW N, PAL Pa, KPA kPa, A97 hPa, BAR bar, PS psi, VLT V, KVT kV, AMP A, AMH Ah, E09 mAh, OHM ohm, COU coulomb
FAR farad, HTZ Hz, KHZ kHz, MHZ MHz, A86 GHz, AD byte, 2P kB, 4L MB, E34 GB, E35 TB, KMQ kg / m ** 3, P1 percent
DD degree""")

WIKIDATA_UNITS = _pairs("""
Q178674 nm, Q175821 micrometer, Q174789 mm, Q174728 cm, Q11573 m, Q828224 km, Q218593 inch, Q3710 foot, Q482798 yard
Q253276 mile, Q93318 nautical_mile, Q1811 astronomical_unit, Q531 light_year, Q12129 parsec, Q25343 m ** 2
Q712226 km ** 2, Q35852 hectare, Q81292 yard ** 2 * 4840, Q232291 mile ** 2, Q857027 foot ** 2, Q25517 m ** 3
Q4243638 km ** 3, Q1022113 cm ** 3, Q11582 l, Q2332346 ml, Q3241121 mg, Q41803 g, Q11570 kg, Q191118 tonne
Q100995 pound, Q48013 ounce, Q483261 dalton, Q723733 ms, Q11574 s, Q7727 minute, Q25235 hour, Q573 day, Q23387 week
Q5151 month, Q577 year, Q1092296 year, Q24564698 year, Q11579 kelvin, Q25267 degree_Celsius, Q42289 degree_Fahrenheit
Q182429 m / s, Q3674704 km / s, Q180154 km / hour, Q211256 mile / hour, Q128822 knot, Q844211 kg / m ** 3
Q15639371 g / cm ** 3, Q794261 m ** 3 / s, Q25236 W, Q3320608 kW, Q6982035 MW, Q25269 J, Q182098 kWh, Q12438 N
Q44395 Pa, Q25250 V, Q25272 A, Q39369 Hz, Q8799 byte, Q11229 percent, Q28390 degree
Q4917 usDollar, Q4916 euro, Q25224 poundSterling, Q8146 japaneseYen""")

_QUDT = _pairs("""
M meter, GM gram, SEC second, L liter, K kelvin, A ampere, V volt, W watt, J joule, N newton, PA pascal, HZ hertz
C coulomb, FARAD farad, OHM ohm, S siemens, H henry, T tesla, WB weber, MOL mole, CD candela, LM lumen, LUX lux
BQ becquerel, SV sievert, EV electron_volt, CAL calorie, BAR bar, ATM atmosphere, PSI psi, BYTE byte, BIT bit
IN inch, FT foot, YD yard, MI mile, MI_N nautical_mile, AU astronomical_unit, LY light_year, PARSEC parsec
ANGSTROM angstrom, HA hectare, AC acre, GAL_US gallon, GAL_UK imperial_gallon, GAL_IMP imperial_gallon, LB pound
OZ ounce, TONNE tonne, TON_Metric tonne, TON_US short_ton, TON_UK long_ton, MIN minute, HR hour, DAY day, WK week
MO month, YR year, KN knot, HP horsepower, DEG_C degree_Celsius, DEG_F degree_Fahrenheit, DEG degree, RAD radian
PERCENT percent""")

_UCUM_METRIC = _pairs("""
m meter, g gram, s second, l liter, L liter, t tonne, ar are, K kelvin, A ampere, V volt, W watt, J joule, N newton
Pa pascal, Hz hertz, C coulomb, F farad, Ohm ohm, S siemens, H henry, T tesla, mol mole, cd candela, lm lumen, lx lux
eV electron_volt, cal calorie, bar bar, By byte, bit bit, pc parsec, rad radian""")
_UCUM_OTHER = _pairs("""
min minute, h hour, d day, wk week, mo month, a year, Cel degree_Celsius, [degF] degree_Fahrenheit, deg degree
% percent, atm atmosphere, AU astronomical_unit, [ly] light_year, [in_i] inch, [ft_i] foot, [yd_i] yard, [mi_i] mile
[nmi_i] nautical_mile, [kn_i] knot, [acr_us] acre, [gal_us] gallon, [gal_br] imperial_gallon, [lb_av] pound
[oz_av] ounce, [stone_av] stone, [psi] psi, [HP] horsepower""")
_PREFIXES = _pairs(
    "p pico, n nano, u micro, m milli, c centi, d deci, da deca, h hecto, k kilo, M mega, G giga, T tera"
)
_UCUM = {
    letter + code: prefix + name for letter, prefix in _PREFIXES.items() for code, name in _UCUM_METRIC.items()
} | (_UCUM_METRIC | _UCUM_OTHER)
_QUDT_TERM = re.compile(rf"({'|'.join(_PREFIXES.values()).title()})?(\w+?)(\d?)")
_OM_SENSE = re.compile("-(Time|International|Avoirdupois|Statute)")


def from_ucum(code: str) -> str | None:
    factors = ["1"]
    for operator, term in re.findall(r"([./]?)([^./]+)", re.sub(r"\{[^}]*\}", "", code)):
        found = re.fullmatch(r"(.+?)([-+]?\d)?", term)
        if not found or found[1] not in _UCUM:
            return None
        factors.append(f"{'/' if operator == '/' else '*'} {_UCUM[found[1]]} ** {found[2] or 1}")
    return " ".join(factors) if len(factors) > 1 else None


def from_qudt(iri: str) -> str | None:
    """`KiloM-PER-HR`. All that follows `PER` divides."""
    factors, operator = ["1"], "*"
    for term in last_segment(iri).split("-"):
        if term == "PER":
            operator = "/"
        elif (found := _QUDT_TERM.fullmatch(term)) and found[2] in _QUDT:
            factors.append(f"{operator} {(found[1] or '').lower()}{_QUDT[found[2]]} ** {found[3] or 1}")
        else:
            return None
    return " ".join(factors)


def without_om_sense(name: str) -> str:
    """OM tells namesakes apart, as in `second-Time`. These are the senses that pint means too."""
    return _OM_SENSE.sub("", name)
