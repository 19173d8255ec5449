"""Reads questions from CSV and TSV, as spreadsheets save them."""

import ast
import csv
import io
import json
import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from numkb.errors import NumkbError
from numkb.io.rdf import MID
from numkb.io.streams import HEAD, MAX_LINE

log = logging.getLogger("numkb")

DELIMITERS = ",;\t|"
HEADER_WITHIN = 20
"""The header is looked for in so many lines, since a title may stand above it."""

_COLUMNS = {
    "id": "id qid questionid",
    "question": "question questiontext",
    "topic_entities": "topicentities topicentity topics topic",
    "answers": "answers answer",
    "values": "values value",
    "kind": "kind",
    "split": "split",
}
_FIELDS = {spelling: name for name, spellings in _COLUMNS.items() for spelling in spellings.split()}
_BLANK = " \t\r\n\xa0\u200b\ufeff"
_NEXT_IRI = rf"(?=<|https?://|urn:|(?:ns:|fb:|/)?{MID})"
_IRI_GAP = re.compile(rf"[|\n\t]|[,;]\s|(?:[,;]|\s){_NEXT_IRI}")
"""An IRI may hold a comma or a semicolon, as `Washington,_D.C.` does."""
_GROUPED = re.compile(r"[+-]?\d{1,3}(?P<mark>[,.' \xa0\u202f])\d{3}((?P=mark)\d{3})*(?!(?P=mark))(?P<rest>[.,]\d+)?")


@dataclass(frozen=True)
class Sheet:
    name: str
    lines: list[str]
    header: int
    delimiter: str

    def records(self, problems: list[str], gold: bool) -> Iterator[tuple[str, dict[str, Any]]]:
        rows = self._rows()
        place, titles = next(rows)
        names = [_field(title) or title for title in titles]
        if twice := [name for name in _COLUMNS if names.count(name) > 1]:
            raise NumkbError(f"{place}: two columns stand for `{twice[0]}`. Rename one.")
        if "id" not in names:
            raise NumkbError(f"{place}: there is no `id` column. Add one, with a number or name for each question.")
        if not gold:
            names = ["" if name in ("answers", "values") else name for name in names]
        for place, cells in rows:
            if any(cells) and cells != titles and not (cells[0].startswith("#") and not any(cells[1:])):
                try:
                    yield place, self._record(names, cells)
                except ValueError as error:
                    problems.append(f"{place}: {error}.")

    def _rows(self) -> Iterator[tuple[str, list[str]]]:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
        # Spaces after a closing quote would be a fault, as an unclosed quote must be.
        padded = re.compile(rf'(?<=[^"]") +(?={re.escape(self.delimiter)}|$)')
        lines = (padded.sub("", line) for line in self.lines[self.header :])
        reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, strict=True)
        while True:
            place = f"{self.name}, line {self.header + reader.line_num + 1}"
            try:
                yield place, [cell.strip(_BLANK) for cell in next(reader)]
            except StopIteration:
                return
            except csv.Error as error:
                raise NumkbError(
                    f"{place}: this row cannot be read ({error}). Close its quotes, and double those inside a cell."
                ) from error

    def _record(self, names: list[str], cells: list[str]) -> dict[str, Any]:
        if any(cells[len(names) :]):
            raise ValueError(
                f"it has {len(cells)} cells, and the header {len(names)}. Quote a cell that holds {self.delimiter!r}"
            )
        record: dict[str, Any] = {}
        for name, cell in zip(names, cells, strict=False):
            if name in ("topic_entities", "answers"):
                record[name] = _items(name, cell, _IRI_GAP if ":" in cell else re.compile(r"[|\n\t,;]|\s" + _NEXT_IRI))
            elif name == "values":
                record[name] = [self._number(each) for each in _items(name, cell, re.compile(r"[|\n\t;]|,\s"))]
            elif name and cell:
                record[name] = cell
        return record

    def _number(self, item: Any) -> Any:
        """A comma is the decimal mark unless it groups thousands. Where it could do either, the file must say."""
        if not isinstance(item, str):
            return item
        text = item.replace("−", "-")
        if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
            raise ValueError(f"the value {item} is ambiguous. Write it without a comma")
        if (grouped := _GROUPED.fullmatch(text)) and not re.fullmatch(r"[+-]?(\d+\.|0,)\d+", text):
            text = text.replace(grouped["mark"], "")
        try:
            return float(text.replace(",", "."))
        except ValueError:
            raise ValueError(f"the value {item!r:.40} is not a number. Put | between numbers") from None


def find_sheet(name: str, raw: bytes | bytearray) -> Sheet | None:
    """The table in these bytes, or None if they are not one. A table is told by a header with a `question` column."""
    head = raw[:HEAD].decode(errors="replace").lstrip(_BLANK)
    if not head or re.match(r'((#|//).*\s+)*+(\{|\[\s*[{\[\]"]|\[\s*$)', head):
        return None
    if _header(_lines(head)):
        lines = _lines(_decoded(name, raw))
        if found := _header(lines):
            return Sheet(name, lines, *found)
    if re.search(r"\.[ct]sv\b[^/]*$", name, re.I) or re.match(rf"[\w \"]+[{DELIMITERS}][^{{]*$", _lines(head)[0]):
        raise NumkbError(
            f"{name}, line 1: this table has no header with a `question` column. Give it the columns id, question, "
            "topic_entities and answers, and save it as CSV in UTF-8."
        )
    return None


def _lines(text: str) -> list[str]:
    return io.StringIO(text.rstrip("\x1a"), newline=None).readlines()


def _field(title: str) -> str | None:
    return _FIELDS.get(re.sub(r"[\W_]", "", title.lower()))


def _header(lines: list[str]) -> tuple[int, str] | None:
    for number, line in enumerate(lines[:HEADER_WITHIN]):
        for delimiter in DELIMITERS:
            fields = [_field(title) for title in line.split(delimiter)]
            if "question" in fields and len(set(fields) - {None}) > 1 and "\0" not in line and "{" not in line:
                return number, delimiter
    return None


def _decoded(name: str, raw: bytes | bytearray) -> str:
    try:
        return raw.decode()
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        with suppress(UnicodeDecodeError):
            if raw.decode(errors="ignore").isascii():  # With UTF-8 in other places, it is damaged instead.
                text = raw.decode("cp1252")
                log.warning("%s is not UTF-8 (line %d), so it is read as Windows-1252", name, line)
                return text
        raise NumkbError(f"{name}, line {line}: this is not UTF-8. Save the file as CSV in UTF-8.") from error


def _items(name: str, cell: str, gap: re.Pattern[str]) -> list[Any]:
    """A cell's list: in brackets, as JSON or pandas write it, or items with a separator between them."""
    if not cell.startswith("["):
        return [item for each in gap.split(cell) if (item := each.strip(_BLANK + ",;"))]
    if not cell.endswith("]"):
        raise ValueError(f"the list in `{name}` has no closing bracket. Quote the whole cell")
    for read in (json.loads, lambda text: ast.literal_eval(re.sub(r"""(?<=['"])\s+(?=['"])""", ",", text))):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return list(read(cell))
    return [item.strip("\"'“”") for item in _items(name, cell.lstrip("[" + _BLANK)[:-1], gap)]
