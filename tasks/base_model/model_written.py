"""Reads the model-written KBs, `NAME.ttl` or `NAME.sql`, and their questions.

`NAME.tsv` has a question and its query on each line. One that has no answer has `missing "WORDS"` in place of a query.
"""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from numkb.answering.base_model.grammar import Invalid
from numkb.answering.base_model.notation import Notation
from numkb.answering.base_model.reading import Reader
from numkb.tasks.base_model.examples import Translated, reader_of

WRITTEN = Path(__file__).with_name("written")


def written(split: str, work: Path, most: int | None = None) -> Iterator[Translated]:
    for questions in sorted((WRITTEN / split).glob("*.tsv"))[:most]:
        folder = work / "written" / questions.stem
        reader = reader_of(dump_of(questions, folder), folder / "store")
        notation = Notation(reader.database)
        for line in questions.read_text("utf-8").splitlines():
            yield example_of(reader, notation, *line.split("\t"))


def dump_of(questions: Path, folder: Path) -> Path:
    """A script is run, into a database in `folder`."""
    if not (script := questions.with_suffix(".sql")).exists():
        return questions.with_suffix(".ttl")
    folder.mkdir(parents=True, exist_ok=True)
    (path := folder / "kb.sqlite").unlink(missing_ok=True)
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script.read_text("utf-8"))
    return path


def example_of(reader: Reader, notation: Notation, question: str, query: str) -> Translated:
    reading = reader.read(question, most=len(reader.names))
    if not (lacking := re.fullmatch('missing "(.*)"', query)):
        return Translated(reader, reading, notation.actions(reading, query))
    if not (found := re.search(re.escape(lacking[1]), question, re.I)):
        raise Invalid(f'"{lacking[1]}" is not in the question')
    places = (at for at, word in enumerate(reading.words) if found.start() < word.stop and word.start < found.end())
    return Translated(reader, reading, [], frozenset(places))
