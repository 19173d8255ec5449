"""Reads the model-written KBs and questions: `NAME.ttl`, and `NAME.tsv` with a question and its query on each line.

A question that has no answer has `missing "WORDS"` in place of a query.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from numkb.answering.base_model.grammar import Invalid
from numkb.answering.base_model.notation import Notation
from numkb.answering.base_model.reading import Reader
from numkb.tasks.base_model.examples import Translated, reader_of

WRITTEN = Path(__file__).with_name("written")


def written(split: str, work: Path, most: int | None = None) -> Iterator[Translated]:
    for dump in sorted((WRITTEN / split).glob("*.ttl"))[:most]:
        reader = reader_of(dump, work / "written" / dump.stem)
        notation = Notation(reader.database)
        for line in dump.with_suffix(".tsv").read_text("utf-8").splitlines():
            yield example_of(reader, notation, *line.split("\t"))


def example_of(reader: Reader, notation: Notation, question: str, query: str) -> Translated:
    reading = reader.read(question, most=len(reader.names))
    if not (lacking := re.fullmatch('missing "(.*)"', query)):
        return Translated(reader, reading, notation.actions(reading, query))
    if not (found := re.search(re.escape(lacking[1]), question, re.I)):
        raise Invalid(f'"{lacking[1]}" is not in the question')
    places = (at for at, word in enumerate(reading.words) if found.start() < word.stop and word.start < found.end())
    return Translated(reader, reading, [], frozenset(places))
