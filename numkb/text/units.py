"""Recognises units in datatypes and in text, and converts between them with pint."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.parse import unquote

from numkb.text.iri_names import last_segment, words
from numkb.text.spellings import CURRENCIES, OTHER_UNITS, SCALES, UNIT_SYMBOLS, UNIT_WORD
from numkb.text.unit_codes import (
    CEFACT,
    DBPEDIA,
    UCUM,
    WIKIDATA,
    WIKIDATA_UNITS,
    WRITTEN,
    from_qudt,
    from_ucum,
    without_om_sense,
)

_SCALE = re.compile("|".join(rf"(?<![a-z]){word}" + r"(?![a-z])" * (len(word) < 4) for word in SCALES))
"""An abbreviation must stand alone, since `mil` also starts `mile`."""
_STANDARD = (
    "meter, meter ** 2, meter ** 3, kilogram, second, kelvin, meter / second, kilogram / meter ** 3, "
    "meter ** 3 / second, newton, joule, watt, pascal, volt, ampere, hertz, 1 / kilometer ** 2, byte, percent, "
    "coulomb, farad, ohm, degree"
).split(", ")


LONGEST_NAME = 200
"""A longer one is not looked up, since pint takes quadratic time over it."""


@dataclass(frozen=True)
class Unit:
    name: str | None
    """In pint's spelling if `physical`. Otherwise a currency or the like, or None for a bare multiple."""
    physical: bool = True
    multiple: float = 1.0


@cache
def registry() -> Any:
    import pint

    return pint.UnitRegistry()


def unit_problem(name: str) -> str | None:
    plain = re.fullmatch(r"(?:1\s*/)?(?:\s*[^\W\d][\w°]*\s*(?:(?:\*\*|\^)\s*-?\d)?\s*[*/]?){1,6}|%|°[CF]", name)
    return None if plain and _parse(name) else f"pint knows no unit {name!r}. Write it like kilometer ** 2."


def _parse(name: str) -> Unit | None:
    name, times = re.fullmatch(r"(.*?)(?: \* (\d+))?", name, re.S).groups()  # type: ignore[union-attr]
    try:
        return Unit(str(registry().Unit(name.removeprefix("1 * "))), multiple=float(times or 1))
    except Exception:  # pint's parser raises half a dozen unrelated errors.
        return None


@cache
def declared_unit(name: str) -> Unit:
    return _parse(name) or Unit(name, physical=False)


@cache
def datatype_unit(iri: str) -> Unit:
    """The unit that an IRI names. An unknown one, or a currency, compares only with itself."""
    name = last_segment(iri)
    if len(name) > LONGEST_NAME:
        unit = None
    elif iri.startswith(WRITTEN):
        name = unquote(iri.removeprefix(WRITTEN))
        unit = _parse(CEFACT[name]) if name in CEFACT else written_unit(name)
    elif iri.startswith(UCUM):
        name = iri.removeprefix(UCUM)
        unit = _parse(spelt) if (spelt := from_ucum(name)) else None
    elif iri.startswith(WIKIDATA):
        unit = declared_unit(WIKIDATA_UNITS[name]) if name in WIKIDATA_UNITS else None
    elif re.match(r"https?://qudt\.org/.*(unit|currency)/", iri):
        name = name.removeprefix("CCY_")
        unit = text_unit(name) if name in CURRENCIES else _parse(spelt) if (spelt := from_qudt(iri)) else None
    elif name in DBPEDIA:
        unit = declared_unit(DBPEDIA[name])
    else:
        unit = _from_words(words(without_om_sense(name))) if len(name) > 2 else text_unit(name)
    return unit or Unit(name, physical=False)


def _from_words(text: str) -> Unit | None:
    factors = []
    for part in text.split(" per "):
        first, _, rest = part.partition(" ")
        power = {"square": 2, "sq": 2, "cubic": 3, "cu": 3}.get(first)
        base = (rest if power else part).replace(" ", "_")
        if not re.fullmatch("[a-z_]+", base):
            return None
        factors.append(f"({base if _parse(base) else base.replace('_', ' * ')}) ** {power or 1}")
    return _parse(" / ".join(factors))


@cache
def text_unit(text: str) -> Unit | None:
    """The unit written beside a number. Only common spellings count: pint would read `3rd` as three rods."""
    if scale := _SCALE.search(text):
        rest = text.replace(scale[0], "", 1).strip()
        unit = text_unit(rest) if rest else Unit(None, physical=False)
        return unit and Unit(unit.name, unit.physical, unit.multiple * SCALES[scale[0]])
    if text in CURRENCIES:
        return Unit(CURRENCIES[text], physical=False)
    if text in OTHER_UNITS:
        return _parse(OTHER_UNITS[text])
    factors: list[str] = []
    for part in re.split(r"\s*/\s*| per ", text.rstrip(".")):
        match = re.fullmatch(r"(?:(sq|square|cu|cubic)\.? )?([A-Za-z]+)\^?([23²³])?", part)
        if part == "" and not factors:
            factors.append("1")
        elif match and (match[2] in UNIT_SYMBOLS or re.fullmatch(UNIT_WORD, match[2].lower())):
            power = 2 if (match[1] or match[3] or "x")[0] in "s2²" else 3 if match[1] or match[3] else 1
            factors.append(f"{match[2] if match[2] in UNIT_SYMBOLS else match[2].lower()} ** {power}")
        else:
            return None
    return _parse(" / ".join(factors).replace("inches", "inch")) if factors != ["1"] else None


def written_unit(text: str) -> Unit | None:
    """As `text_unit`, but in any case where that cannot mislead: `KM` is a kilometre, and `mM` is no millimetre."""
    case_is_free = len(text) > 2 or text.lower() in ("km", "kg", "cm", "ft")
    return text_unit(text) or (text_unit(text.lower()) if case_is_free else None)


@cache
def standard_unit(name: str) -> str:
    """The unit in which this one's dimension is stored, unless the profile declares one for the property."""
    root = _root(name)
    if name == "kilometer / liter":  # Fuel economy has the dimension of a population density.
        return name
    return next((each for each in _STANDARD if _root(each) == root), root)


def _root(name: str) -> str:
    return str(registry().Quantity(1.0, name).to_base_units().units)


def comparable(first: str, second: str) -> bool:
    return _root(first) == _root(second)


def conversion(unit: Unit, target: str | None) -> tuple[float, float]:
    """The factor and offset for which value × factor + offset is in the target unit."""
    if not unit.physical or unit.name == target:
        return unit.multiple, 0.0
    quantity = registry().Quantity
    offset = float(quantity(0.0, unit.name).to(target).magnitude)
    span = 1e6 if offset else 1.0  # A long span keeps the offset's rounding out of the factor.
    return unit.multiple * (float(quantity(span, unit.name).to(target).magnitude) - offset) / span, offset
