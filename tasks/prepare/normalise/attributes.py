"""Decides, property by property, which literals are numbers or codes, and in which unit they are compared."""

import re
from dataclasses import dataclass

import polars as pl

from numkb.io.times import EITHER, MAYBE_MINUTES, MINUTES_FIRST
from numkb.tasks.prepare.normalise.profile import NO_UNITS, Profile, matches
from numkb.text.formatting import CODE, DATE, TIME
from numkb.text.iri_names import schema_name
from numkb.text.spellings import CURRENCIES
from numkb.text.units import Unit, comparable, conversion, datatype_unit, declared_unit, standard_unit, text_unit

_CODE = re.compile(
    r"\b((post|zip|bar|area)?codes?|u?ids?|identifier|key|zip|postal|phone|telephone|fax|diall?ing"
    r"|isbn\d*|issn|iso|fips|ufi|naics|sic|cik|viaf|lccn|oclc|gnis|gnd|imdb|ssn|ean|upc|gtin"
    r"|(item|reference|serial|catalog|catalogue|registry|registration|account|card|customer|invoice|receipt"
    r"|licen[cs]e|passport|tracking|vat|contact|flight) (number|num|no))\b"
)
_MEASURE = re.compile(
    r"^(number|num|lines) of |\b(count|rating|score|rank|votes|price|cost|sizes?|length|diameter|weight|speed"
    r"|rate|share|percent|percentage|users|subscribers|lines|calls|sales|date|year)$"
)
"""A name that ends in a measure is no code, whatever else it says: `imdb rating`."""
_LASTING = re.compile(r"\b(?:duration|length|runtime|(?:run|running|elapsed|lap) time|pace)\b")
_DATED = re.compile(r"\b(date|year|born|died|birth|death|founded|established)\b")
_COUNTED = re.compile(r"\b(population|inhabitants|count|number of)\b(?!.*\b(density|growth|rate|share|percent))")
_CLASS_SPECIFIC = re.compile(r"^(https?://dbpedia\.org/ontology/)[A-Z]\w*/(\w+)$")
_DBPEDIA_STANDARD = {"kilogram": "gram", "meter / second": "kilometer / hour"}

READINGS = pl.Schema(
    {
        "predicate": pl.String,
        "unit": pl.String,
        "iri": pl.String,
        "stored_unit": pl.String,
        "factor": pl.Float64,
        "offset": pl.Float64,
        "whole_numbers": pl.Boolean,
        "years": pl.Boolean,
        "usual_order": pl.String,
    }
)
"""How to read the numbers of one predicate that are written in one unit."""


@dataclass(frozen=True)
class Decisions:
    readings: pl.DataFrame
    as_text: list[tuple[str, int, str]]
    """Predicates that have number-like literals and stay text: IRI, how many, and why."""
    unknown_units: list[str]


