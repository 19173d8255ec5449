"""Spider's databases as RDF: `tables.json.gz`, and `SPLIT/NAME/` with `kb.nt.gz` and `questions.jsonl.gz`."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from numkb.answering.base_model.reading import Reader
from numkb.tasks.base_model.examples import Translated, reader_of
from numkb.tasks.base_model.spider import translate
from numkb.tasks.base_model.sql import Tables


class Kb(NamedTuple):
    name: str
    reader: Reader
    questions: list[dict[str, Any]]


def spider_kbs(folder: Path, split: str, work: Path) -> Iterator[Kb]:
    for dump in sorted(folder.glob(f"{split}/*/kb.nt.gz")):
        with gzip.open(dump.with_name("questions.jsonl.gz")) as lines:
            name = dump.parent.name
            yield Kb(name, reader_of(dump, work / "kbs" / name), list(map(json.loads, lines)))


def translated(folder: Path, kb: Kb) -> Iterator[Translated]:
    schemas = json.loads(gzip.decompress((folder / "tables.json.gz").read_bytes()))
    schema = next(each for each in schemas if each["db_id"] == kb.name)
    columns = {
        table.lower(): [name.lower() for owner, name in schema["column_names_original"] if owner == number]
        for number, table in enumerate(schema["table_names_original"])
    }
    tables = Tables(kb.reader.database, columns)
    found = (translate(kb.reader, tables, each["question"], each["sql"], each) for each in kb.questions)
    return filter(None, found)
