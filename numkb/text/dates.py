"""Dates as fractional years, in which every month has 31 days, so that a date can be read back exactly."""

from typing import Any

MONTHS = "january february march april may june july august september october november december".split()
DAYS = 12 * 31
DAY = 86_400
"""In seconds."""


def fractional_year(year: Any, month: Any = 1, day: Any = 1) -> Any:
    """Takes numbers, or polars expressions."""
    return year + ((month - 1) / 12 + (day - 1) / DAYS)


def calendar_date(value: float) -> tuple[int, int, int, int]:
    """The year, month, day and second of the day of a fractional year."""
    year, seconds = divmod(round(value * DAYS * DAY), DAYS * DAY) if abs(value) < 1e5 else (round(value), 0)
    days, seconds = divmod(seconds, DAY)
    return year, days // 31 + 1, days % 31 + 1, seconds
