"""The `questions` step: the user's questions and generated ones, in one table."""

import logging
from itertools import chain, islice
from typing import Any

import polars as pl
import pyarrow as pa

from numkb.errors import NumkbError, raise_all
from numkb.storage.manifest import Report, Table
from numkb.storage.tables import QUESTIONS, write_table
from numkb.tasks.context import Context
from numkb.tasks.graph.arrays import Graph
from numkb.tasks.graph.catalogue import Catalogue
from numkb.tasks.questions.files import Question, read_questions
from numkb.tasks.questions.generate import generate

log = logging.getLogger("numkb")


def questions(context: Context) -> Report:
    settings = context.settings.questions
    catalogue = Catalogue(context.inputs["normalise"])
    given = read_questions([(split, file.path) for split, file in context.outside["question_files"]])
    topics, problems = link_topics(given, catalogue)
    if settings.unknown_topics == "error" and problems:
        remedy = "Check the IRIs, or keep such questions, scored as wrong, with --set questions.unknown_topics=keep."
        try:
            raise_all(problems)
        except NumkbError as error:
            raise NumkbError(f"{error}\n{remedy}") from None
    answers = _split_like(
        [each.answers for each in given], catalogue.ids([a for each in given for a in each.answers]).tolist()
    )
    rows: list[dict[str, Any]] = [
        {
            "id": str(question.id),
            "source": "given",
            "split": question.split,
            "question": question.text,
            "kind": question.kind,
            "topic_entities": question.topics,
            "answers": question.answers,
            "values": question.values,
            "topic_ids": topic_ids,
            "answer_ids": answer_ids,
            "extra": question.extra,
        }
        for question, topic_ids, answer_ids in zip(given, topics, answers, strict=True)
    ]
    graph = Graph.load(context.inputs["graph"].path)
    generated = generate(graph, catalogue, settings.generated, settings.seed, context.progress)
    for ids, iris in [("topic_ids", "topic_entities"), ("answer_ids", "answers")]:
        lists = [row[ids] for row in generated]
        found = catalogue.entities(list(chain.from_iterable(lists)))["iri"].to_list()
        generated = [row | {iris: each} for row, each in zip(generated, _split_like(lists, found), strict=True)]
    rows += [row | {"source": "generated", "values": []} for row in generated]
    if not any(row["split"] == "train" for row in rows):
        raise NumkbError(
            "There is no question to train on: none is given, and none was generated. "
            "Give --questions, or a KB whose entities are linked to each other."
        )
    table = pa.Table.from_pylist(rows, QUESTIONS)
    write_table(context.out / "questions.parquet", table, QUESTIONS)
    counts = {"given": len(given), "generated": len(generated), "with a topic not in the KB": len(problems)}
    counts["with no answer in the KB"] = sum(max(each, default=-1) < 0 for each in answers)
    return Report(counts=counts, tables=_tables(pl.DataFrame(table)))


def link_topics(questions: list[Question], catalogue: Catalogue) -> tuple[list[list[int]], list[str]]:
    """The ids of each question's topics that are in the KB, and a message for each question that lacks some."""
    lists = [question.topics for question in questions]
    linked, problems = [], []
    for question, ids in zip(questions, _split_like(lists, catalogue.ids(list(chain(*lists))).tolist()), strict=True):
        linked.append(list(dict.fromkeys(id_ for id_ in ids if id_ >= 0)))
        if not ids:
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
