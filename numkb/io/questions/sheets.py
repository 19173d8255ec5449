"""Reads questions from CSV and TSV, as spreadsheets save them."""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from numkb.errors import NumkbError
from numkb.io.csv_file import BLANK, DELIMITERS, Csv, find_header, lines_of
from numkb.io.json_file import is_json
from numkb.io.rdf import MID
from numkb.io.streams import Stream

_COLUMNS = {
    "id": "id qid questionid",
    "question": "question questiontext",
    "topic_entities": "topicentities topicentity topics topic",
    "answers": "answers answer",
    "values": "values value",
    "texts": "texts",
    "rows": "rows",
    "boolean": "boolean",
    "query": "query",
    "kind": "kind",
    "split": "split",
}
_FIELDS = {spelling: name for name, spellings in _COLUMNS.items() for spelling in spellings.split()}
_NEXT_IRI = rf"(?=<|https?://|urn:|(?:ns:|fb:|/)?{MID})"
_IRI_GAP = re.compile(rf"[|\n\t]|[,;]\s|(?:[,;]|\s){_NEXT_IRI}")
"""An IRI may hold a comma or a semicolon, as `Washington,_D.C.` does."""
_GROUPED = re.compile(r"[+-]?\d{1,3}(?P<mark>[,.' \xa0\u202f])\d{3}((?P=mark)\d{3})*(?!(?P=mark))(?P<rest>[.,]\d+)?")


def find_sheet(stream: Stream) -> Csv | None:
    """The table in this stream, or None if it is not one. A table is told by a header with a `question` column."""
    head = stream.head.decode(errors="replace").lstrip(BLANK).splitlines()
    if not head or is_json(stream):
        return None
    if find_header(head, _is_header) and (header := find_header(lines := lines_of(stream), _is_header)):
        if "id" not in map(_field, lines[header[0]].split(header[1])):
            raise NumkbError(
                f"{stream.name}, line {header[0] + 1}: there is no `id` column. "
                "Add one, with a number or name for each question."
            )
        return Csv(stream.name, lines, *header)
    if re.search(r"\.[ct]sv\b[^/]*$", stream.name, re.I) or re.match(rf"[\w \"]+[{DELIMITERS}][^{{]*$", head[0]):
        raise NumkbError(
            f"{stream.name}, line 1: this table has no header with a `question` column. Give it the columns id, "
            "question, topic_entities and answers, and save it as CSV in UTF-8."
        )
    return None


def sheet_records(sheet: Csv, problems: list[str], gold: bool) -> Iterator[tuple[str, dict[str, Any]]]:
    """Without `gold`, the cells of answers are not read."""
    unread = () if gold else ("answers", "values", "texts")
    others: set[str] = set()

    def field(title: str) -> str:
        repeated = title in others
        others.add(title)
        return _field(title) or ("" if repeated else title)

    for place, cells in sheet.records(field, problems):
        try:
            read = {name: _cell(name, cell) for name, cell in cells.items() if name not in unread}
        except ValueError as error:
            problems.append(f"{place}: {error}.")
        else:
            yield place, {name: value for name, value in read.items() if value != ""}


def _field(title: str) -> str | None:
    return _FIELDS.get(re.sub(r"[\W_]", "", title.lower()))


def _is_header(titles: list[str]) -> bool:
    fields = set(map(_field, titles)) - {None}
    return "question" in fields and len(fields) > 1 and not re.search(r"[\0{]", "".join(titles))


def _cell(name: str, cell: str) -> Any:
    if name in ("topic_entities", "answers"):
        return _items(name, cell, _IRI_GAP if ":" in cell else re.compile(r"[|\n\t,;]|\s" + _NEXT_IRI))
    if name == "values":
        return [_number(each) for each in _items(name, cell, re.compile(r"[|\n\t;]|,\s"))]
    if name == "boolean":
        return {"true": True, "yes": True, "false": False, "no": False}.get(cell.lower(), cell)
    if name == "texts" and cell:
        return _items(name, cell, re.compile(r"[|\n]"))
    with suppress(ValueError, RecursionError):
        return json.loads(cell) if name == "rows" and cell.startswith("[") else cell
    return cell


def _number(item: Any) -> Any:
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


def _items(name: str, cell: str, gap: re.Pattern[str]) -> list[Any]:
    """A cell's list: in brackets, as JSON or pandas write it, or items with a separator between them."""
    if not cell.startswith("["):
        return [item for each in gap.split(cell) if (item := each.strip(BLANK + ",;"))]
    if not cell.endswith("]"):
        raise ValueError(f"the list in `{name}` has no closing bracket. Quote the whole cell")
    for read in (json.loads, lambda text: ast.literal_eval(re.sub(r"""(?<=['"])\s+(?=['"])""", ",", text))):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return list(read(cell))
    return [item.strip("\"'“”") for item in _items(name, cell.lstrip("[" + BLANK)[:-1], gap)]
