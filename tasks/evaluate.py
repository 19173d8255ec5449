"""The `evaluate` step: Hits@1 and F1 on dev and test, without and with the plug-in."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
from scipy import stats

from numkb.storage.manifest import Cell, Report, Table
from numkb.storage.tables import PREDICTIONS, SCORES, write_table
from numkb.tasks.context import Context
from numkb.tasks.embed.step import embedder_of
from numkb.tasks.graph.catalogue import Catalogue
from numkb.tasks.training import checkpoints
from numkb.tasks.training.examples import load_examples
from numkb.tasks.training.features import Features
from numkb.tasks.training.predictions import predict

MODELS = {"reasoner": "train-reasoner", "plugin": "train-plugin"}
ALL = "all"
RESAMPLES = 2000


def evaluate(context: Context) -> Report:
    """Every question counts: one whose answer was not retrieved, or is not in the KB, is wrong."""
    questions, examples = load_examples(context.inputs)
    questions = questions.with_row_index().filter(pl.col("split") != "train")
    catalogue = Catalogue(context.inputs["normalise"])
    models = {name: context.inputs[step] for name, step in MODELS.items() if step in context.inputs}
    config = checkpoints.config_of(models.get("plugin", models["reasoner"]))
    features = Features(context.inputs, embedder_of(context), config["entities"], config.get("digits"))
    batcher, examples = features([examples[row] for row in questions["index"]])
    rows = []
    for name, version in models.items():
        model = checkpoints.load(version, context.settings.runtime.device)
        found = [each.answers.tolist() for each in predict(model, batcher, examples)]
        iris = dict(catalogue.entities(list({id_ for ids in found for id_ in ids})).select("id", "iri").rows())
        for question, answers in zip(questions.iter_rows(named=True), found, strict=True):
            hit, f1 = judge(answers, question["answer_ids"])
            predicted = {"model": name, "answers": [iris[id_] for id_ in answers], "hit": hit, "f1": f1}
            rows.append(question | {"gold": question["answers"]} | predicted)
    predictions = pa.Table.from_pylist(rows, PREDICTIONS)
    scores = pa.Table.from_pylist(score(pl.DataFrame(predictions)), SCORES)
    write_table(context.out / "predictions.parquet", predictions, PREDICTIONS)
    write_table(context.out / "scores.parquet", scores, SCORES)
    counts = {f"{split} questions": int((questions["split"] == split).sum()) for split in ("test", "dev")}
    return Report(counts={**counts}, tables=[_table(pl.DataFrame(scores), split) for split in ("test", "dev")])


def judge(answers: Sequence[int], gold: Sequence[int]) -> tuple[bool, float]:
    """Hits@1 and F1. Gold answers that are not in the KB have the id -1, and lower the recall."""
    right = len(set(answers) & set(gold))
    return bool(answers) and answers[0] in gold, 2 * right / (len(answers) + len(gold)) if right else 0.0


def score(predictions: pl.DataFrame) -> list[dict[str, Any]]:
    """Percentages with 95 % intervals: Wilson's for Hits@1, and a bootstrap for F1."""
    by_kind = predictions.filter(pl.col("kind") != ALL)
    groups = (
        pl.concat([predictions.with_columns(kind=pl.lit(ALL)), by_kind])
        .group_by("split", "source", "kind", "model")
        .agg("hit", "f1")
    )
    order = [
        pl.col("split") != "test",
        pl.col("source") != "given",
        pl.col("kind") != ALL,
        "kind",
        pl.col("model") != "reasoner",
    ]
    rows = []
    for row in groups.sort(order).iter_rows(named=True):
        count, hits, f1 = len(row["hit"]), sum(row["hit"]), np.array(row["f1"])
        low, high = stats.binomtest(hits, count).proportion_ci(method="wilson")
        rng = np.random.default_rng(0)
        f1_low, f1_high = np.percentile([rng.choice(f1, count).mean() for _ in range(RESAMPLES)], [2.5, 97.5])
        shares = {"hits_at_1": hits / count, "hits_at_1_low": low, "hits_at_1_high": high}
        shares |= {"f1": f1.mean(), "f1_low": f1_low, "f1_high": f1_high}
        rows.append(row | {"questions": count, "hits": hits} | {name: 100 * share for name, share in shares.items()})
    return rows


def _table(scores: pl.DataFrame, split: str) -> Table:
    rows: list[list[Cell]] = []
    for (source, kind), pair in scores.filter(pl.col("split") == split).group_by("source", "kind", maintain_order=True):
        both = pair.to_dicts()
        hits = [f"{each['hits_at_1']:.1f} ({each['hits_at_1_low']:.0f}–{each['hits_at_1_high']:.0f})" for each in both]
        rows.append([source, kind, both[0]["questions"], *hits, *(round(each["f1"], 1) for each in both)])
    paired = ["with plug-in"] * (scores["model"].n_unique() - 1)
    return Table(
        title=f"{split.capitalize()} scores in %, with 95 % intervals",
        columns=["questions", "kind", "count", "Hits@1", *paired, "F1", *paired],
        rows=rows,
    )
