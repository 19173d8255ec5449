"""Finds numerals and dates in prose, and the unit that follows a numeral."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from numkb.text.quantities import CARDINALS, MONTHS, ORDINALS, spelt_value
from numkb.text.units import Unit, declared_unit, text_unit

_SCALES = {"dozen": 12, "hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12, "bn": 1e9}
_MONEY_SCALES = {"k": 1e3, "m": 1e6, "b": 1e9}
_SCALE = "|".join(_SCALES)
_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
_SMALL = rf"(?:(?:{_TENS})(?:[ -](?:{'|'.join(CARDINALS[1:10])}))?|{'|'.join(CARDINALS)})\b"
_MONTH = "(?:" + "|".join(rf"{month.title()}|{month[:3].title()}\b\.?" for month in MONTHS) + ")"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?\b(?![,.]\d)"
_ERA = r"(?:BCE?|AD|CE|BP|AH|B\.C\.|A\.D\.)(?!\w)"
_PATTERN = re.compile(
    rf"""(?<![\w.)^])(?<!\d[,:/])(?:
    (?P<date>
        \d{{4}}-[01]\d-[0-3]\d\b | \d\d?[/.]\d\d?[/.]\d{{4}}\b
        | (?:{_DAY}\s(?:of\s)?{_MONTH}(?![a-z])|{_MONTH}\s{_DAY})(?:,?\s\d{{3,4}}\b)? | {_MONTH},?\s\d{{4}}\b
        | (?:[12]\d|\d)?\d0['’]?s\b | (?:AD|A\.D\.)\s\d{{1,4}}\b | \d[\d,]{{0,6}}\s?{_ERA}
        | (?:\d\d?(?:st|nd|rd|th)|(?i:{"|".join(ORDINALS[1:])}))[\s-](?i:centur(?:y|ies)|millenni(?:um|a))\b
        | [0-2]?\d:[0-5]\d(?::[0-5]\d)?\b | [01]?\d\s?[ap]\.m\.)
    | (?:(?P<money>US\$|[$€£¥])\s?)?(?P<numeral>
        (?P<sign>(?<![^\s(\[~≈$€£¥])[-−])?
        (?: (?:(?P<whole>\d{{1,6}})[ +])?(?P<above>\d{{1,2}})[/\u2044](?P<below>[1-9]\d?)(?![\d/])
          | (?P<units>\d{{0,6}})(?P<vulgar>[¼-¾⅐-⅞])
          | (?P<digits>(?>\d{{1,3}}(?:[,\u202f\u2009]\d{{3}}){{1,8}}(?!\d)(?:\.\d+)?|\d{{1,30}}(?:\.\d+)?|\.\d+))
            (?![.,:]?\d|(?:st|nd|rd|th)\b)
            (?:(?:\s?×\s?10\^|[eE])(?P<power>[-−+]?\d\d?)\b)?)
        (?P<scales>(?:[\s-]?(?ai:{_SCALE})\b){{0,2}})
        (?(money)(?P<short>[kKmMbB]\b)?))
    | (?P<spelt>(?ai:(?:(?:half\ )?a(?=\ (?:{_SCALE})\b)|{_SMALL})
        (?:\ (?:{_SCALE})\b(?:(?:\ and)?\ {_SMALL})?){{0,4}}))
      (?!-?\s?(?:thirds?|quarters?|half|{"|".join(ORDINALS[4:11])})s?\b|-(?:first|second)\b)
    )""",
    re.X,
)

_OTHER_UNITS = {
    "ton|short ton": "short_ton",
    "long ton": "long_ton",
    "metric ton|metric tonne": "metric_ton",
    "kilo": "kilogram",
    "gallon|gal|US gal|US gallon": "gallon",
    "imp gal|imperial gallon": "imperial_gallon",
    "barrel": "oil_barrel",
    "cc": "centimeter ** 3",
    "mpg|miles per gallon": "mile / gallon",
    "nautical mile": "nautical_mile",
    "light year|light-year|ly": "light_year",
    "AU|astronomical unit": "astronomical_unit",
    "nm|nanometre|nanometer": "nanometer",
    "\u00b5m|\u03bcm|micrometre|micrometer|micron": "micrometer",
    "cms": "centimeter",
    "sqkm": "kilometer ** 2",
    "sqft": "foot ** 2",
    "degree|°": "degree",
    "degrees C": "degree_Celsius",
    "degrees F": "degree_Fahrenheit",
    "decade": "year * 10",
    "century|centuries": "century",
    "millisecond": "millisecond",
    "horse power|bhp|shp": "horsepower",
    "megawatt": "megawatt",
    "gigawatt": "gigawatt",
    "volt": "volt",
    "amp|ampere": "ampere",
    "joule": "joule",
    "calorie|kcal": "kilocalorie",
    "kilobyte": "kilobyte",
    "megabyte": "megabyte",
    "gigabyte": "gigabyte",
}
"""What prose writes, and a KB's literals do not."""
_NAMED = {
    spelling + plural: name
    for spellings, name in _OTHER_UNITS.items()
    for spelling in spellings.split("|")
    for plural in ("", "s")
}
_CURRENCIES = {"dollar": "$", "dollars": "$", "US dollars": "$", "euro": "€", "euros": "€", "yen": "¥"}
_TERM = r"(?:(?:square|sq\.?|cubic|cu\.?)\s)?[^\W\d_]{1,15}(?:\^?[23]\b)?(?![^\W_])"
_UNIT_FORMS = [
    re.compile(form)
    for form in (
        rf"(?:{_TERM})?(?:(?:/|\s?\bper\s|\san(?=\shour)\s){_TERM}){{1,2}}",
        r"(?:degrees?|°|per|short|long|metric|nautical|light|astronomical|horse|US|imp(?:erial)?)[\s-]?[A-Za-z]{1,12}\b",
        rf"{_TERM}|[%°℃℉]",
    )
]
_DENSITY = re.compile(r"^(?:people|persons|inhabitants|residents)?\s?(?:per |/)(?=sq|km|mi[2²])")
_INCH = re.compile(r"in(?=\s\([\d.]+\s[cm]?m\)|\)|\s(?:long|wide|tall|high|thick|deep|in)\b)")


@dataclass(frozen=True)
class Numeral:
    span: tuple[int, int]
    value: float
    """For a date: its year, or 0 if it states none."""
    date: bool = False
    unit: Unit | None = None
    unit_span: tuple[int, int] | None = None

    @property
    def extent(self) -> tuple[int, int]:
        ends = (*self.span, *(self.unit_span or ()))
        return min(ends), max(ends)


def numerals_in(text: str) -> Iterator[Numeral]:
    """Ordinals, parts of names such as `UB-102` and `3D`, and `one` with no unit are passed over."""
    done = 0
    for found in _PATTERN.finditer(text):
        span = found.span("numeral" if found["numeral"] else 0)
        if span[0] < done:
            continue
        if found["date"]:
            year = re.search(r"\d{3,4}", found[0])
            yield Numeral(span, float(year[0]) if year else 0.0, date=True)
            continue
        unit, unit_span = (text_unit(found["money"]), found.span("money")) if found["money"] else _unit(text, span[1])
        in_name = re.search(r"(?:[A-Z][a-z]?-|#|\bNo\.\s)$", text[max(span[0] - 5, 0) : span[0]])
        if unit is None and (in_name or found[0].lower() == "one" or text[span[1] : span[1] + 1].isalpha()):
            continue
        numeral = Numeral(span, _value(found), unit=unit, unit_span=unit_span)
        done = numeral.extent[1]
        yield numeral


def _value(found: re.Match[str]) -> float:
    if found["spelt"]:
        return spelt_value(found["spelt"].casefold().replace(" and ", " "))
    if found["below"]:
        value = int(found["whole"] or 0) + int(found["above"]) / int(found["below"])
    elif found["vulgar"]:
        value = int(found["units"] or 0) + unicodedata.numeric(found["vulgar"])
    else:
        value = float(re.sub(r"[^\d.]", "", found["digits"]) + "e" + (found["power"] or "0").replace("−", "-"))
    for word in re.findall(_SCALE, found["scales"].lower()):
        value *= _SCALES[word]
    return value * _MONEY_SCALES.get((found["short"] or "").lower(), 1) * (-1 if found["sign"] else 1)


def _unit(text: str, after: int) -> tuple[Unit | None, tuple[int, int] | None]:
    start = after + bool(re.match(r"[\s-]", text[after : after + 1]))
    for form in _UNIT_FORMS:
        if (found := form.match(text, start)) and (found[0] != "in" or _INCH.match(text, start)):
            written = _DENSITY.sub("/", " ".join(found[0].split()).replace(" an ", " per "))
            if written in _NAMED:
                return declared_unit(_NAMED[written]), found.span()
            if not re.search(_SCALE, written) and (unit := text_unit(_CURRENCIES.get(written, written))):
                return unit, found.span()
    return None, None