def decide(classes: pl.DataFrame, profile: Profile) -> Decisions:
    """`classes` counts the literals of each predicate by their `split.LITERAL_CLASS`."""
    merged = (
        pl.col("predicate").str.replace(_CLASS_SPECIFIC.pattern, "${1}${2}") if profile.class_specific else "predicate"
    )
    readable, bare = pl.col("readable"), pl.col("readable") & pl.col("unit").is_null()

    def total(condition: pl.Expr) -> pl.Expr:
        return pl.col("count").filter(condition).sum()

    properties = classes.group_by(iri=merged).agg(
        written=pl.struct("predicate", "unit").filter(readable).unique(),
        numbers=total(readable),
        typed=total(readable & pl.col("typed")),
        text=total(~readable & pl.col("fault").is_null()),
        dates=total(readable & (pl.col("unit") == DATE)),
        literals=pl.sum("count"),
        digits=total(bare | (readable & pl.col("typed") & (pl.col("unit") != DATE))),
        padded=total(pl.col("padded")),
        whole=total(bare & pl.col("whole") & ~pl.col("dotted")),
        fractional=total(bare & ~pl.col("whole") & ~pl.col("dotted")),
        typed_dotted=total(pl.col("dotted") & pl.col("typed")),
        orders=pl.col("order").filter(~pl.col("order").is_in([EITHER, MAYBE_MINUTES])).unique(),
    )
    rows, as_text, unknown = [], [], set[str]()
    for each in properties.filter(pl.col("numbers") > 0).sort("iri").iter_rows(named=True):
        iri, name = each["iri"], schema_name(each["iri"])[0]
        years = bool(10 * each["dates"] >= each["numbers"] or (each["padded"] and _DATED.search(name)))
        spellings = [iri, *(written["predicate"] for written in each["written"])]
        numeric, text = (any(matches(told, one) for one in spellings) for told in (profile.numeric, profile.text))
        stated = profile.unit(iri)
        code = stated == CODE or (not numeric and not stated and _is_code(each, name, years))
        if not numeric and (why := "the profile says so" if text else stated != CODE and _why_text(each, code)):
            as_text.append((iri, each["numbers"], why))
            continue
        if code:
            rows += [(*written.values(), iri, CODE, 1.0, 0.0, False, False, None) for written in each["written"]]
            continue
        mostly_whole = each["whole"] > 0 and each["whole"] >= 9 * each["fractional"]
        whole_numbers = bool(_COUNTED.search(name)) or (mostly_whole and not each["typed_dotted"])
        units = {written["unit"]: _unit(written["unit"], profile) for written in each["written"]}
        unknown |= {str(unit.name) for written, unit in units.items() if _is_unknown(written, unit)}
        declared = _declared(iri, profile, units)
        whole_numbers &= declared is None
        order = stated if stated in NO_UNITS else each["orders"][0] if len(each["orders"]) == 1 else None
        if TIME in units and (declared or order == MINUTES_FIRST or _LASTING.search(name)):
            units[TIME], order = Unit("second"), MINUTES_FIRST
        for written in each["written"]:
            unit = units[written["unit"]]
            if unit.name is None and declared:
                unit = Unit(declared.name, declared.physical, declared.multiple * unit.multiple)
            stored = _stored_unit(unit, None if profile.class_specific else declared)
            bare_years = years and written["unit"] is None
            rows.append((*written.values(), iri, stored, *conversion(unit, stored), whole_numbers, bare_years, order))
    return Decisions(pl.DataFrame(rows, READINGS, orient="row"), as_text, sorted(unknown))


def _is_code(counts: dict[str, int], name: str, years: bool) -> bool:
    """By its name, or by leading zeros."""
    if _CODE.search(name) and not _MEASURE.search(name):
        return True
    return 50 * counts["padded"] >= counts["numbers"] and not years and not counts["fractional"]


def _why_text(counts: dict[str, int], code: bool) -> str | None:
    if code and 2 * counts["digits"] < counts["literals"]:
        return "it is a code, and most of its values are not digits"
    if counts["numbers"] < counts["text"] and 4 * counts["typed"] < counts["text"]:
        return "most of its values are text"
    return None


def _unit(written: str | None, profile: Profile) -> Unit:
    """The profile may say what a unit is that numkb does not know."""
    if written in (None, DATE, TIME):
        return Unit(written, physical=False)
    unit = text_unit(str(written)) or datatype_unit(str(written))
    stated = unit.name and not unit.physical and profile.units.get(unit.name)
    return declared_unit(stated) if stated else unit


def _is_unknown(written: str | None, unit: Unit) -> bool:
    """Currencies are known, though they do not convert. All of DBpedia's other datatypes are such."""
    is_currency = unit.name in CURRENCIES.values() or "dbpedia.org/datatype/" in str(written)
    return not (unit.physical or is_currency or unit.name in (None, DATE, TIME))


def _declared(iri: str, profile: Profile, units: dict[str | None, Unit]) -> Unit | None:
    """The unit of a property's bare numbers: the profile's, or in DBpedia the standard unit of its typed twin."""
    if (name := profile.unit(iri)) and name not in NO_UNITS:
        return declared_unit(name)
    standards = {standard_unit(unit.name) for unit in units.values() if unit.physical and unit.name}
    if profile.class_specific and "/ontology/" in iri and len(standards) == 1:
        return declared_unit(_DBPEDIA_STANDARD.get(standard := standards.pop(), standard))
    return None


def _stored_unit(unit: Unit, declared: Unit | None) -> str | None:
    if not (unit.physical and unit.name):
        return unit.name
    if declared and declared.physical and declared.name and comparable(unit.name, declared.name):
        return declared.name
    return standard_unit(unit.name)
