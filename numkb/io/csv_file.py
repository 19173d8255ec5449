"""Reads CSV and TSV, as spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import polars as pl
import pyarrow as pa

from numkb.errors import NumkbError
from numkb.io.encoding import decode
from numkb.io.streams import MAX_LINE, Stream

DELIMITERS = ",;\t|"
BLANK = " \t\r\n\xa0\u200b\ufeff"
SAMPLE = 200
HEADER_WITHIN = 20
"""The header is looked for in so many lines, since a title may stand above it."""


def lines_of(stream: Stream) -> list[str]:
    text = decode(stream.name, stream.read(), spreadsheet=True)
    return io.StringIO(text.rstrip("\x1a"), newline=None).readlines()


def find_header(lines: list[str], fits: Callable[[list[str]], bool]) -> tuple[int, str] | None:
    """The first line, counted from 0, and the delimiter that give two or more titles which `fits` accepts."""
    for number, line in enumerate(lines[:HEADER_WITHIN]):
        for delimiter in DELIMITERS:
            if delimiter in line and fits(line.split(delimiter)):
                return number, delimiter
    return None


@dataclass(frozen=True)
class Csv:
    name: str
    lines: list[str]
    header: int
    delimiter: str

    def records(self, field: Callable[[str], str], problems: list[str]) -> Iterator[tuple[str, dict[str, str]]]:
        """Each row with its place, keyed by the `field` of each title. Empty rows, comments and repeats of the
        header are passed over, and rows that cannot be read are added to `problems`."""
        rows = self._rows(problems)
        place, titles = next(rows, ("", []))
        names = [field(title) for title in titles]
        if twice := [name for name in names if name and names.count(name) > 1]:
            raise NumkbError(f"{place}: two columns stand for `{twice[0]}`. Rename one.")
        for place, cells in rows:
            if any(cells[len(names) :]):
                counts = f"it has {len(cells)} cells, and the header {len(names)}"
                problems.append(f"{place}: {counts}. Quote a cell that holds {self.delimiter!r}.")
            elif any(cells) and cells != titles and not (cells[0].startswith(("#", "```")) and not any(cells[1:])):
                yield place, {name: cell for name, cell in zip(names, cells, strict=False) if name}

    def _rows(self, problems: list[str]) -> Iterator[tuple[str, list[str]]]:
        reader = cell_rows(self.lines[self.header :], self.delimiter)
        while True:
            place = f"{self.name}, line {self.header + reader.line_num + 1}"
            try:
                yield place, [cell.strip(BLANK) for cell in next(reader)]
            except StopIteration:
                return
            except csv.Error as error:
                problems.append(_unreadable(place, error))


def cell_rows(lines: Iterable[str], delimiter: str, strict: bool = True) -> Any:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    # Spaces after a closing quote would be a fault, as an unclosed quote must be.
    unpadded = partial(re.compile(rf'(?<=[^"]") +(?={re.escape(delimiter)}|$)').sub, "")
    return csv.reader(map(unpadded, lines), delimiter=delimiter, skipinitialspace=True, strict=strict)


def likeliest_delimiter(lines: list[str]) -> str | None:
    """The one that gives most of the first lines the same number of cells. A comma may be a decimal mark."""

    def evenness(delimiter: str) -> int:
        widths = Counter(len(row) for row in cell_rows(lines[:SAMPLE], delimiter, strict=False) if len(row) > 1)
        return max(widths.values(), default=0)

    best = max(sorted(DELIMITERS, key=",".__eq__), key=evenness)
    return best if evenness(best) else None


def read_grid(name: str, lines: list[str], delimiter: str) -> pl.Series:
    """Each row as a list of cells."""
    reader, batches = cell_rows(lines, delimiter), []
    try:
        while batch := list(islice(reader, 1 << 16)):
            batches.append(pl.Series(pa.array(batch, pa.list_(pa.string()))))
    except csv.Error as error:
        raise NumkbError(_unreadable(f"{name}, line {reader.line_num}", error)) from error
    return pl.concat(batches)


def _unreadable(place: str, error: csv.Error) -> str:
    return f"{place}: this row cannot be read ({error}). Close its quotes, and double those inside a cell."
