"""Finds the sentences of a text, and joins its quantities into phrases: ranges, and restatements in other units."""

import math
import re
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from numkb.text.quantities import Quantity, quantities_in, range_start
from numkb.text.units import Unit, conversion, registry, standard_unit

DIMENSIONS = {
    "meter": "length",
    "meter ** 2": "area",
    "meter ** 3": "volume",
    "kilogram": "mass",
    "second": "time",
    "kelvin": "temperature",
    "meter / second": "speed",
    "kilogram / meter ** 3": "density",
    "meter ** 3 / second": "flow",
    "newton": "force",
    "joule": "energy",
    "watt": "power",
    "pascal": "pressure",
    "volt": "voltage",
    "ampere": "current",
    "hertz": "frequency",
    "1 / kilometer ** 2": "per area",
    "byte": "information",
    "percent": "share",
    "kilometer / liter": "fuel economy",
    "degree": "degrees",
}
"""By standard unit. Bare degrees may be an angle or a temperature. Currencies are `money`; others go by formula."""
ROUNDING = 0.2
"""How far a rounded conversion may stray, as a share of the value: `5 km (3 mi)`, `1 mi (2 km)`."""

_OWN_STANDARD = {"mile / gallon": "kilometer / liter"}
_RANGE = re.compile(r"\s?[-–]\s?|[\s-]to[\s-]|\sor\s")
_ASIDE = re.compile(r"(?:[\s-][a-z]+){0,2}\s?[(\[](?:(?:about|approximately|approx\.|c\.|roughly|or)\s|[~≈])?")
_ALTERNATIVE = re.compile(r"\s?[;/]\s?|,?\sor\s(?:about\s)?")
_BEFORE_YEAR = re.compile(r"(?:\b(?:in|since|until|during|year|circa|early|late|mid|c\.)|\()[\s-]?$", re.I)
_BEFORE_COUNT = re.compile(r"\b(?:population|capacity|total|crew|staff|crowd|attendance|maximum|average) of $", re.I)
_BEFORE_NAME = re.compile(
    r"(?:\b(?!(?:A|An|The|These|Those|Its|His|Her|Their|All|About|Around|Over|Under|Only|Some|Nearly|Almost|Another"
    r"|Approximately|Roughly|With|Of|At|In|On|By|For|From|After|Just|Each|Every|I)\s)[A-Z][A-Za-z]*)\s$"
)
_COUNTED = re.compile(r"\s(?:people|men|women|children|(?!(?:was|has|as|is|its|his|this|census)\b)[a-z]+s)\b")
_ABBREVIATION = re.compile(
    r"(?:\b(?:[A-Z]|Mrs?|Ms|Dr|Prof|St|Mt|Ft|Jr|Sr|Gen|Col|Lt|Capt|Rev|Gov|Sen|No|Nos|Vol|Fig|Inc|Co|Ltd|Corp|Jan|Feb"
    r"|Aug|Sept?|Oct|Nov|Dec|vs?|c|ca|cf|al|approx|est|no|pp?|sq|cu|e\.g|i\.e)(?<!°[CF])(?<!\d [A-Z]))\.$"
)
_STOP = re.compile(r"""(?<![.!?])(?P<mark>[.!?]++)["'”’)\]]*+(?=\s++["'“\u2018(\[*$€£]*(?P<next>\w))|\n\s*\n""")


@dataclass(frozen=True)
class Phrase:
    span: tuple[int, int]
    """The numeral with its scale words, or a whole range or date. This is what `**` marks enclose."""
    value: float
    """For a range: its middle. For a date: its fractional year, or 0."""
    extent: tuple[int, int]
    """All that belongs to it: the numeral, its unit and any restatement in other units."""
    is_date: bool = False
    is_name: bool = False
    """As in `Apollo 11`."""
    bounds: tuple[float, float] | None = None
    unit: str | None = None
    dimension: str | None = None
    standard_value: float | None = None
    standard_unit: str | None = None


def quantity_phrases(text: str) -> list[Phrase]:
    """In order. `5 km (3 mi)`, `6 ft 2 in` and `10 to 15 km` are one quantity each."""
    numerals = numerals_in(text)
    found: list[Phrase] = []
    while numerals:
        quantity = _take(text, numerals)
        if found and _restates(text, found[-1], quantity):
            stop = quantity.extent[1] + text.startswith((")", "]"), quantity.extent[1])
            found[-1] = replace(found[-1], extent=(found[-1].extent[0], stop))
        else:
            found.append(quantity)
    return found


def numerals_in(text: str) -> list[Quantity]:
    """The quantities, less ordinals, parts of names such as `UB-102` and `3D`, and `one` with no unit."""

    def counts(each: Quantity) -> bool:
        in_name = re.search(r"(?:[A-Z][a-z]?-|#|\bNo\.\s)$", text[max(each.start - 5, 0) : each.start])
        is_word = each.text.lower() == "one" or text[each.stop : each.stop + 1].isalpha()
        return bool(each.unit or each.is_date or not (each.ordinal or in_name or is_word))

    return list(filter(counts, quantities_in(text)))


