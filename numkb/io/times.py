"""Reads dates, times of day and durations, a column at a time. Each reader adds `number`, `unit` and `fault`."""

import polars as pl

from numkb.text.dates import DAY, DAYS, MONTHS, fractional_year
from numkb.text.formatting import DATE, TIME, YEAR

DAY_FIRST, MONTH_FIRST, EITHER = "day/month", "month/day", "either"
"""The orders that a date like 03/04/1999 may be in."""
MINUTES_FIRST, MAYBE_MINUTES = "minutes:seconds", "hours or minutes"
"""The orders of 59:30, and of 9:30."""

_CLOCK = r"(?<hour>\d{1,3}):(?<minute>[0-5]?\d)(?::(?<second>[0-6]?\d(?:\.\d+)?|\.\d+))?"
_TWO_PARTS = r"^(?<minutes>\d{1,3}):(?<seconds>[0-5]\d(?:\.\d+)?)$"
_ZONE = r"(?:Z| ?UTC|(?<east>[-+])(?<hours>\d\d):?(?<minutes>\d\d))?"
_ISO = (
    rf"^(?<year>[-+]?\d{{1,12}})(?:-(?<month>\d\d?)(?:-(?<day>\d\d?))?)?(?:[T ](?:{_CLOCK}|\d\d))?{_ZONE}(?: \(.+\))?$"
)
_MONTH = "(?i:" + "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS) + r"|sept)\.?"
_NTH, _REST = r"(\d\d?)(?:st|nd|rd|th|\.)?", r"(\d{3,4})((?: \d\d?:\d\d(?::\d\d)?)?)$"
_NUMERIC = r"^(\d\d?)[-/.](\d\d?)[-/.](\d{4})((?: \d\d?:\d\d(?::\d\d)?)?)$"
_REWRITES = {
    rf"^{_NTH}[- ](?:of )?({_MONTH}),?[- ]{_REST}": "$3-$2-$1$4",
    rf"^({_MONTH}) {_NTH},? {_REST}": "$3-$1-$2$4",
    rf"^({_MONTH}),? (\d{{4}})$": "$2-$1",
    r"^(\d{4})/(\d\d?)/(\d\d?)((?: \d\d?:\d\d(?::\d\d)?)?)$": "$1-$2-$3$4",
}
_SECONDS = {"Y": YEAR, "M": YEAR / 12, "W": 7 * DAY, "D": DAY, "h": 3600, "m": 60, "s": 1}
_PARTS = {name: rf"(?:(?<{name}>\d+(?:\.\d+)?){name.upper()})?" for name in _SECONDS}
_DURATION = "^-?P{Y}{M}{W}{D}(?:T{h}{m}{s})?$".format(**_PARTS)

UNTYPED_DATE = r"^(?:-\d{1,4}|\d{3,4})-(?:\d\d|\d\d?-\d\d?(?:[T ].*|Z|[-+]\d\d:\d\d)?)$|^-?\d{4}-\d$"
SPELT_DATE = "|".join([_NUMERIC, *_REWRITES])
UNTYPED_TIME = r"^\d{1,3}:(?:[0-5]\d(?:\.\d+)?|[0-5]?\d:(?:[0-5]?\d(?:\.\d+)?|\.\d+)(?:Z|[-+]\d\d:\d\d)?)$"
UNTYPED_DURATION = r"^-?P(?:\d+[YMWD])*T\d[\d.HMS]*[HMS]$|^P\d+[YMWD]\d+[MD](?:\d+D)?$"
"""`P3M` alone may as well be a product's code."""

_NO_FAULT = pl.lit(None, pl.String)


