"""Finds the table in a sheet that a person laid out: below a title, with empty rows, totals and footnotes."""

import math
import re

import polars as pl

from numkb.errors import NumkbError
from numkb.io.csv_file import HEADER_WITHIN
from numkb.tasks.prepare.parse.tables.table import Table, column_name
from numkb.text.units import written_unit

MOST_TOTALS = 1000
_NUMBER = re.compile(r"[-+−]?[\d.,' ]*\d")
_YEAR = re.compile(r"(1[5-9]|20)\d\d")
_FOOTNOTE = r"(?i)^(?:(?:sources?|notes?|quelle)\b|[*†©#`])|(?: \S+){7}"
_TOTAL = r"(?i)\b(?:(?:sub)?totals?|sum|summe|gesamt|insgesamt|totale)\b|^(?:all|overall|average|mean):?$"
_ROW = "\0row"


def laid_out(grid: pl.DataFrame, place: str, delimiter: str | None) -> pl.DataFrame | None:
    """The cells under their titles, or None for a sheet that has no rows below a header."""
    filled = pl.sum_horizontal(pl.exclude(_ROW).is_not_null())
    grid = pl.DataFrame(column for column in grid if column.null_count() < len(column))
    grid = grid.with_row_index(_ROW, 1).filter(filled > 0) if grid.width else grid
    if grid.height < 2:
        return None
    top = grid.drop(_ROW).head(3 * HEADER_WITHIN).rows()
    at = _header_row(top)
    titles, body = list(top[at]), grid.slice(at + 1)
    _check_header(titles, top[at + 1 :], f"{place}, row {grid[_ROW][at]}")
    units = tuple(cell and cell.strip("-–—") for cell in next(iter(top[at + 1 :]), ()))
    if _is_row_of_units(units):
        titles = [
            f"{title} ({unit.strip('()[]')})" if unit else title for title, unit in zip(titles, units, strict=True)
        ]
        body = body.slice(1)
    columns = grid.columns[1:]
    is_repeat = pl.all_horizontal(pl.col(name).eq_missing(title) for name, title in zip(columns, top[at], strict=True))
    is_note = (filled == 1) & pl.col(columns[0]).str.contains(_FOOTNOTE).fill_null(False) & (len(columns) > 1)
    is_footnote = is_note.cum_min(reverse=True) | (is_note & pl.col(columns[0]).str.starts_with("# "))
    body = body.filter(~is_repeat & ~is_footnote)
    return _titled(body, titles, place, delimiter)


def _header_row(rows: list[tuple[str | None, ...]]) -> int:
    """The first row that is more than half full, unless a fuller row of titles follows it."""
    sizes = [sum(map(bool, row)) for row in rows]
    at = next(at for at, size in enumerate(sizes) if 2 * size > max(sizes))
    if at + 2 < len(rows) and sizes[at + 1] > sizes[at] and not _numbers(rows[at + 1]) and _numbers(rows[at + 2]):
        return at + 1
    return at


def _numbers(row: tuple[str | None, ...] | list[str | None]) -> list[str]:
    return [cell for cell in row if cell and _NUMBER.fullmatch(cell)]


def _check_header(titles: list[str | None], rows: list[tuple[str | None, ...]], place: str) -> None:
    numbers = [cell for cell in _numbers(titles) if not _YEAR.fullmatch(cell)]
    others = [row for row in rows if list(row) != titles]
    recurs = any(title and sum(row[at] == title for row in others) > 1 for at, title in enumerate(titles))
    counts_up = [cell.isdigit() and int(cell) - at for at, cell in enumerate(numbers)] in (
        [0] * len(numbers),
        [1] * len(numbers),
    )
    if recurs or (numbers and not (counts_up and len(numbers) > 2)):
        raise NumkbError(f"{place}: this looks like data, and not like a header. Add a row of titles above it.")
    if twice := [title for title in titles if title and titles.count(title) > 1]:
        raise NumkbError(f"{place}: two columns are called {twice[0]!r}. Rename one.")


def _is_row_of_units(row: tuple[str | None, ...]) -> bool:
    return bool(row) and not row[0] and all(written_unit(cell.strip("()[]")) for cell in row if cell)


def _titled(body: pl.DataFrame, titles: list[str | None], place: str, delimiter: str | None) -> pl.DataFrame:
    """A column with no title is left out if it is empty, or numbers the rows as pandas and R do."""
    named, last = [], max(at for at, title in enumerate(titles) if title)
    for at, (column, title) in enumerate(zip(body.drop(_ROW), titles, strict=True)):
        if title is None and at > last and delimiter and column.count():
            row = body.filter(column.is_not_null())[_ROW][0]
            raise NumkbError(
                f"{place}, row {row}: it has more cells than the header. Quote a cell that holds {delimiter!r}."
            )
        is_index = not at and column.str.contains(r"^\d+$").all() and column.is_unique().all()
        if title or (column.count() and not is_index):
            named.append(column.alias(column_name(" ".join((title or f"column {at + 1}").split()))))
    return pl.DataFrame(named)


def drop_totals(table: Table) -> None:
    """A row of totals is labelled so, or is the last and has only numbers. Half of its numbers must add up, or be
    means, since Total is also a company. Call this once the numbers are plain."""
    cells = table.cells
    texts = [each for each in cells if each.name not in table.numeric] or [cells[:, 0]]
    numbers = [each.cast(pl.Float64, strict=False) for each in cells if each.name in table.numeric]
    numbers = [
        each for each in numbers if not (each.diff() == 1).fill_null(False)[1:].all()
    ]  # In a count of rows, 1 and 2 make 3.
    labelled = pl.select(
        pl.any_horizontal(each.str.contains(_TOTAL).fill_null(False) for each in [*texts, cells[:, 0]])
    )
    rows = labelled.to_series().arg_true().to_list()[-MOST_TOTALS:]
    if cells.height > 2 and texts[0].name not in table.numeric and all(each[-1] is None for each in texts):
        rows.append(cells.height - 1)
    totals: list[int] = []
    for row in rows:
        sums = [_sums_up(column, row, totals) for column in numbers if column[row]]
        if any(sums) and 2 * sum(sums) >= len(sums):
            totals.append(row)
        elif row == cells.height - 1 and re.fullmatch(r"(grand )?total:?", str(cells[row, 0]), re.I):
            what = f"{table.place}: the last row is called {cells[row, 0]}, but does not add up, so it is kept"
            table.notes.append((what, "Delete it if it is a total"))
    table.cells = cells.filter(~pl.int_range(pl.len()).is_in(totals))


def _sums_up(column: pl.Series, row: int, totals: list[int]) -> bool:
    """Whether the cell is the sum or mean of all above it, or since the last total; in the first row, of all below."""
    parts = column.clone().scatter([*totals, row], None)
    since = totals[-1] if totals else 0
    runs = [run for run in (parts[:row], parts[since:row], parts[: len(parts) * (not row)]) if run.count() > 1]
    sums = [float(run.sum()) / divisor for run in runs if run.n_unique() > 1 for divisor in (1, run.count())]
    sums += [float(run.sum()) for run in runs]
    return any(math.isclose(column[row], each, rel_tol=1e-3) for each in sums)
