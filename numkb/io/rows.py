"""Reads records from JSON Lines, JSON, CSV and TSV, as editors and spreadsheets save them."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from numkb.errors import NumkbError
from numkb.io.csv_file import BLANK, Csv, find_header, lines_of
from numkb.io.json_file import is_json, read_json
from numkb.io.streams import Stream, open_members

MAX_FILE = 256 << 20

_SYNONYMS = {"sentence": "text", "pageid": "page_id", "labeler": "labeller", "annotator": "labeller"}
_FORMULA = r"'*[=+\-@\t\r]"


@dataclass(frozen=True)
class Row:
    place: str
    fields: dict[str, Any]

    @classmethod
    def of(cls, place: str, record: dict[str, Any]) -> "Row":
        synonyms_first = sorted(record, key=lambda key: _name(key) == str(key).strip().lower())
        return cls(place, {_name(key): record[key] for key in synonyms_first})

    def word(self, name: str) -> str | None:
        """A field as trimmed text, or None if it is absent or empty."""
        value = self.fields.get(name)
        if isinstance(value, dict | list) or re.search("[\ud800-\udfff]", str(value)):
            raise ValueError(f"`{name}` must be a text or a number")
        return None if value is None else unicodedata.normalize("NFC", str(value)).strip(BLANK) or None

    def key(self, name: str) -> str | None:
        """A field that names something. pandas writes `12.0` for 12 in a column with gaps."""
        return (word := self.word(name)) and re.sub(r"^(\d+)\.0$", r"\1", word)

    def needed(self, name: str) -> str:
        if (value := self.word(name)) is None:
            raise ValueError(f"`{name}` is missing or empty")
        return value


def as_text(cell: str) -> str:
    """The cell with an apostrophe before it, if a spreadsheet would run it as a formula. Reading undoes this."""
    return f"'{cell}" if re.match(_FORMULA, cell) else cell


def opened(path: Path) -> Iterator[Stream]:
    if not path.exists():
        raise NumkbError(f"There is no file {path}.")
    if path.is_dir():
        raise NumkbError(f"{path} is a folder. Name the files in it.")
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise NumkbError(f"{path} is a workbook. Save it as CSV in UTF-8.")
    return open_members(str(path), path)


def read_rows(path: Path, problems: list[str], column: str = "text") -> Iterator[Row]:
    """A table's header is the first line that names `column`. Rows that cannot be read are added to `problems`."""
    for stream in opened(path):
        yield from rows_in(stream.limited(MAX_FILE), problems, column)


def rows_in(stream: Stream, problems: list[str], column: str) -> Iterator[Row]:
    if not is_json(stream):
        yield from _table(stream.limited(MAX_FILE), problems, column)
        return
    for place, value in read_json(stream, problems):
        if isinstance(value, dict):
            yield Row.of(place, value)
        else:
            problems.append(f"{place}: a row must be a JSON object.")


@lru_cache(1024)
def _name(title: str) -> str:
    plain = re.sub(r"[\W_]", "", title.lower())
    return _SYNONYMS.get(plain, plain)


def _table(stream: Stream, problems: list[str], column: str) -> Iterator[Row]:
    name, lines = stream.name, lines_of(stream)
    if not any(line.strip(BLANK) for line in lines):
        return
    header = find_header(lines, lambda titles: column in map(_name, titles))
    if header is None and _name(lines[0]) != column:
        raise NumkbError(
            f"{name}, line 1: this is neither JSON Lines nor a table with a `{column}` column. Add a header."
        )
    for place, cells in Csv(name, lines, *header or (0, "\t" if name.endswith(".tsv") else ",")).records(
        _name, problems
    ):
        yield Row(place, {field: re.sub(f"^'(?={_FORMULA})", "", cell) for field, cell in cells.items()})
