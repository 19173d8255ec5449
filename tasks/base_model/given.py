"""A user's questions, as the base model learns from them and is scored on them."""

import logging
from collections.abc import Iterator

import polars as pl

from numkb.answering.base_model.grammar import Invalid
from numkb.answering.base_model.notation import Notation
from numkb.answering.base_model.reading import Reader
from numkb.answering.metrics import has_answer
from numkb.engine.context import log_once
from numkb.errors import NumkbError
from numkb.io.questions.gold import gold_of, query_in
from numkb.tasks.base_model.examples import Asked, Translated


def given(reader: Reader, questions: pl.DataFrame) -> Iterator[tuple[Asked, Translated | None]]:
    """For rows of the questions table. Where one has a query and no answer, the query gives the gold."""
    notation = Notation(reader.database)
    for row in questions.iter_rows(named=True):
        gold, example = gold_of(row), None
        if text := query_in(row):
            reading = reader.read(row["question"], row["topic_ids"], most=len(reader.names))
            try:
                example = Translated(reader, reading, notation.actions(reading, text))
            except Invalid as error:
                cause = str(error) or "it is not a query of numkb's"
                if not has_answer(gold):
                    raise NumkbError(f"The `query` of question {row['id']} cannot be read: {cause}.") from None
                log_once("some questions have a `query` that cannot be read, so their answers are used", logging.INFO)
        gold = gold if has_answer(gold) else example.result() if example else {}
        yield Asked(reader, row["question"], gold, row["topic_ids"]), example