def read_dates(facts: pl.DataFrame) -> pl.DataFrame:
    """A time of day counts, in UTC, unless the datatype has none. Then no zone moves the date."""
    text, datatype = pl.col("text"), pl.col("datatype")
    parts = _parts(facts["text"], _ISO).with_columns(
        pl.col("month", "day").fill_null(1).clip(lower_bound=1),
        is_year=facts["datatype"].str.ends_with("gYear"),
        seconds=pl.when(~facts.select(datatype.str.contains("#(?:date|gYear.*)$")).to_series()).then(_since_midnight()),
    )
    year, month, day, seconds = pl.col("year"), pl.col("month"), pl.col("day"), pl.col("seconds").fill_null(0)
    valid = (month <= 12) & (day <= 31)
    value = fractional_year(year, month, day)
    if parts.select(((seconds // DAY) != 0).any()).item():
        twin = year % 400 + 2000  # The calendar repeats itself every 400 years.
        moved = pl.date(twin, month.clip(1, 12), 1) + pl.duration(days=day - 1 + seconds // DAY)
        in_utc = fractional_year(year - twin + moved.dt.year(), moved.dt.month(), moved.dt.day())
        value = pl.when(seconds // DAY != 0).then(in_utc).otherwise(value)
    value = pl.when("is_year").then(year).otherwise(value + seconds % DAY / DAY / DAYS)
    fault = pl.when(text.str.starts_with("--")).then(pl.lit("date with no year")).otherwise(pl.lit("not a date"))
    facts = facts.with_columns(number=parts.select(pl.when(valid).then(value)).to_series(), unit=pl.lit(DATE))
    return facts.with_columns(fault=pl.when(pl.col("number").is_null() & pl.col("typed")).then(fault))


def read_spelt_dates(facts: pl.DataFrame) -> pl.DataFrame:
    """`18 Jan 1535` and `18/01/1535`. Also adds the `order` that the numbers show. Where that is `EITHER`, `number`
    has the day first and `swapped` the month. With dots, the day is always first."""
    text = pl.col("text")
    first, second = (text.str.extract(_NUMERIC, group).cast(pl.Int8) for group in (1, 2))
    order = (
        pl.when((first > 12) | (first.is_not_null() & text.str.contains(r"^\d+\.")))
        .then(pl.lit(DAY_FIRST))
        .when(second > 12)
        .then(pl.lit(MONTH_FIRST))
        .when(first != second)
        .then(pl.lit(EITHER))
    )
    iso = text
    for pattern, replacement in _REWRITES.items():
        iso = iso.str.replace(pattern, replacement)
    iso = iso.str.replace(r"-([A-Za-z]{3})[A-Za-z]*\.?", "-$1").str.replace_many(
        {name[:3]: str(number) for number, name in enumerate(MONTHS, 1)}, ascii_case_insensitive=True
    )
    facts = facts.with_columns(order=order, text=iso)
    day_first, month_first = (
        read_dates(facts.with_columns(text.str.replace(_NUMERIC, each))) for each in ("$3-$2-$1$4", "$3-$1-$2$4")
    )
    return day_first.with_columns(swapped=month_first["number"]).with_columns(
        number=pl.when(order=MONTH_FIRST).then("swapped").otherwise("number"), fault=_NO_FAULT
    )


def read_times(facts: pl.DataFrame) -> pl.DataFrame:
    """Where an untyped time has two parts, it gets an `order`, and `swapped` takes them as minutes and seconds."""
    clock = _parts(facts["text"], f"^{_CLOCK}{_ZONE}$").select(_since_midnight()).to_series()
    short = _parts(facts["text"], _TWO_PARTS).select(60 * pl.col("minutes") + pl.col("seconds")).to_series()
    facts = facts.with_columns(number=clock.fill_null(short), swapped=pl.when(~pl.col("typed")).then(short))
    is_no_clock = clock.is_null() | (clock > DAY)
    order = pl.when(is_no_clock).then(pl.lit(MINUTES_FIRST)).otherwise(pl.lit(MAYBE_MINUTES))
    return facts.with_columns(
        order=pl.when(pl.col("swapped").is_not_null()).then(order), unit=pl.lit(TIME), fault=_NO_FAULT
    )


def read_durations(facts: pl.DataFrame) -> pl.DataFrame:
    """In seconds. A year and a month have their mean lengths."""
    lengths = [pl.col(name) * seconds for name, seconds in _SECONDS.items()]
    total = pl.when(pl.any_horizontal(pl.all().is_not_null())).then(pl.sum_horizontal(lengths))
    seconds = _parts(facts["text"], _DURATION).select(total).to_series()
    sign = pl.when(pl.col("text").str.starts_with("-")).then(-1).otherwise(1)
    return facts.with_columns(number=sign * seconds, unit=pl.lit("s"), fault=_NO_FAULT)


def _parts(texts: pl.Series, pattern: str) -> pl.DataFrame:
    """The pattern's groups as numbers. `east` is the zone's sign."""
    groups = texts.str.extract_groups(pattern).struct.unnest()
    return groups.with_columns(pl.col("^east$") + "1").cast(pl.Float64, strict=False)


def _since_midnight() -> pl.Expr:
    offset = (pl.col("east") * (60 * pl.col("hours") + pl.col("minutes"))).fill_null(0)
    return 60 * (60 * pl.col("hour") + pl.col("minute") - offset) + pl.col("second").fill_null(0)
