"""Dates as fractional years, in which every month has 31 days, so that a date can be read back exactly."""

import math
from typing import Any

MONTHS = "january february march april may june july august september october november december".split()
DAYS = 12 * 31


def fractional_year(year: Any, month: Any = 1, day: Any = 1) -> Any:
    """Takes numbers, or polars expressions."""
    return year + ((month - 1) / 12 + (day - 1) / DAYS)


def calendar_date(value: float) -> tuple[int, int, int]:
    """The year, month and day of a fractional year."""
    year = math.floor(value + 1e-9)
    month, day = divmod(round((value - year) * DAYS), 31)
    return year, month + 1, day + 1
