"""Tells delimited triples from a table, and finds their columns."""

import re
from collections import Counter

from numkb.errors import NumkbError
from numkb.io.csv_file import cell_rows, likeliest_delimiter
from numkb.tasks.prepare.parse.dialect import Dialect
from numkb.text.iri_names import words

_TITLES = [
    re.compile(rf"(?:{names})(?: (?:entity|id|node|iri|uri|name|label|type|value))?")
    for names in (
        "subject|subj|head|source|from|s|h|node ?1|entity ?1",
        "predicate|pred|relation|relationship|rel|property|edge|label|p|r",
        "object|obj|tail|target|to|value|o|t|node ?2|entity ?2",
    )
]
_NUMBER = re.compile(r"[-+−]?[\d.,]*\d")


def delimited_dialect(name: str, lines: list[str]) -> Dialect | None:
    """None if no delimiter parts the lines."""
    _refuse_numbered(name, [line.split() for line in lines])
    if (delimiter := likeliest_delimiter(lines)) is None:
        return None
    plain = delimiter in "\t|"
    rows = [
        [cell.strip(' "') for cell in row]
        for row in ((line.split(delimiter) for line in lines) if plain else cell_rows(lines, delimiter, strict=False))
    ]
    is_kgtk = "node1" in rows[0]
    columns = tuple(
        at for titles in _TITLES for at in [at for at, cell in enumerate(rows[0]) if titles.fullmatch(words(cell))][:1]
    )
    if len(columns) == 3 and (is_kgtk or len(set(map(words, rows[0])) - {"", "id", "index"}) == 3):
        return Dialect("kgtk" if is_kgtk else "tabs", delimiter=delimiter, header=tuple(rows[0]), columns=columns)
    rows = [row[:-1] if row[-1] == "." else row for row in rows]
    width, count = Counter(map(len, rows)).most_common(1)[0]
    if width == 1 or 2 * count <= len(rows):
        return Dialect("csv") if len(rows[0]) > 1 and len(rows) > 1 and not plain else None
    rows = [row for row in rows if len(row) == width]
    if width != 3 or _has_titles(rows, plain):
        return Dialect("csv")
    subjects, _, objects = map(set, zip(*rows, strict=True))
    numeric_ids = all(map(str.isdigit, subjects | objects)) and bool(
        subjects & objects or any(each[0] == "0" != each for each in objects)
    )
    return Dialect("tabs", delimiter=delimiter, numeric_ids=numeric_ids)


def _has_titles(rows: list[list[str]], is_plain: bool) -> bool:
    """A predicate recurs, and a title does not. With tabs or bars, triples are likelier, so it takes more."""
    first, others = rows[0], [row for row in rows[1:] if row != rows[0]]
    if any(row[1] == first[1] for row in others) or (is_plain and any(row[0] == first[0] for row in others)):
        return False
    if not is_plain:
        return True
    heads_numbers = any(
        not _NUMBER.fullmatch(title)
        and sum(bool(_NUMBER.fullmatch(row[at])) for row in others) > max(1, 0.8 * len(others))
        for at, title in enumerate(first)
    )
    is_iri = re.search("[:/<]", first[0])
    return bool(others) and not is_iri and (heads_numbers or bool(re.search(r"\b(id|name|title)$", words(first[0]))))


def _refuse_numbered(name: str, rows: list[list[str]]) -> None:
    """OpenKE's files start with a count, and hold only ids, or a name and an id."""
    is_counted = len(rows[0]) == 1 and rows[0][0].isdigit()
    rest = rows[is_counted:]
    if rest and (
        all(len(row) == 3 and all(map(str.isdigit, row)) for row in rest)
        or (is_counted and all(len(row) > 1 and row[-1].isdigit() for row in rest))
    ):
        raise NumkbError(
            f"{name} holds integer ids, as OpenKE's files do, and not the names that they stand for. "
            "Give the triples with their names, such as train.txt, or put the names of entity2id.txt and "
            "relation2id.txt in place of the ids."
        )
