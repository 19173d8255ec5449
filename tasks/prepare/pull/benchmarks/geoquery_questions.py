"""Writes GeoQuery's questions, with the answers that their gold SQL gives."""

import re
import sqlite3
from pathlib import Path
from typing import Any

from numkb.storage.files import read_json
from numkb.tasks.prepare.pull.benchmarks import GEO_DATABASE, GEO_QUERIES
from numkb.tasks.prepare.pull.benchmarks.files import Paths, Row, reading, write_rows
from numkb.tasks.prepare.pull.benchmarks.geoquery_kb import GEO, USA, Geography, connect, iri
from numkb.tasks.prepare.pull.benchmarks.geoquery_sql import ENTITY_COLUMNS, Query, patched

_SHORT_NAMES = {"dc": "district of columbia"}


def write_questions(paths: Paths, folder: Path) -> None:
    """A question whose answer is a number, or is empty, goes to `<split>_other.jsonl`."""
    files: dict[str, list[Row]] = {split + other: [] for split in ("train", "dev", "test") for other in ("", "_other")}
    path, queries = paths[GEO_DATABASE.name], paths[GEO_QUERIES.name]
    with reading(path), connect(path) as database, connect(path, cast=False) as uncast:
        importer = _Importer(database, uncast)
        with reading(queries):
            templates = list(read_json(queries))
        for number, template in enumerate(templates):
            with reading(queries, f"item {number + 1}"):
                for index, sentence in enumerate(template["sentences"]):
                    row = {"id": f"geo-{number:03}-{index:02}"} | importer.question(number, template, sentence)
                    files[sentence["question-split"] + ("" if row["answers"] else "_other")].append(row)
    write_rows(folder, files)


class _Importer:
    def __init__(self, database: sqlite3.Connection, uncast: sqlite3.Connection) -> None:
        self.database, self.uncast, self.geography = database, uncast, Geography(database)
        self.named: dict[tuple[str, str], list[str]] = {}
        for node, label in self.geography.labels.items():
            self.named.setdefault((node.removeprefix(GEO).partition("/")[0], label), []).append(node)
        for end in ("highest", "lowest"):
            for name, state in database.execute(f"SELECT {end}_point, state_name FROM highlow"):
                self.named.setdefault((f"{end}_point", name), []).append(self.geography.place(name, state))
        for name, state in database.execute("SELECT capital, state_name FROM state"):
            self.named.setdefault(("capital", name), []).append(iri("city", name, state))

    def question(self, number: int, template: Row, sentence: Row) -> Row:
        values = sentence["variables"]
        gold = re.sub(r'"(\w+)"', lambda name: "'" + values[name[1]].replace("'", "''") + "'", template["sql"][0])
        query = Query(patched(gold))
        result = self._result(query, self.database)
        return {
            "question": re.sub(r"\w+", lambda word: values.get(word[0], word[0]), sentence["text"]).strip(),
            "topic_entities": self._topics(values),
            **(
                {"answers": result, "answer_labels": [self.geography.labels[each] for each in result]}
                if query.entity
                else {"answers": [], "values": result}
            ),
            **query.labels(),
            "template": number,
            "query_split": template["query-split"],
            "sql": query.sql,
            "notes": self._notes(query, gold, result),
        }

    def _result(self, query: Query, database: sqlite3.Connection) -> list[Any]:
        rows = database.execute(query.runnable()).fetchall()
        if not (kind := query.entity):
            return [row[0] for row in rows if row[0] is not None]
        if kind == "place":
            return sorted({self.geography.place(*row[:2]) for row in rows})
        return sorted({iri(kind, *row[: 2 if kind == "city" else 1]) for row in rows})

    def _topics(self, values: dict[str, str]) -> list[str]:
        """A name stands for all its bearers, unless a state that the question names has one. No name means the USA."""
        values = {variable: _SHORT_NAMES.get(name, name) for variable, name in values.items()}
        states = [name for variable, name in values.items() if variable.startswith("state_name")]
        topics = []
        for variable, name in values.items():
            column = variable.rstrip("0123456789")
            bearers = sorted(
                self.named.get((column, name)) or self.named.get((ENTITY_COLUMNS[column.upper()], name), [])
            )
            topics += [each for each in bearers if each in (iri("city", name, state) for state in states)] or bearers
        return topics or [USA]

    def _notes(self, query: Query, gold: str, result: list[Any]) -> list[str]:
        runners_up = query.runners_up()
        keys = [row[-1] for row in self.database.execute(runners_up)] if runners_up else []
        holds = {
            "sql_patched_for_sqlite": query.sql != gold,
            "elevation_cast_changed_answer": list(map(str, self._result(query, self.uncast))) != list(map(str, result)),
            "limit_1_breaks_a_tie": len(keys) == 2 and keys[0] == keys[1],
            "gold_sql_suspect": query.sorts_another_table()
            or self._result(query.with_exact_capitals(), self.database) != result,
        }
        return [note for note, true in holds.items() if true]