def sentences(text: str) -> list[tuple[int, int]]:
    """The spans of the sentences. An empty line ends one, and a single line break does not."""
    cuts = [0, *(stop.end() for stop in _STOP.finditer(text) if _ends(text, stop)), len(text)]
    spans = []
    for start, stop in pairwise(cuts):
        if sentence := text[start:stop].strip():
            start = text.index(sentence, start)
            spans.append((start, start + len(sentence)))
    return spans


def _ends(text: str, stop: re.Match[str]) -> bool:
    if not stop["mark"]:
        return True
    return not stop["next"].islower() and not _ABBREVIATION.search(text[max(stop.start() - 8, 0) : stop.end("mark")])


def _take(text: str, numerals: list[Quantity]) -> Phrase:
    """The quantity that starts at the first numeral. Those that it uses are removed."""
    first = numerals.pop(0)
    if numerals and (joined := _range(text, first, numerals[0])):
        del numerals[0]
        return joined
    if first.is_date or _is_year(text, first):
        return Phrase(first.numeral, first.value, first.extent, is_date=True)
    return replace(_phrase(first), is_name=_is_name(text, first))


def _phrase(quantity: Quantity) -> Phrase:
    plain, unit = Phrase(quantity.numeral, quantity.value, quantity.extent), quantity.unit
    if unit is None:
        return plain
    dimension, standard, factor, offset = _standard(unit)
    return replace(
        plain,
        unit=unit.name if unit.multiple == 1 else f"{unit.name} * {unit.multiple:g}",
        dimension=dimension,
        standard_value=quantity.value * factor + offset,
        standard_unit=standard,
    )


@cache
def _standard(unit: Unit) -> tuple[str, str | None, float, float]:
    if not unit.physical:
        return "money", unit.name, *conversion(unit, None)
    standard = _OWN_STANDARD.get(unit.name or "") or standard_unit(unit.name)
    dimension = DIMENSIONS.get(standard) or str(registry().Unit(unit.name).dimensionality)
    return dimension, standard, *conversion(unit, standard)


def _is_year(text: str, quantity: Quantity) -> bool:
    """`in 1500` is a year, and so is a bare 1500, but `1500 soldiers` is a count."""
    start, stop = quantity.numeral
    if quantity.unit or not re.fullmatch(r"1\d{3}|20\d\d|\d{3}", text[start:stop]):
        return False
    if _BEFORE_COUNT.search(text, max(start - 20, 0), start):
        return False
    counted, dated = _COUNTED.match(text, stop), _BEFORE_YEAR.search(text[max(start - 8, 0) : start])
    if quantity.value < 1000:
        return bool(dated and dated[0] != "(" and not counted)
    return bool(dated or not counted or (quantity.value > 1800 and quantity.value % 50))


def _is_name(text: str, quantity: Quantity) -> bool:
    start, stop = quantity.numeral
    named = _BEFORE_NAME.search(text, max(start - 30, 0), start)
    return bool(named and not quantity.unit and text[start:stop].isdigit() and not _COUNTED.match(text, stop))


def _range(text: str, low: Quantity, high: Quantity) -> Phrase | None:
    gap, before = text[low.extent[1] : high.extent[0]], text[max(low.extent[0] - 8, 0) : low.extent[0]]
    if not (_RANGE.fullmatch(gap) or (gap == " and " and before.lower() == "between ")):
        return None
    span, extent = (low.numeral[0], high.numeral[1]), (low.extent[0], high.extent[1])
    dated = _is_year(text, low) and not (high.unit and high.value > low.value and not _BEFORE_YEAR.search(before))
    if high.is_date or low.is_date or dated:
        short = not gap.strip(" -–") and not high.unit
        joined = (high.is_date or short or _is_year(text, high)) and not low.unit
        return Phrase(span, low.value if dated or low.is_date else high.value, extent, is_date=True) if joined else None
    if low.unit and low.unit != high.unit and (high.unit or low.unit.physical):
        return None
    bounds = (range_start(text, low, high), high.value)
    middle = replace(high if high.unit else low, value=sum(bounds) / 2)
    return replace(_phrase(middle), span=span, extent=extent, bounds=bounds)


def _restates(text: str, first: Phrase, second: Phrase) -> bool:
    if first.standard_value is None or second.standard_value is None or first.unit == second.unit:
        return False
    gap = text[first.extent[1] : second.extent[0]]
    if first.dimension != second.dimension or not (_ASIDE.fullmatch(gap) or _ALTERNATIVE.fullmatch(gap)):
        return False
    if first.dimension in ("money", "temperature"):  # Rates vary, and a difference converts without the offset.
        return True
    return math.isclose(first.standard_value, second.standard_value, rel_tol=ROUNDING)
