"""Finds the sentences of a text, and the quantities in them."""

import math
import re
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from numkb.text.numerals import Numeral, numerals_in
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

_OWN_STANDARD = {"mile / gallon": "kilometer / liter", "degree": "degree"}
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
class Quantity:
    span: tuple[int, int]
    """The numeral with its scale words, or a whole range or date. This is what `**` marks enclose."""
    value: float
    """For a range: its middle. For a date: its year, or 0."""
    extent: tuple[int, int]
    """All that belongs to it: the numeral, its unit and any restatement in other units."""
    is_date: bool = False
    is_name: bool = False
    """As in `Apollo 11`."""
    bounds: tuple[float, float] | None = None
    unit_span: tuple[int, int] | None = None
    unit: str | None = None
    dimension: str | None = None
    standard_value: float | None = None
    standard_unit: str | None = None


def find_quantities(text: str) -> list[Quantity]:
    """In order. `5 km (3 mi)`, `6 ft 2 in` and `10 to 15 km` are one quantity each."""
    numerals = list(numerals_in(text))
    found: list[Quantity] = []
    while numerals:
        quantity = _take(text, numerals)
        if found and _restates(text, found[-1], quantity):
            stop = quantity.extent[1] + text.startswith((")", "]"), quantity.extent[1])
            found[-1] = replace(found[-1], extent=(found[-1].extent[0], stop))
        else:
            found.append(quantity)
    return found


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


def _take(text: str, numerals: list[Numeral]) -> Quantity:
    """The quantity that starts at the first numeral. Those that it uses are removed."""
    first = numerals.pop(0)
    if numerals and (joined := _feet_and_inches(text, first, numerals[0]) or _range(text, first, numerals[0])):
        del numerals[0]
        return joined
    if first.date or _is_year(text, first):
        return Quantity(first.span, first.value, first.extent, is_date=True)
    return replace(_quantity(first, first.extent), is_name=_is_name(text, first))


def _quantity(numeral: Numeral, extent: tuple[int, int]) -> Quantity:
    plain = Quantity(numeral.span, numeral.value, extent)
    if numeral.unit is None:
        return plain
    dimension, standard, factor, offset = _standard(numeral.unit)
    return replace(
        plain,
        unit_span=numeral.unit_span,
        unit=numeral.unit.name if numeral.unit.multiple == 1 else f"{numeral.unit.name} * {numeral.unit.multiple:g}",
        dimension=dimension,
        standard_value=numeral.value * factor + offset,
        standard_unit=standard,
    )


@cache
def _standard(unit: Unit) -> tuple[str, str | None, float, float]:
    if not unit.physical:
        return "money", unit.name, *conversion(unit, None)
    standard = _OWN_STANDARD.get(unit.name or "") or standard_unit(unit.name)
    dimension = DIMENSIONS.get(standard) or str(registry().Unit(unit.name).dimensionality)
    return dimension, standard, *conversion(unit, standard)


def _is_year(text: str, numeral: Numeral) -> bool:
    """`in 1500` is a year, and so is a bare 1500, but `1500 soldiers` is a count."""
    start, stop = numeral.span
    if numeral.unit or not re.fullmatch(r"1\d{3}|20\d\d|\d{3}", text[start:stop]):
        return False
    if _BEFORE_COUNT.search(text, max(start - 20, 0), start):
        return False
    counted, dated = _COUNTED.match(text, stop), _BEFORE_YEAR.search(text[max(start - 8, 0) : start])
    if numeral.value < 1000:
        return bool(dated and dated[0] != "(" and not counted)
    return bool(dated or not counted or (numeral.value > 1800 and numeral.value % 50))


def _is_name(text: str, numeral: Numeral) -> bool:
    start, stop = numeral.span
    named = _BEFORE_NAME.search(text, max(start - 30, 0), start)
    return bool(named and not numeral.unit and text[start:stop].isdigit() and not _COUNTED.match(text, stop))


def _feet_and_inches(text: str, feet: Numeral, inches: Numeral) -> Quantity | None:
    unit = re.compile(r"\s(?:inch(?:es)?|in)\b").match(text, inches.span[1])
    if not (unit and feet.unit == Unit("foot") and text[feet.extent[1] : inches.span[0]].isspace()):
        return None
    both = replace(feet, value=feet.value + inches.value / 12)
    return _quantity(both, (feet.span[0], unit.end())) if inches.value < 12 else None


def _range(text: str, low: Numeral, high: Numeral) -> Quantity | None:
    gap, before = text[low.extent[1] : high.extent[0]], text[max(low.extent[0] - 8, 0) : low.extent[0]]
    if not (_RANGE.fullmatch(gap) or (gap == " and " and before.lower() == "between ")):
        return None
    span, extent = (low.span[0], high.span[1]), (low.extent[0], high.extent[1])
    dated = _is_year(text, low) and not (high.unit and high.value > low.value and not _BEFORE_YEAR.search(before))
    if high.date or low.date or dated:
        short = not gap.strip(" -–") and not high.unit
        joined = (high.date or short or _is_year(text, high)) and not low.unit
        return Quantity(span, low.value if dated or low.date else high.value, extent, is_date=True) if joined else None
    if low.unit and low.unit != high.unit and (high.unit or low.unit.physical):
        return None
    scale = re.search(r"(?:thousand|[mb]illion|trillion)$", text[slice(*high.span)])
    times = next(numerals_in(f"1 {scale[0]}")).value if scale else 1
    bounds = (low.value * times if low.value * times <= high.value else low.value, high.value)
    middle = replace(high if high.unit else low, span=span, value=sum(bounds) / 2)
    return replace(_quantity(middle, extent), bounds=bounds)


def _restates(text: str, first: Quantity, second: Quantity) -> bool:
    if first.standard_value is None or second.standard_value is None or first.unit == second.unit:
        return False
    gap = text[first.extent[1] : second.extent[0]]
    if first.dimension != second.dimension or not (_ASIDE.fullmatch(gap) or _ALTERNATIVE.fullmatch(gap)):
        return False
    if first.dimension in ("money", "temperature"):  # Rates vary, and a difference converts without the offset.
        return True
    return math.isclose(first.standard_value, second.standard_value, rel_tol=ROUNDING)
