"""Puts a stated quantity into the unit of an attribute."""

import math
import re
from functools import cache
from typing import NamedTuple

from numkb.text.formatting import CODE, DATE
from numkb.text.quantities import Quantity
from numkb.text.units import Unit, comparable, conversion, text_unit, unit_problem

_CUSTOMARY = {
    r"elevation|altitude|depth|prominence": ("meter",),
    r"height": ("meter", "centimeter"),
    r"area|size|basin|watershed": ("kilometer ** 2", "meter ** 2"),
    r"length|distance|width|radius|diameter": ("kilometer", "meter"),
    r"weight|mass": ("kilogram",),
    r"speed": ("kilometer / hour",),
    r"temperature": ("degree_Celsius",),
    r"volume": ("kilometer ** 3", "meter ** 3"),
    r"duration|runtime|running time": ("minute",),
    r"density": ("1 / kilometer ** 2",),
}
"""Where the KB states no unit, the metric one that such an attribute usually has, and the next likeliest."""
_COUNTED = re.compile(r"^population( total)?$|inhabitants|^number of|\bcount$")
"""These have no unit, so no weight or length compares with them."""
FAR = 2.5
"""Orders of magnitude between a bound and the median, past which the next unit is tried."""
SLACK = 1e-9


class Bound(NamedTuple):
    low: float
    high: float
    """Values from `low` to `high` equal it: a year has many days, and a conversion has rounding."""
    assumed: str | None = None
    """The unit that the attribute is taken to have."""


def customary_units(attribute: str) -> tuple[str, ...]:
    """A name that ends in a unit, as `distance mi` does, has that one."""
    *words, last = attribute.split() or [""]
    if words and len(last) > 1 and last != "min" and (named := text_unit(last)) and named.physical and named.name:
        return (named.name,)
    return next((units for pattern, units in _CUSTOMARY.items() if re.search(pattern, attribute)), ())


def bound_of(quantity: Quantity, attribute: str, unit: str | None, median: float) -> Bound | None:
    """None if the two do not compare, as kilograms and metres. A bare number is in the attribute's unit."""
    value, stated, assumed = quantity.value, quantity.unit, None
    if quantity.is_date and quantity.until is None:
        return None
    if unit == DATE:
        return None if stated else Bound(value - SLACK, (quantity.until or value + 1) - SLACK)
    if unit == CODE:
        return None if stated else Bound(value, value)
    if stated is None and unit == "meter ** 2" and median >= 1e6 > value:  # Such areas are shown in km².
        stated = Unit("kilometer ** 2")
    if stated and stated.physical and stated.name:
        fitting = [each for each in ([unit] if unit else customary_units(attribute)) if _converts(stated, each)]
        if fitting:
            values = {each: value * _conversion(stated, each)[0] + _conversion(stated, each)[1] for each in fitting}
            near = [each for each in fitting if _orders_apart(values[each], median) < FAR - (len(fitting) > 1) / 2]
            value, assumed = values[(near or fitting)[0]], None if unit else (near or fitting)[0]
        elif re.search(r"\d ?m$", quantity.text, re.I):
            value *= 1e6
        elif unit or customary_units(attribute) or _COUNTED.search(attribute):
            return None
    elif stated:
        if unit and stated.name not in (None, unit):
            return None
        value *= stated.multiple
    return Bound(value - SLACK * abs(value), value + SLACK * abs(value), assumed)


def converted(value: float, unit: str | None, wanted: Unit) -> float | None:
    """None unless the value has another unit that converts."""
    if not unit or unit == wanted.name or not wanted.physical or not _converts(wanted, unit):
        return None
    factor, offset = _conversion(Unit(unit), wanted.name)
    return value * factor + offset


def _orders_apart(first: float, second: float) -> float:
    return abs(math.log10(abs(first / second))) if first and second else 0.0


@cache
def _converts(stated: Unit, target: str) -> bool:
    return unit_problem(target) is None and comparable(str(stated.name), target)


_conversion = cache(conversion)
