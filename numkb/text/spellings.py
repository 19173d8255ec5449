"""How people write numbers, units and currencies, in a KB's literals, in questions and in prose."""

CARDINALS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen twenty""".split()
ORDINALS = """zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth""".split()
TENS = {word: 10 * n for n, word in enumerate("twenty thirty forty fifty sixty seventy eighty ninety".split(), 2)}

SCALES = {"dozen": 12, "hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
SCALES |= {"mn": 1e6, "mio": 1e6, "mil": 1e6, "bn": 1e9}
SCALE_LETTERS = {"k": 1e3, "m": 1e6, "b": 1e9}
"""`5k` and `5M` need no currency sign. `5m` without one is a length."""


def _by_spelling(table: dict[str, str]) -> dict[str, str]:
    return {spelling: name for name, spellings in table.items() for spelling in spellings.split("|")}


CURRENCY_SIGN = r"(?:US\$|[$€£¥])"
CURRENCIES = _by_spelling(
    {
        "usDollar": "$|US$|USD|usd|dollar|dollars|US dollars",
        "euro": "€|EUR|eur|euro|euros",
        "poundSterling": "£|GBP|gbp",
        "japaneseYen": "¥|JPY|yen",
    }
) | {code: code for code in "AUD BRL CAD CHF CNY CZK DKK HKD HUF INR KRW MXN NOK NZD PLN RUB SEK SGD ZAR".split()}

UNIT_SYMBOLS = """mm cm dm m km ft yd mi in nmi ha mg g kg t lb lbs oz ml mL cl l L s ms min h hr K W kW MW GW hp J kJ
kWh V kV Hz kHz MHz GHz Pa hPa kPa bar psi N kN mph kph kB MB GB TB nm""".split()
UNIT_WORD = (
    r"((nano|micro|milli|centi|kilo|mega|giga)?(met(er|re)|gram|lit(er|re)|watt|byte|second)|inch(es)?|foot|feet|yard"
    r"|mile|hectare|acre|tonne|pound|ounce|minute|hour|day|week|month|year|knot|kelvin|horsepower|percent|gallon|volt"
    r"|ampere|joule)s?"
)
"""pint reads these symbols and words as they are written, so they may be raised to a power or divided."""
OTHER_UNITS = _by_spelling(
    {
        "degree_Celsius": "°C|° C|℃|degC|C|Celsius|celsius|degrees Celsius|degrees celsius|degrees C",
        "degree_Fahrenheit": "°F|° F|℉|degF|F|Fahrenheit|fahrenheit|degrees Fahrenheit|degrees fahrenheit|degrees F",
        "degree": "°|degree|degrees",
        "percent": "%|per cent",
        "knot": "kn",
        "short_ton": "ton|tons|short ton|short tons",
        "long_ton": "long ton|long tons",
        "metric_ton": "metric ton|metric tons|metric tonne|metric tonnes",
        "kilogram": "kilo|kilos",
        "gallon": "gal|gals|US gal|US gallon|US gallons",
        "imperial_gallon": "imp gal|imperial gallon|imperial gallons",
        "oil_barrel": "barrel|barrels",
        "centimeter ** 3": "cc",
        "mile / gallon": "mpg",
        "nautical_mile": "nautical mile|nautical miles",
        "light_year": "ly|light year|light years|light-year|light-years",
        "astronomical_unit": "AU|astronomical unit|astronomical units",
        "micrometer": "\u00b5m|\u03bcm|micron|microns",
        "centimeter": "cms",
        "kilometer ** 2": "sqkm",
        "mile ** 2": "sqmi",
        "foot ** 2": "sqft",
        "year * 10": "decade|decades",
        "century": "century|centuries",
        "horsepower": "horse power|bhp|shp",
        "ampere": "amp|amps",
        "kilocalorie": "kcal|calorie|calories",
    }
)
