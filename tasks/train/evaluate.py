"""The `evaluate` step: every model's answers on dev and test, and their scores."""

import logging
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from typing import Any

import polars as pl
import pyarrow as pa

from numkb.answering.base import Answerer
from numkb.answering.base_model.answerer import BaseModelAnswerer
from numkb.answering.loading import answerer_of
from numkb.answering.metrics import has_answer, is_exact, judge_either
from numkb.answering.reasoner.examples import load_examples
from numkb.answering.reasoner.features import Features
from numkb.answering.reasoner.predictions import predict
from numkb.engine import checkpoints
from numkb.engine.context import Context
from numkb.io.questions.gold import gold_of
from numkb.kb.catalogue import Catalogue
from numkb.reports import scoring
from numkb.storage.lazy import picked
from numkb.storage.manifest import Report
from numkb.storage.tables import PREDICTIONS, SCORES, read_table, write_table
from numkb.tasks.base_model.given import given
from numkb.tasks.prepare.embed import embedder_of

log = logging.getLogger("numkb")

SUBGRAPH_MODELS = {"reasoner": "train-reasoner", "plugin": "train-plugin"}
MOST_STORED = 1000
"""Answers that a prediction keeps. All count for its F1."""
Row = dict[str, Any]


def evaluate(context: Context) -> Report:
    """Every question counts: one whose answer was not retrieved, or is not in the KB, is wrong."""
    rows = list(_on_subgraphs(context))
    if "train-planner" in context.inputs:
        rows += _planned(context)
    rows = _without_blind_test(rows)
    iris = iter(Catalogue(context.inputs["normalise"]).entities(list(chain(*(row["found"] for row in rows))))["iri"])
    predictions = pa.Table.from_pylist(
        [row | {"answers": list(islice(iris, len(row["found"])))} for row in rows], PREDICTIONS
    )
    table = pl.DataFrame(predictions)
    scores = pa.Table.from_pylist(scoring.score(table), SCORES)
    write_table(context.out / "predictions.parquet", predictions, PREDICTIONS)
    write_table(context.out / "scores.parquet", scores, SCORES)
    if scoring.is_dev_only(pl.DataFrame(scores)):
        log.warning("evaluate: %s", scoring.DEV_ONLY)
    questions = table.unique(["source", "id"])
    counts = {f"{split} questions": int((questions["split"] == split).sum()) for split in ("test", "dev")}
    return Report(counts={**counts}, tables=scoring.tables(pl.DataFrame(scores), table))


def _without_blind_test(rows: list[Row]) -> list[Row]:
    """A test split in which no question has an answer would score 0, whatever the model. Imports may bring one."""

    def is_test(row: Row) -> bool:
        return bool(row["source"] == "given" and row["split"] == "test")

    if any(row["answerable"] for row in rows if is_test(row)):
        return rows
    return [row for row in rows if not is_test(row)]


def _row(question: Row, model: str, found: list[int], values: list[float]) -> Row:
    hit, f1 = judge_either(found, values, question["answer_ids"], question["values"] or [])
    gold = {"gold": question["answers"], "gold_values": question["values"] or []}
    said = {"model": model, "found": found[:MOST_STORED], "values": values, "answered": bool(found or values)}
    scores = {"hit": hit, "f1": f1, "exact": hit and f1 == 1, "answerable": has_answer(gold_of(question))}
    return question | gold | said | scores


def _on_subgraphs(context: Context) -> Iterator[Row]:
    questions, examples = load_examples(context.inputs)
    questions = questions.with_row_index().filter(pl.col("split") != "train")
    models = {name: context.inputs[step] for name, step in SUBGRAPH_MODELS.items() if step in context.inputs}
    config = checkpoints.config_of(models.get("plugin", models["reasoner"]))
    features = Features(context.inputs, embedder_of(context), config["entities"], config.get("digits"))
    batcher, examples = features(picked(examples, questions["index"].to_list()))
    for name, version in models.items():
        found = predict(checkpoints.load(version, context.settings.runtime.device), batcher, examples)
        yield from (
            _row(question, name, each.answers.tolist(), [])
            for question, each in zip(questions.iter_rows(named=True), found, strict=True)
        )


def _planned(context: Context) -> Iterator[Row]:
    """The given questions are answered twice: with their topics, and from their text alone.

    Where the gold is neither entities nor numbers, a hit is an exact answer.
    """
    answerer = answerer_of(context.store, context.inputs["train-planner"], context.settings.runtime.device)
    tables = (context.inputs[step] / "questions.parquet" for step in ("questions", "compose") if step in context.inputs)
    questions = pl.concat(map(read_table, tables), how="diagonal").filter(pl.col("split") != "train")
    for done, (question, gold) in enumerate(zip(questions.to_dicts(), _golds(answerer, questions), strict=True)):
        context.progress(f"{done:,} of {questions.height:,} questions", share=done / questions.height)
        ways = {scoring.PLANNER: tuple(question["topic_ids"])}
        ways |= {scoring.LINKING: ()} if question["source"] == "given" else {}
        replies = {topics: next(answerer.predict([question["question"]], [topics])) for topics in set(ways.values())}
        for model, topics in ways.items():
            lost = model == scoring.PLANNER and question["topic_entities"] and not topics
            reply: Row = {"answers": [], "values": []} | ({} if lost else replies[topics])
            row = _row(question, model, answerer.catalogue.ids(reply["answers"]).tolist(), list(reply["values"]))
            exact = has_answer(gold) and is_exact(reply, gold)
            in_other_form = {"hit": exact, "f1": float(exact)} if not (row["gold"] or row["gold_values"]) else {}
            yield row | in_other_form | {"exact": exact, "answered": has_answer(reply), "answerable": has_answer(gold)}


def _golds(answerer: Answerer, questions: pl.DataFrame) -> Iterator[Mapping[str, Any]]:
    """Only the base model can run a `query` that stands for the gold."""
    if isinstance(answerer, BaseModelAnswerer):
        return (asked.gold for asked, _ in given(answerer.reader, questions))
    return map(gold_of, questions.iter_rows(named=True))
