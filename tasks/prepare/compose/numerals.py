"""Writes numbers and quantities as people do."""

import math

import numpy as np

from numkb.kb.queries.bounds import customary_units
from numkb.kb.queries.language import Op
from numkb.tasks.prepare.compose.draft import Draft
from numkb.tasks.prepare.compose.measuring import Measuring
from numkb.text.formatting import show_value
from numkb.text.spellings import CARDINALS, ORDINALS
from numkb.text.units import comparable, conversion, declared_unit, unit_problem

_SPELT = {
    "meter": ("m", "meters", "metres"),
    "kilometer": ("km", "kilometers", "kilometres"),
    "centimeter": ("cm",),
    "foot": ("feet", "ft"),
    "mile": ("miles",),
    "kilometer ** 2": ("km²", "square km", "square kilometers", "sq km", "km2"),
    "mile ** 2": ("square miles", "sq mi"),
    "hectare": ("hectares",),
    "kilogram": ("kg", "kilograms"),
    "pound": ("pounds", "lbs"),
    "metric_ton": ("tonnes",),
    "minute": ("minutes",),
    "hour": ("hours",),
    "kilometer / hour": ("km/h",),
    "mile / hour": ("mph",),
}


def spelt_place(draft: Draft, k: int) -> str:
    return ORDINALS[k] if draft.chance(0.75) else f"{k}{ {2: 'nd', 3: 'rd'}.get(k, 'th') }"


def spelt_amount(draft: Draft, k: int) -> str:
    return CARDINALS[k] if k < len(CARDINALS) and draft.chance(0.55) else str(k)


def stated_near(draft: Draft, measuring: Measuring, values: list[float], op: Op) -> tuple[list[str], bool]:
    """Round numbers near the values, as people write them, and whether they have a unit."""
    if measuring.is_code:
        return [show_value(each, measuring.unit) for each in values], False
    if measuring.is_date:
        draft.need(values[0] > 100)
        if op == Op.EQUAL and draft.chance(0.5):
            return [f"the {int(values[0]) // 10}0s"], False
        return [str(int(each) if op == Op.EQUAL else round(each / 5) * 5) for each in values], False
    name = draft.schema.attribute_names[measuring.attribute]
    own, spelt = measuring.unit or next(iter(customary_units(name)), None), ""
    if own and not unit_problem(own) and (measuring.unit or draft.chance(0.8)):
        factors = {each: conversion(declared_unit(own), each)[0] for each in _SPELT if comparable(own, each)}
        if fitting := [each for each, factor in factors.items() if 1 <= abs(values[-1]) * factor < 2e7]:
            unit = draft.pick(fitting + [own] * 2 * (own in fitting))
            values, spelt = (
                [each * factors[unit] for each in values],
                draft.pick("    ") * (draft.chance(0.9)) + draft.pick(_SPELT[unit]),
            )
    elif not own and abs(values[-1]) < 100 and draft.chance(0.4):
        spelt = draft.pick(["%", " percent"])
    texts = [_written(draft, each, exact=op == Op.EQUAL) for each in values]
    return [*texts[:-1], texts[-1] + spelt], bool(spelt)


def _written(draft: Draft, value: float, exact: bool) -> str:
    value = float(f"{value:.{9 if exact else draft.pick([1, 2, 2])}g}")
    size = int(math.log10(abs(value) or 1)) // 3
    if 1 <= size <= 4 and not exact and draft.chance(0.75 if size > 1 else 0.12):
        lead = value / 1000**size
        said = (
            draft.pick(["a", "one", "1"])
            if lead == 1
            else spelt_amount(draft, int(lead))
            if lead % 1 == 0 and lead > 0
            else f"{lead:g}"
        )
        return f"{said} {('thousand', 'million', 'billion', 'trillion')[size - 1]}"
    return np.format_float_positional(value, trim="-") if value % 1 or draft.chance(0.5) else f"{value:,.0f}"
