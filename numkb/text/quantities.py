"""Finds the numbers, quantities and dates in a question or in prose."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace

from numkb.text.dates import MONTHS, fractional_year
from numkb.text.spellings import CARDINALS, CURRENCY_SIGN, ORDINALS, SCALE_LETTERS, SCALES, TENS
from numkb.text.units import Unit, text_unit, written_unit

_WORD_VALUES = {word: value for words in (CARDINALS, ORDINALS) for value, word in enumerate(words)} | TENS
_SCALE, _TENS = "|".join(SCALES), "|".join(TENS)
_SMALL = rf"(?ai:(?:{_TENS})(?:[ -](?:{'|'.join(CARDINALS[1:10])})\b)?|{'|'.join(CARDINALS)})\b"
_NTH = rf"(?ai:\d{{1,6}}(?:st|nd|rd|th)|(?:{_TENS})[ -](?:{'|'.join(ORDINALS[1:10])})|{'|'.join(ORDINALS[2:])})\b"
_MONTH = "(?:" + "|".join(rf"{month.title()}\b|{month[:3].title()}\b\.?" for month in MONTHS) + ")"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?\b(?![,.]\d)"
_DIGITS = r"""\d{1,3}(?:(?:,\d{3}){1,8}|(?:[\ \xa0\u202f\u2009]\d{3}){1,8})(?!\d)(?:\.\d+)?
    | \d{1,3}(?:\.\d{3}){2,8}(?!\d) | \d{1,30},\d\d?(?!\d) | \d{1,30}(?:\.\d+)? | \.\d+"""
_PATTERN = re.compile(
    rf"""(?<![\w.)^])(?<!\d[,:/])(?:
    (?P<iso>[0-2]\d{{3}}-(?:0[1-9]|1[0-2])(?:-[0-3]\d)?)\b
    | (?P<day>(?i:(?:{_DAY}\s(?:of\s)?)?{_MONTH}(?:\s{_DAY})?),?\s\d{{3,4}}\b(?![,.]\d))
    | (?P<undated>{_DAY}\s(?:of\s)?{_MONTH} | {_MONTH}\s{_DAY} | \d\d?[/.]\d\d?[/.]\d{{4}}\b
        | [0-2]?\d:[0-5]\d(?::[0-5]\d)?\b | [01]?\d\s?[ap]\.m\. | \d[\d,]{{0,6}}\s?(?:BP|AH)\b)
    | (?P<decade>(?:[12]\d|\d)?\d0)['’]?s\b
    | (?P<era>(?:AD|A\.D\.)\s\d{{1,4}}\b | \d[\d,]{{0,6}}\s?(?:(?i:BCE?)|AD|CE|B\.C\.|A\.D\.)(?!\w))
    | (?P<count>{_NTH}|(?ai:first))[\s-](?P<period>(?ai:centur(?:y|ies)|millenni(?:um|a)))\b
    | (?P<nth>{_NTH})
    | (?:(?P<money>{CURRENCY_SIGN})\s?)?(?P<numeral>
        (?P<sign>(?<![^\s(\[~≈<>=$€£¥])[-−])?
        (?: (?:(?P<whole>\d{{1,6}})[ +])?(?P<above>\d{{1,2}})[/\u2044](?P<below>[1-9]\d?)(?![\d/])
          | (?P<units>\d{{0,6}})(?P<vulgar>[¼-¾⅐-⅞])
          | 10\^(?P<exponent>[-−+]?\d\d?)\b
          | (?P<digits>(?>{_DIGITS}))(?![.,:]?\d)(?:(?:\s?×\s?10\^|[eE])(?P<power>[-−+]?\d\d?)\b)?)
        (?P<scales>(?:[\s-]?(?ai:{_SCALE})(?:\b|(?=sq|cu))){{0,2}})
        (?P<letter>(?(money)\s?[kKmMbB]|(?:\s?k|[KM]))\b)?)
    | (?P<spelt>(?ai:(?:(?:half\ )?a(?=\ (?:{_SCALE})\b)|{_SMALL})
        (?:[ -](?:{_SCALE})\b(?:(?:\ and)?\ {_SMALL})?){{0,4}}))
      (?!-?\s?(?:thirds|quarters?|half|(?:{"|".join(ORDINALS[4:11])})s)\b|-(?:{"|".join(ORDINALS[1:11])})\b)
    )""",
    re.X,
)

_TERM = r"(?:(?:square|sq\.?|cubic|cu\.?)\s)?[^\W\d_]{1,15}(?:\^?[23]\b)?(?![^\W_])"
_UNIT_FORMS = [
    re.compile(form, re.I)
    for form in (
        rf"(?:{_TERM})?(?:(?:/|\s?\bper\s|\san(?=\shour)\s){_TERM}){{1,2}}",
        r"(?:degrees?|°|per|short|long|metric|nautical|light|astronomical|horse|US|imp(?:erial)?)[\s-]?[a-z]{1,12}\b",
        rf"{_TERM}|[%°℃℉]|{CURRENCY_SIGN}(?!\s?\d)",
    )
]
_DENSITY = re.compile(r"^(?:people|persons|inhabitants|residents)?\s?(?:per |/)(?=sq|km|mi[2²])")
_INCH = re.compile(r"in(?=\s\([\d.]+\s[cm]?m\)|\)|\s(?:long|wide|tall|high|thick|deep|in)\b)")
_FEET_AND_INCHES = re.compile(
    rf"""\s?(?:ft\.?|feet|foot|['’])\s?(?P<inches>(?:1[01]|\d)(?:\.\d+)?(?![,.]?\d)|{_SMALL})
    (?:[\s-]?(?:(?:inch(?:es)?|in)\b|["”])|(?=\s*(?:[^\w\s]|$)|\s(?:tall|high|and|or)\b))""",
    re.X,
)


@dataclass(frozen=True)
class Quantity:
    start: int
    stop: int
    """Where it stands in the text, with a currency sign before it but no unit after it."""
    value: float
    """A date is a fractional year, or 0 if it has no year of our calendar."""
    unit: Unit | None = None
    ordinal: bool = False
    is_date: bool = False
    until: float | None = None
    """Where a day, month, decade or century ends."""
    text: str = ""
    """As written, with its unit."""

    @property
    def extent(self) -> tuple[int, int]:
        return self.start, self.start + len(self.text)

    @property
    def numeral(self) -> tuple[int, int]:
        """Where it stands, without a currency sign."""
        sign = re.match(rf"{CURRENCY_SIGN}\s?", self.text)
        return self.start + (sign.end() if sign else 0), self.stop


def quantities_in(text: str) -> Iterator[Quantity]:
    done = 0
    for found in _PATTERN.finditer(text):
        if found.start() < done:
            continue
        done = found.end()
        if found["nth"]:
            quantity = Quantity(*found.span(), _place(found["nth"]), ordinal=True)
        elif found["numeral"] or found["spelt"]:
            value = _spelt_value(found["spelt"]) if found["spelt"] else _written_value(found)
            if found["money"]:
                unit = text_unit(found["money"])
            elif height := _FEET_AND_INCHES.match(text, done):
                inches = height["inches"]
                value += (float(inches) if inches[0].isdigit() else _spelt_value(inches)) / 12
                unit, done = text_unit("ft"), height.end()
            else:
                unit, done = unit_at(text, done)
            quantity = Quantity(*found.span(), value, unit)
        else:
            start, until = _period(found)
            quantity = Quantity(*found.span(), start, is_date=True, until=until)
        yield replace(quantity, text=text[found.start() : done])


def range_start(text: str, low: Quantity, high: Quantity) -> float:
    """In "5 to 10 million", the scale is that of both ends, unless the first would then pass the second."""
    scale = re.search(r"(?:thousand|[mb]illion|trillion)$", text[slice(*high.numeral)])
    scaled = low.value * SCALES[scale[0]] if scale else low.value
    return scaled if scaled <= high.value else low.value


def unit_at(text: str, place: int = 0) -> tuple[Unit | None, int]:
    """The unit that follows this place, and where it ends. `in` is an inch only where nothing else makes sense."""
    start = place + bool(re.match(r"[\s-]", text[place : place + 1]))
    for form in _UNIT_FORMS:
        found = form.match(text, start)
        if found and (found[0].lower() != "in" or _INCH.match(text, start)):
            written = _DENSITY.sub("/", " ".join(found[0].split()).replace(" an ", " per "))
            unit = written_unit(written)
            if unit and unit.name:
                return unit, found.end()
    return None, place


def asked_unit(question: str) -> tuple[Unit | None, range]:
    """The unit that the answer is wanted in, as in "in miles" or "how many feet", and where it stands."""
    for cue in re.finditer(r"\b(?:in|how many)(?= )", question, re.I):
        unit, stop = unit_at(question, cue.end())
        if unit:
            return unit, range(cue.end(), stop)
    return None, range(0)


def _period(found: re.Match[str]) -> tuple[float, float | None]:
    """Where a date starts and ends."""
    numbers = [int(each) for each in re.findall(r"\d+", found[0].replace(",", "" if found["era"] else " "))]
    if found["undated"]:
        return 0, None
    if found["era"]:
        start = -numbers[0] if "b" in found[0].lower() else numbers[0]
        return start, start + 1
    if found["decade"]:
        start = numbers[0] + 1900 * (numbers[0] < 100)
        return start, start + (100 if start % 100 == 0 and start < 2000 else 10)
    if found["period"]:
        years = 100 if found["period"][0] in "cC" else 1000
        return years * (_place(found["count"]) - 1), years * _place(found["count"])
    if found["iso"]:
        year, month, *day = numbers
    else:
        *day, year = numbers
        month = next(number for number, name in enumerate(MONTHS, 1) if name[:3] in found[0].lower())
    if day:
        return fractional_year(year, month, day[0]), fractional_year(year, month, day[0] + 1)
    return fractional_year(year, month), fractional_year(year, month + 1)


def _place(ordinal: str) -> float:
    return int(ordinal[:-2]) if ordinal[0].isdigit() else _spelt_value(ordinal)


def _written_value(found: re.Match[str]) -> float:
    if found["below"]:
        value = int(found["whole"] or 0) + int(found["above"]) / int(found["below"])
    elif found["vulgar"]:
        value = int(found["units"] or 0) + unicodedata.numeric(found["vulgar"])
    else:
        digits = re.sub(r",(?=\d\d?$)", ".", found["digits"] or "1")
        power = (found["power"] or found["exponent"] or "0").replace("−", "-")
        value = float(re.sub(r"\D" if digits.count(".") > 1 else r"[^\d.]", "", digits) + "e" + power)
    for word in re.findall("[a-z]+", found["scales"].lower()):
        value *= SCALES[word]
    return value * SCALE_LETTERS.get((found["letter"] or "").strip().lower(), 1) * (-1 if found["sign"] else 1)


def _spelt_value(text: str) -> float:
    total = part = 0.0
    for word in re.split("[ -]", text.lower()):
        if word in _WORD_VALUES:
            part += _WORD_VALUES[word]
        elif SCALES.get(word, 0) >= 1000:
            total, part = total + (part or 1) * SCALES[word], 0
        elif word in SCALES:
            part = (part or 1) * SCALES[word]
    return (total + part) * (0.5 if text.lower().startswith("half") else 1)
