"""The `questions` step: the user's questions and generated ones, in one table."""

import logging
from itertools import chain, islice
from typing import Any

import polars as pl
import pyarrow as pa

from numkb.config.settings import Settings
from numkb.engine.context import Context
from numkb.errors import NumkbError, raise_all
from numkb.io.questions.files import Question, read_set
from numkb.kb.catalogue import Catalogue
from numkb.kb.relational.database import Database
from numkb.storage.manifest import Report, Table
from numkb.storage.tables import QUESTIONS, write_table
from numkb.tasks.prepare.questions.checks import KEEP
from numkb.tasks.prepare.questions.generate import ANY_SPLIT, generate
from numkb.tasks.prepare.subgraph_import.imported import Imported

log = logging.getLogger("numkb")

SHARES = {"ordinal": 0.5, "nested": 0.12, "1-hop": 0.28, "2-hop": 0.1}
"""The kinds that the paper's models can answer: they start from a topic, and end in entities."""


def questions(context: Context) -> Report:
    settings = context.settings.questions
    catalogue = Catalogue(context.inputs["normalise"])
    source = context.external["question_files"]
    left_out = 0
    if isinstance(source, Imported):
        rows = source.questions(catalogue)
    else:
        read = read_set([(split, file.path) for split, file in source])
        rows, left_out = _given(read.questions, catalogue, context.settings), sum(read.left_out.values())
    for iris, ids in [("topic_entities", "topic_ids"), ("answers", "answer_ids")]:
        lists = [row[iris] for row in rows]
        found = catalogue.ids(list(chain.from_iterable(lists))).tolist()
        rows = [row | {ids: each} for row, each in zip(rows, _split_like(lists, found), strict=True)]
    unlinked = sum(min(row["topic_ids"], default=-1) < 0 for row in rows)
    unanswerable = sum(max(row["answer_ids"], default=-1) < 0 for row in rows)
    rows = [row | {"topic_ids": list(dict.fromkeys(id_ for id_ in row["topic_ids"] if id_ >= 0))} for row in rows]
    given = sum(row["source"] == "given" for row in rows)
    wanted = settings.generated if given == len(rows) else 0  # An export brings its generated questions along.
    if wanted:
        mix = {kind: {ANY_SPLIT: round(share * wanted)} for kind, share in SHARES.items()}
        database = Database(context.inputs)
        rows += generate(database, mix, "generated", settings.seed, context.progress, needs_topics=True)
    if (rows or isinstance(source, Imported)) and not any(row["split"] == "train" for row in rows):
        remedy = "Give --questions, or a KB whose entities are linked to each other."
        if isinstance(source, Imported):
            remedy = "Add a train file to the subgraphs, name one file to have it split, or raise questions.generated."
        raise NumkbError(f"There is no question to train on: none is given, and none was generated. {remedy}")
    table = pa.Table.from_pylist(rows, QUESTIONS)
    write_table(context.out / "questions.parquet", table, QUESTIONS)
    counts = {"given": given, "generated": len(rows) - given, "with a topic not in the KB": unlinked}
    counts["with no answer in the KB"] = unanswerable
    if left_out:
        counts["test questions left out, as they have no answers"] = left_out
    return Report(counts=counts, tables=_tables(pl.DataFrame(table)))


def _given(given: list[Question], catalogue: Catalogue, settings: Settings) -> list[dict[str, Any]]:
    if settings.questions.unknown_topics == "error":
        remedy = f"Check the IRIs, or {KEEP}."
        try:
            raise_all(link_topics(given, catalogue, required=not settings.plans)[1])
        except NumkbError as error:
            raise NumkbError(f"{error}\n{remedy}") from None
    return [
        {
            "id": str(question.id),
            "source": "given",
            "split": question.split,
            "question": question.text,
            "kind": question.kind,
            "topic_entities": question.topics,
            "answers": question.answers,
            "values": question.values,
            "extra": question.extra,
        }
        for question in given
    ]


def link_topics(questions: list[Question], catalogue: Catalogue, required: bool) -> tuple[list[list[int]], list[str]]:
    """The ids of each question's topics that are in the KB, and a message for each question that lacks some."""
    lists = [question.topics for question in questions]
    linked, problems = [], []
    for question, ids in zip(questions, _split_like(lists, catalogue.ids(list(chain(*lists))).tolist()), strict=True):
        linked.append(list(dict.fromkeys(id_ for id_ in ids if id_ >= 0)))
        if not ids and required:
            problems.append(f"{question.place}: the question has no `topic_entities`.")
        elif -1 in ids:
            problems.append(f"{question.place}: the topic {question.topics[ids.index(-1)]} is not in the KB.")
    return linked, problems


def _split_like(lists: list[list[Any]], flat: list[Any]) -> list[list[Any]]:
    items = iter(flat)
    return [list(islice(items, len(each))) for each in lists]


def _tables(table: pl.DataFrame) -> list[Table]:
    sizes = table.group_by("source", "kind").agg(
        (pl.col("split") == split).sum().alias(split) for split in ("train", "dev", "test")
    )
    examples = table.filter(pl.col("source") == "generated").group_by("kind", maintain_order=True).head(4)
    examples = examples.select("kind", "question", pl.col("answers").list.len())
    return [
        Table(title=title, columns=rows.columns, rows=rows.rows())
        for title, rows in [("Questions", sizes.sort("source", "kind")), ("Generated examples", examples)]
    ]
