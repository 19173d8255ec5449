"""Writes a table's numbers plainly, whatever their decimal mark, and finds the units in its titles."""

import re

import polars as pl

from numkb.errors import NumkbError
from numkb.tasks.prepare.parse.tables.table import Table
from numkb.text.spellings import CURRENCY_SIGN, SCALES
from numkb.text.units import written_unit

_MISSING = r"(?i)^(?:n/?a|n\.a\.|nan|null|none|nil|unknown|\\N|#[\w/]+[!?]?|[-–—.?…:]+)$"
_CELL = (
    rf"^(?<before>(?:{CURRENCY_SIGN} ?)?[-+−]?)(?<digits>\d(?:[\d.,'’ \u00a0\u202f]*\d)?|\.\d+)"
    r"(?<after>(?:[eE][-+]?\d+)?(?:\s?[^\d\s.,:/+-]\D{0,24}[23]?)?)$"
)
_FULL_WIDTH = {chr(code + 0xFEE0): chr(code) for code in range(ord("!"), ord("~") + 1)}
_NEGATIVES = (r"^\((.*\d.*)\)$", r"^(.*\d) ?-$")
"""As in accounts: `(310.5)` and `310.5-`."""
_GROUPS = r"[1-9]\d{{0,2}}(?:[{}'’ \u00a0\u202f]\d{{3}})+"
_WITH_MARK = {
    ".": rf"^(?:{_GROUPS.format(',')}|\d*)(?:\.\d+)?$",
    ",": rf"^(?:{_GROUPS.format('.')}|\d+)(?:,\d+)?$",
}
_IN_BRACKETS = re.compile(r"(?P<title>.*\w.*?)\s*(?:[(\[]|, | in )(?:in )?(?P<unit>[^()\[\]]+?)[)\]]?")
_AS_SUFFIX = re.compile(
    r"(?P<title>.*?[^\W_])[_ ](?P<unit>[ckm]?m|k?m_?[23²³]|sq_?(?:km|ft|mi)|ft|feet|inches|miles|kg|lbs?|mph|kph"
    r"|(?:(?:thousand|[mb]illion)s?[_ ])?(?:usd|eur|gbp)|(?:kilo|centi|milli)?(?:met(?:er|re)s|grams)|seconds|minutes)",
    re.I,
)


def read_numbers(table: Table, stated: str | None) -> None:
    """A column's decimal mark is the stated one, else what its cells show, else in a CSV file the other columns'."""
    split = {column.name: parts for column in table.cells if (parts := _numeric_parts(column)) is not None}
    shown = {name: _marks_shown(parts) for name, parts in split.items()}
    around = set().union(*shown.values()) if table.delimiter else set()
    usual = {".", ","} if table.delimiter == ";" else {"."}
    for name, parts in split.items():
        marks = {stated} if stated else shown[name] or (around if len(around) == 1 else usual)
        plain = _plain(parts, marks, f"{table.place}, column {name}", table.name)
        cells = table.cells[name]
        table.cells = table.cells.with_columns(
            pl.when(~cells.str.contains(_MISSING)).then(pl.coalesce(plain, cells)).alias(name)
        )
        table.numeric.add(name)
        if found := _unit_in(name, table.cells.columns):
            table.units[name] = found
    titles = [table.units.get(name, (name,))[0].lower() for name in table.cells.columns]
    table.units = {
        name: (title if titles.count(title.lower()) == 1 else name, unit) for name, (title, unit) in table.units.items()
    }


def _numeric_parts(column: pl.Series) -> pl.DataFrame | None:
    """Each cell's `digits`, what stands around them, and the marks that they fit. None for a column of text."""
    parts = _signed(column.str.replace_many(_FULL_WIDTH)).str.extract_groups(_CELL).struct.unnest()
    parts = parts.with_columns(
        pl.col("digits").str.contains(pattern).alias(mark) for mark, pattern in _WITH_MARK.items()
    )
    units = [
        each
        for each in parts["after"].drop_nulls().unique()
        if re.fullmatch(r"(e[-+]?\d+)?", each, re.I) or written_unit(each.strip())
    ]
    parts = parts.with_columns(pl.col(".", ",") & pl.col("after").is_in(units))
    numbers = parts.select((pl.col(".") | pl.col(",")).sum()).item()
    return parts if 2 * numbers > (~column.str.contains(_MISSING)).sum() else None


def _signed(cells: pl.Series) -> pl.Series:
    """With a minus before the digits. It is no sign where every cell has it, or on a year, as in `1990-`."""
    is_year = cells.str.contains(r"^\(?(?:1[5-9]|20)\d\d(?:\)| ?-)$")
    for pattern in _NEGATIVES:
        if not cells.str.contains(pattern).all():
            cells = pl.select(pl.when(is_year).then(cells).otherwise(cells.str.replace(pattern, "-$1"))).to_series()
    return cells.str.replace(rf"^[-−]({CURRENCY_SIGN} ?)", "$1-")


def _marks_shown(parts: pl.DataFrame) -> set[str]:
    return {mark for mark, other in (".,", ",.") if (parts[mark] & ~parts[other]).any()}


def _plain(parts: pl.DataFrame, marks: set[str], place: str, table: str) -> pl.Series:
    """Null for a cell that is no number."""
    digits = pl.col("digits")
    readings = {
        mark: pl.when(mark).then(digits.str.replace_all(rf"[^\d{mark}]", "").str.replace(",", ".", literal=True))
        for mark in sorted(marks)
    }
    if len(marks) > 1 and not (unsure := parts.filter(readings["."] != readings[","])).is_empty():
        raise NumkbError(
            f"{place}: {unsure['digits'][0]} is ambiguous, since the mark may be decimal or may group thousands. "
            f"Say which is decimal in a profile (normalise.profile), like tables: {{{table}: {{decimal: ','}}}}."
        )
    number = pl.coalesce(readings.values()).str.replace(r"\.0+$", "")
    return parts.select(pl.col("before").str.replace("−", "-") + number + pl.col("after")).to_series()


def _unit_in(title: str, titles: list[str]) -> tuple[str, str] | None:
    """`Height (cm)`, `Height in cm` and `height_cm`. Beside a `(max)`, `(min)` is no minute."""
    title = title.translate(str.maketrans(_FULL_WIDTH))
    for found in filter(None, (_IN_BRACKETS.fullmatch(title), _AS_SUFFIX.fullmatch(title))):
        unit = (
            re.sub(r"_(?=\d)", "", found["unit"].lower()).replace("_", " ") if found.re is _AS_SUFFIX else found["unit"]
        )
        unit = re.sub(
            rf"(?i)\b({'|'.join(SCALES)})s?\b", lambda scale: scale[1].lower(), re.sub("^'?000s?$", "thousand", unit)
        )
        if written_unit(unit) and not (
            unit.lower() == "min" and title.replace(unit, "max").lower() in map(str.lower, titles)
        ):
            return found["title"], unit
    return None
