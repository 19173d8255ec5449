"""Reads the tables of a CSV, Excel, Parquet or SQLite file. Each is held in memory."""

import io
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from typing import Any

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from numkb.errors import NumkbError
from numkb.io.csv_file import BLANK, likeliest_delimiter, lines_of, read_grid
from numkb.io.questions.splits import PACKED
from numkb.io.streams import Stream
from numkb.tasks.prepare.parse.tables.layout import laid_out
from numkb.tasks.prepare.parse.tables.table import ForeignKey, Table, column_name

MAX_FILE = 1 << 30
DECLARED = "declared"
_UNNAMED_SHEET = re.compile(r"(sheet|tabelle|feuil|hoja|foglio|blad|planilha) ?\d*", re.I)


def read_tables(stream: Stream, syntax: str) -> list[Table]:
    stem = re.sub(rf"(\.\w{{1,8}})?{PACKED}?$", "", stream.name.rpartition("/")[2], count=1, flags=re.I)
    return list(_READERS[syntax](stream.limited(MAX_FILE), stem))


def _tidy(cells: pl.DataFrame) -> pl.DataFrame:
    return cells.select(pl.all().str.strip_chars(BLANK).str.normalize("NFC").replace("", None))


def _csv(stream: Stream, stem: str) -> Iterator[Table]:
    if lines := lines_of(stream):
        delimiter = likeliest_delimiter(lines) or ","
        if (cells := _laid_out(read_grid(stream.name, lines, delimiter), stream.name, delimiter)) is not None:
            yield Table(stem, stream.name, cells, is_sheet=True, delimiter=delimiter)


def _laid_out(rows: pl.Series, place: str, delimiter: str | None = None) -> pl.DataFrame | None:
    width = pl.select(pl.lit(rows).list.len().max()).item() or 0
    grid = pl.DataFrame({str(at): rows.list.get(at, null_on_oob=True) for at in range(width)})
    return laid_out(_tidy(grid), place, delimiter) if width else None


def _workbook(stream: Stream, stem: str) -> Iterator[Table]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(stream.read()))
        sheets = {name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names}
    except CalamineError as error:
        raise NumkbError(f"{stream.name} cannot be read as a workbook ({error}). Save it again, or as CSV.") from error
    sheets = {name: rows for name, rows in sheets.items() if rows}
    for name, rows in sheets.items():
        texts = pl.Series([[_cell_text(cell) for cell in row] for row in rows], dtype=pl.List(pl.String))
        if (cells := _laid_out(texts, place := f"{stream.name}, sheet {name}")) is not None:
            yield Table(
                stem if len(sheets) == 1 and _UNNAMED_SHEET.fullmatch(name) else name, place, cells, is_sheet=True
            )


def _cell_text(cell: Any) -> str:
    if hasattr(cell, "total_seconds"):
        return f"PT{cell.total_seconds():f}S"
    return repr(cell).removesuffix(".0").lower() if isinstance(cell, float | bool) else str(cell)


def _parquet(stream: Stream, stem: str) -> Iterator[Table]:
    try:
        read = pq.read_table(pa.BufferReader(stream.read()))
        cells = pl.DataFrame(read.rename_columns(list(map(column_name, read.column_names))))
    except (pa.ArrowException, OSError, pl.exceptions.PolarsError) as error:
        raise NumkbError(f"{stream.name} is cut short or damaged ({error}). Download or copy it again.") from error
    columns = [each for each in cells if not each.name.startswith("__index_level_")]
    texts = {each.name: text for each in columns if (text := _column_text(each)) is not None}
    table = Table(stem, stream.name, _tidy(pl.DataFrame(texts)))
    if others := [each.name for each in columns if each.name not in texts]:
        table.notes.append(
            (f"{stream.name}: columns of bytes or structures are left out: {', '.join(others)}", "Flatten them")
        )
    yield table


def _column_text(column: pl.Series) -> pl.Series | None:
    if isinstance(column.dtype, pl.Duration):
        return column.dt.to_string("iso")
    if isinstance(column.dtype, pl.List) and not column.dtype.inner.is_nested() and column.dtype.inner != pl.Binary:
        return column.cast(pl.List(pl.String)).list.join(", ")
    if column.dtype.is_nested() or column.dtype == pl.Binary:
        return None
    return column.fill_nan(None).cast(pl.String) if column.dtype.is_float() else column.cast(pl.String)


def _sqlite(stream: Stream, stem: str) -> Iterator[Table]:
    """A copy in memory is read, so the file is never locked or written to. Views and virtual tables are not run."""
    content = bytearray(stream.read())
    content[18:20] = b"\1\1"  # A database in memory cannot be in write-ahead mode.
    try:
        with closing(sqlite3.connect(":memory:")) as database:
            database.deserialize(content)
            if len(content) % database.execute("PRAGMA page_size").fetchone()[0]:
                raise sqlite3.DatabaseError("its last page is not whole")
            database.execute("PRAGMA trusted_schema = OFF")
            database.text_factory = lambda raw: raw.decode(errors="replace")
            listing = "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage AND name NOT GLOB 'sqlite_*'"
            tables = [_sql_table(database, name, stream.name) for (name,) in database.execute(listing).fetchall()]
    except sqlite3.Error as error:
        raise NumkbError(f"{stream.name} is cut short or damaged ({error}). Download or copy it again.") from error
    for table in tables:
        table.declares_links = any(each.foreign_keys for each in tables)
        yield table


def _sql_table(database: sqlite3.Connection, name: str, file: str) -> Table:
    columns = database.execute("SELECT name, type, pk FROM pragma_table_xinfo(?)", [name]).fetchall()
    selected = ", ".join(_sql_text(column, declared) for column, declared, _ in columns)
    cursor = database.execute(f"SELECT {selected} FROM {_quoted(name)}")
    schema = dict.fromkeys((column_name(column) for column, _, _ in columns), pl.String)
    batches = [pl.DataFrame(rows, schema, orient="row") for rows in iter(lambda: cursor.fetchmany(1 << 16), [])]
    table = Table(name, f"{file}, table {name}", _tidy(pl.concat([pl.DataFrame(schema=schema), *batches])))
    if key := [column_name(column) for column, _, place in sorted(columns, key=lambda each: each[2]) if place]:
        table.key, table.key_origin = tuple(key), DECLARED
    links = database.execute('SELECT id, "table", "from", "to" FROM pragma_foreign_key_list(?) ORDER BY 1, seq', [name])
    for (_, target), parts in groupby(links, lambda each: each[:2]):
        own, theirs = zip(*(each[2:] for each in parts), strict=True)
        table.foreign_keys.append(
            ForeignKey(tuple(map(column_name, own)), target, tuple(filter(None, theirs)), DECLARED)
        )
    return table


def _sql_text(column: str, declared: str) -> str:
    """`quote` keeps all the digits of a float."""
    cell = _quoted(column)
    whole = f"CASE {cell} WHEN 0 THEN 'false' WHEN 1 THEN 'true' END" if declared.lower().startswith("bool") else "NULL"
    return (
        f"CASE typeof({cell}) WHEN 'blob' THEN NULL WHEN 'real' THEN quote({cell}) "
        f"ELSE coalesce({whole}, CAST({cell} AS TEXT)) END"
    )


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


_READERS = {"csv": _csv, "workbook": _workbook, "parquet": _parquet, "sqlite": _sqlite}
SYNTAXES = tuple(_READERS)
