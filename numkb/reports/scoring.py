"""Sums predictions up into scores, and those into tables for people."""

from typing import Any

import numpy as np
import polars as pl
from scipy import stats

from numkb.storage.arrays import Array
from numkb.storage.manifest import Cell, Table
from numkb.storage.tables import QUESTION_SOURCES
from numkb.text.determiners import is_ordinal

ALL = "all"
RESAMPLES = 2000
PLANNER, LINKING = "planner", "planner without topics"
HEADINGS = {"reasoner": "reasoner", "plugin": "with plug-in", PLANNER: "planner", LINKING: "topics not given"}
SOURCES = [*QUESTION_SOURCES, "composed"]
DEV_ONLY = (
    "No given test question has answers, so the given questions are scored on dev only. "
    "Dev also chose the model, so these are not test scores."
)
_PROBE = (pl.col("source") == "composed") & (pl.col("kind") == "unanswerable")
"""These are made to have no answer, and only measure abstaining."""


def score(predictions: pl.DataFrame) -> list[dict[str, Any]]:
    """Percentages with 95 % intervals: Wilson's for Hits@1, and a bootstrap for F1."""
    predictions = predictions.filter(~_PROBE.fill_null(False))
    by_kind = predictions.filter(pl.col("kind") != ALL)
    groups = (
        pl.concat([predictions.with_columns(kind=pl.lit(ALL)), by_kind])
        .group_by("split", "source", "kind", "model")
        .agg("hit", "f1", pl.col("exact").mean())
    )
    order = [
        pl.col("split") != "test",
        pl.col("source").cast(pl.Enum(SOURCES)),
        pl.col("kind") != ALL,
        "kind",
        pl.col("model").cast(pl.Enum(list(HEADINGS))),
    ]
    rows = []
    for row in groups.sort(order).iter_rows(named=True):
        count, hits, f1 = len(row["hit"]), sum(row["hit"]), np.array(row["f1"])
        (low, high), (f1_low, f1_high) = share_interval(hits, count), mean_interval(f1)
        shares = {"hits_at_1": hits / count, "hits_at_1_low": low, "hits_at_1_high": high}
        shares |= {"f1": f1.mean(), "f1_low": f1_low, "f1_high": f1_high, "exact": row["exact"]}
        rows.append(row | {"questions": count, "hits": hits} | {name: 100 * share for name, share in shares.items()})
    return rows


def share_interval(hits: int, count: int) -> tuple[float, float]:
    low, high = stats.binomtest(hits, count).proportion_ci(method="wilson")
    return low, high


def mean_interval(values: Array) -> tuple[float, float]:
    rng = np.random.default_rng(0)
    low, high = np.percentile([rng.choice(values, len(values)).mean() for _ in range(RESAMPLES)], [2.5, 97.5])
    return low, high


def is_dev_only(scores: pl.DataFrame) -> bool:
    """Whether there are scores of given questions, but none on test."""
    return set(scores.filter(source="given")["split"]) == {"dev"}


def tables(scores: pl.DataFrame, predictions: pl.DataFrame) -> list[Table]:
    """Test, then dev, and with a planner how it abstains."""
    shown = [_scores(scores, split) for split in ("test", "dev")]
    planned = predictions.filter(model=PLANNER, split="test")
    return [*shown, _abstentions(planned)] if planned.height else shown


def _scores(scores: pl.DataFrame, split: str) -> Table:
    models = [model for model in HEADINGS if model in scores["model"]]
    best = [model for model in models if model != LINKING][-1:]
    rows: list[list[Cell]] = []
    for (source, kind), group in scores.filter(split=split).group_by("source", "kind", maintain_order=True):
        by_model = {row["model"]: row for row in group.to_dicts()}
        hits = {
            model: f"{row['hits_at_1']:.1f} ({row['hits_at_1_low']:.0f}–{row['hits_at_1_high']:.0f})"
            for model, row in by_model.items()
        }
        f1 = [round(by_model[model][measure], 1) for model in best for measure in ("exact", "f1")]
        rows.append([source, kind, group["questions"][0], *(hits.get(model, "") for model in models), *f1])
    caveat = " (not test: no given test question has answers)" if split == "dev" and is_dev_only(scores) else ""
    return Table(
        title=f"{split.capitalize()} Hits@1 in %, with 95 % intervals{caveat}",
        columns=[
            "questions",
            "kind",
            "count",
            *map(HEADINGS.__getitem__, models),
            *(f"{measure}, {HEADINGS[each]}" for each in best for measure in ("exact", "F1")),
        ],
        rows=rows,
    )


def _abstentions(predictions: pl.DataFrame) -> Table:
    lacks, abstains = ~pl.col("answerable"), ~pl.col("answered")
    rows = predictions.group_by(pl.col("source").alias("questions"), maintain_order=True).agg(
        pl.len().alias("count"),
        lacks.sum().alias("with no answer"),
        abstains.sum().alias("abstained on"),
        (lacks & abstains).sum().alias("rightly"),
        (100 * lacks.filter(abstains).mean()).round(1).alias("right, %"),
    )
    return Table(
        title="How often the planner is right to give no answer, on test", columns=rows.columns, rows=rows.rows()
    )


def with_ordinal(questions: pl.DataFrame) -> pl.DataFrame:
    """For reports, a question is ordinal by its `kind`, and by its text only if it has none."""
    by_kind = pl.col("kind").str.to_lowercase().is_in(["ordinal", "superlative", "nested"])
    by_text = pl.Series(map(is_ordinal, questions["question"]), dtype=pl.Boolean)
    return questions.with_columns(ordinal=by_kind.fill_null(by_text))
