"""Reads KBs with questions: `tables.json.gz`, and `SPLIT/NAME/` with `kb.nt.gz` and `questions.jsonl.gz`."""

import gzip
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from numkb.answering.base_model.grammar import Action, Expecting, Invalid, query_of
from numkb.answering.base_model.reading import Reader, Reading, nearest
from numkb.answering.base_model.results import result_of
from numkb.answering.metrics import is_exact
from numkb.config.settings import Settings
from numkb.engine.scheduler import run_steps
from numkb.kb.relational.database import Database
from numkb.kb.relational.executor import TooManyRows, solutions
from numkb.storage.manifest import Version
from numkb.storage.store import Store
from numkb.tasks.dag import select
from numkb.tasks.pretrain.base_model.sql import Tables, translations

WORDINGS = ("question", "question_syn")


@dataclass(frozen=True)
class Kb:
    name: str
    version: Version
    questions: list[dict[str, Any]]


@dataclass(frozen=True)
class Translated:
    """A wording of a question, with actions that give its gold answer."""

    reader: Reader
    reading: Reading
    actions: list[Action]


def prepared(dump: Path, folder: Path) -> Version:
    store = Store(folder)
    run_steps(Settings.model_validate({"pull": {"dumps": [str(dump)]}}), store, select(until="normalise"))
    return store.current("normalise")


def kbs_of(folder: Path, split: str, work: Path) -> Iterator[Kb]:
    """Each is prepared once, in a store of its own under `work`."""
    for dump in sorted(folder.glob(f"{split}/*/kb.nt.gz")):
        with gzip.open(dump.with_name("questions.jsonl.gz")) as lines:
            yield Kb(dump.parent.name, prepared(dump, work / "kbs" / dump.parent.name), list(map(json.loads, lines)))


def translated(folder: Path, split: str, work: Path) -> Iterator[list[Translated]]:
    """For each question, those of its wordings that could be translated."""
    schemas = {each["db_id"]: each for each in json.loads(gzip.decompress((folder / "tables.json.gz").read_bytes()))}
    for kb in kbs_of(folder, split, work):
        reader, schema = Reader(Database(kb.version)), schemas[kb.name]
        columns = {
            table.lower(): [name.lower() for owner, name in schema["column_names_original"] if owner == number]
            for number, table in enumerate(schema["table_names_original"])
        }
        tables = Tables(reader.database, columns)
        for question in kb.questions:
            texts = [] if question.get("suspect") else filter(None, map(question.get, WORDINGS))
            yield list(filter(None, (translate(reader, tables, text, question) for text in texts)))


def translate(reader: Reader, tables: Tables, text: str, gold: dict[str, Any]) -> Translated | None:
    reading, database = reader.whole(text), reader.database
    reading = reader.narrowed(reading, nearest(reader.relevance(reading), len(reading.columns)))
    tried: list[list[Action]] = []
    for actions in (each for each in translations(gold["sql"], tables, reading) if each not in tried):
        tried.append(actions)
        with suppress(Invalid, Expecting, TooManyRows):
            query = query_of(database, reading, actions, check=True)
            result = asdict(result_of(database, query, solutions(database, query)))
            has_date = any(term.kind == "date" for term in query.select)  # The gold writes dates in any style.
            sizes = [
                len({str(each) for form in ("texts", "rows") for each in side.get(form, ())}) for side in (result, gold)
            ]
            if is_exact(result, gold) or (has_date and sizes[0] == sizes[1]):
                return Translated(reader, reading, actions)
    return None
