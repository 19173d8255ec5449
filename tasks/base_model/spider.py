"""Reads Spider as it is published: `train_spider.json`, its own or Spider-Syn's, and the databases in SQLite."""

import sqlite3
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from numkb.answering.base_model.grammar import Action, Expecting, Invalid, query_of
from numkb.answering.base_model.reading import Reader
from numkb.answering.metrics import is_exact
from numkb.errors import NumkbError
from numkb.io.questions.splits import id_hash
from numkb.kb.relational.executor import TooManyRows
from numkb.storage.files import read_json
from numkb.tasks.base_model.examples import Asked, Translated, reader_of
from numkb.tasks.base_model.sql import Tables, translations

QUESTIONS = "train_spider.json"
DEV_SHARE = 6
"""One database in so many is held out."""
_WORDINGS = ("question", "SpiderQuestion", "SpiderSynQuestion")


@dataclass(frozen=True)
class SpiderDatabase:
    path: Path
    split: str
    questions: Mapping[tuple[str, str], Sequence[str]]
    """The wordings of each question, by its first wording and its SQL."""


def databases(files: Sequence[tuple[str, Path]], work: Path) -> list[SpiderDatabase]:
    """`files` are names with paths. A database with no question is left out, as those of Spider's dev set are."""
    files = [member for name, path in files for member in _members(name, path, work / "unpacked")]
    asked: dict[str, dict[tuple[str, str], list[str]]] = {}
    for path in (path for name, path in files if name.endswith(".json")):
        try:
            for record in read_json(path):
                wordings = [record[name] for name in _WORDINGS if name in record]
                known = asked.setdefault(record["db_id"], {}).setdefault((wordings[0], record["query"]), [])
                known += [each for each in dict.fromkeys(wordings) if each not in known]
        except (ValueError, TypeError, LookupError):
            raise NumkbError(f"{path} is not a JSON list of objects with db_id, question and query.") from None
    paths = {name.removesuffix(".sqlite"): path for name, path in files}
    names = sorted(asked.keys() & paths.keys(), key=id_hash)
    if len(names) < 2:
        raise NumkbError(f"base_training.files must hold {QUESTIONS}, and two or more of its databases as NAME.sqlite.")
    return [
        SpiderDatabase(paths[name], "train" if place % DEV_SHARE else "dev", asked[name])
        for place, name in enumerate(names)
    ]


def _members(name: str, path: Path, folder: Path) -> Iterator[tuple[str, Path]]:
    if not zipfile.is_zipfile(path):
        yield name, path
        return
    with zipfile.ZipFile(path) as archive:
        for member in archive.namelist():
            if member.endswith((".sqlite", QUESTIONS)) and not member.startswith("__MACOSX"):
                yield Path(member).name, Path(archive.extract(member, folder))


def examples_of(database: SpiderDatabase, work: Path) -> Iterator[tuple[Asked, list[Translated]]]:
    """Each question that has an answer in SQLite, with those of its wordings that could be translated."""
    reader = reader_of(database.path, work / "kbs" / database.path.stem)
    with closing(sqlite3.connect(f"{database.path.resolve().as_uri()}?mode=ro&immutable=1", uri=True)) as connection:
        connection.text_factory = lambda text: text.decode(errors="replace")
        listing = "SELECT lower(t.name), lower(c.name) FROM sqlite_master t, pragma_table_info(t.name) c"
        columns: dict[str, list[str]] = {}
        for table, column in connection.execute(listing):
            columns.setdefault(table, []).append(column)
        tables = Tables(reader.database, columns)
        for (first, sql), wordings in database.questions.items():
            with suppress(sqlite3.Error):
                if gold := _gold(connection.execute(sql).fetchall()):
                    found = (translate(reader, tables, text, sql, gold) for text in wordings)
                    yield Asked(reader, first, gold), list(filter(None, found))


def _gold(rows: list[tuple[Any, ...]]) -> dict[str, Any]:
    """Spider stores many numbers as text."""

    def typed(cell: Any) -> Any:
        with suppress(ValueError, TypeError):
            return float(cell)
        return cell.strip() or None if isinstance(cell, str) else None

    table = [cells for cells in (list(map(typed, row)) for row in rows) if any(each is not None for each in cells)]
    if not table or len(table[0]) > 1:
        return {"rows": table} if table else {}
    cells = [cell for (cell,) in table]
    return {"values": cells} if all(isinstance(each, float) for each in cells) else {"texts": list(map(str, cells))}


def translate(reader: Reader, tables: Tables, text: str, sql: str, gold: Mapping[str, Any]) -> Translated | None:
    reading = reader.read(text, most=len(reader.names))
    tried: list[list[Action]] = []
    for actions in (each for each in translations(sql, tables, reading) if each not in tried):
        tried.append(actions)
        with suppress(Invalid, Expecting, TooManyRows):
            query = next(query_of(reader.database, reading, actions, check=True).nested())
            result = (example := Translated(reader, reading, actions)).result()
            has_date = any(term.kind == "date" for term in query.select)  # The gold writes dates in any style.
            sizes = [
                len({str(each) for form in ("texts", "rows") for each in side.get(form, ())}) for side in (result, gold)
            ]
            if is_exact(result, gold) or (has_date and sizes[0] == sizes[1]):
                return example
    return None
