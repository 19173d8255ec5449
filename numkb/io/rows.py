"""Reads records from JSON Lines, JSON, CSV and TSV, as editors and spreadsheets save them."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from numkb.errors import NumkbError
from numkb.io.questions.sheets import DELIMITERS, HEADER_WITHIN
from numkb.io.streams import MAX_LINE, Stream, open_members

MAX_FILE = 256 << 20

_SYNONYMS = {"sentence": "text", "pageid": "page_id", "labeler": "labeller", "annotator": "labeller"}
_BLANK = " \t\r\n\xa0\u200b\ufeff"
_GAP = re.compile(r"(?:[\s\ufeff]|(?<![^\n])(?:#|//|```).*)*+")
_JSON = re.compile(r'\{|\[\s*(?:[{\[\]"]|$)')
_FORMULA = r"'*[=+\-@\t\r]"


@dataclass(frozen=True)
class Row:
    place: str
    fields: dict[str, Any]

    @classmethod
    def of(cls, place: str, record: Any) -> "Row":
        if not isinstance(record, dict):
            raise ValueError('a row must be an object, such as {"text": ...}')
        synonyms_first = sorted(record, key=lambda key: _name(key) == str(key).strip().lower())
        return cls(place, {_name(key): record[key] for key in synonyms_first})

    def word(self, name: str) -> str | None:
        """A field as trimmed text, or None if it is absent or empty."""
        value = self.fields.get(name)
        if isinstance(value, dict | list) or re.search("[\ud800-\udfff]", str(value)):
            raise ValueError(f"`{name}` must be a text or a number")
        return None if value is None else unicodedata.normalize("NFC", str(value)).strip(_BLANK) or None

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
        yield from rows_in(stream, problems, column)


def rows_in(stream: Stream, problems: list[str], column: str) -> Iterator[Row]:
    text = _decoded(stream)
    if looks_like_json(text):
        yield from _objects(stream.name, text, problems)
    elif text.strip(_BLANK):
        yield from _table(stream.name, text, column, problems)


def looks_like_json(text: str) -> bool:
    return bool(_JSON.match(text, _after_gap(text, 0)))


def _decoded(stream: Stream) -> str:
    raw = bytearray()
    while block := stream.read(1 << 22):
        raw += block
        if len(raw) > MAX_FILE:
            raise NumkbError(f"{stream.name} is larger than the limit of {MAX_FILE >> 20} MiB. Split it.")
    try:
        return raw.decode().rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise NumkbError(f"{stream.name}, line {line}: this is not UTF-8. Save the file as UTF-8.") from error


def _after_gap(text: str, at: int) -> int:
    return gap.end() if (gap := _GAP.match(text, at)) else at


@lru_cache(1024)
def _name(title: str) -> str:
    plain = re.sub(r"[\W_]", "", title.lower())
    return _SYNONYMS.get(plain, plain)


def _objects(name: str, text: str, problems: list[str]) -> Iterator[Row]:
    """Objects one after another, or in an array, each placed at the line on which it starts."""
    decoder, listed = json.JSONDecoder(strict=False), False
    at, line, counted = 0, 1, 0
    while (at := _after_gap(text, at)) < len(text):
        line, counted = line + text.count("\n", counted, at), at
        if text[at] in (",]" if listed else ",["):
            listed, at = listed if text[at] == "," else not listed, at + 1
            continue
        end = len(text) if listed else text.find("\n", at) % (len(text) + 1)
        whole = listed or text[at:end].strip() == "{"
        try:
            value, stop = decoder.raw_decode(text, at) if whole else decoder.raw_decode(text[at:end])
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "too deep or too long")
            problems.append(f"{name}, line {getattr(error, 'lineno', line) if whole else line}: not JSON ({cause}).")
            if whole:
                return
            at = end
            continue
        at = stop if whole else at + stop
        if isinstance(value, dict):
            yield Row.of(f"{name}, line {line}", value)
        else:
            problems.append(f"{name}, line {line}: a row must be a JSON object.")
    if listed:
        problems.append(f"{name}, line {line}: the array has no closing bracket, so the file may be cut short.")


def _header(name: str, lines: list[str], column: str) -> tuple[int, str]:
    for number, line in enumerate(lines[:HEADER_WITHIN]):
        for delimiter in DELIMITERS:
            if delimiter in line and column in map(_name, line.split(delimiter)):
                return number, delimiter
    if _name(lines[0]) == column:
        return 0, "\t" if name.endswith(".tsv") else ","
    raise NumkbError(f"{name}, line 1: this is neither JSON Lines nor a table with a `{column}` column. Add a header.")


def _table(name: str, text: str, column: str, problems: list[str]) -> Iterator[Row]:
    lines = io.StringIO(text).readlines()
    header, delimiter = _header(name, lines, column)
    rows = _cells(name, lines, header, delimiter, problems)
    place, titles = next(rows, ("", []))
    names = [_name(title) for title in titles]
    if twice := [each for each in names if each and names.count(each) > 1]:
        raise NumkbError(f"{place}: two columns stand for `{twice[0]}`. Rename one.")
    for place, cells in rows:
        if any(cells[len(names) :]):
            counts = f"it has {len(cells)} cells, and the header {len(names)}"
            problems.append(f"{place}: {counts}. Quote a cell that holds {delimiter!r}.")
        elif any(cells) and cells != titles and not (cells[0].startswith(("#", "```")) and not any(cells[1:])):
            yield Row(place, dict(zip(names, cells, strict=False)))


def _cells(
    name: str, lines: list[str], header: int, delimiter: str, problems: list[str]
) -> Iterator[tuple[str, list[str]]]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    padding = re.compile(rf'(?<=[^"]") +(?={re.escape(delimiter)}|$)')
    trimmed = (padding.sub("", line) for line in lines[header:])
    reader = csv.reader(trimmed, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        place = f"{name}, line {header + reader.line_num + 1}"
        try:
            yield place, [re.sub(f"^'(?={_FORMULA})", "", cell).strip(_BLANK) for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error as error:
            problems.append(f"{place}: this row cannot be read ({error}). Double the quotes inside a quoted cell.")
