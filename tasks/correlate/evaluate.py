"""The `evaluate-correlation` step: the default model's scores on every set that it did not train on."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from numkb.correlation import step_names
from numkb.correlation.marked import LABELS
from numkb.correlation.model import load_head
from numkb.correlation.scores import CLASSES, calibration_error, f1_scores, interval, macro_f1, majority, numbered
from numkb.engine.context import Context
from numkb.storage.manifest import Report, Table
from numkb.tasks.correlate.features import cached
from numkb.tasks.correlate.labels import GIVEN, fingerprint, shipped_labels
from numkb.tasks.correlate.tables import JUDGED, SCORES, sentences_of, write_rows

LEAST_FROM_KB = 20
"""A small KB gives too few sentences for a score to mean anything."""


def evaluate(context: Context) -> Report:
    sets = (step_names.TEST_FEATURES, step_names.WIKIPEDIA_FEATURES, step_names.FEATURES, step_names.KB_FEATURES)
    seen = pl.col("text").is_in(pl.col("text").filter(pl.col("split") == "train").implode())
    if context.external["shipped_head"]:
        learnt = {row["sha256"] for row in shipped_labels(context) if row["split"] == "train"}
        starter = sentences_of(context, step_names.LABELS).filter(pl.col("source") != GIVEN, split="train")["text"]
        real = [text for text in sentences_of(context, *sets)["text"] if fingerprint(text.replace("**", "")) in learnt]
        seen |= pl.col("text").is_in([*starter, *real])
    held_out, features = cached(context, *sets, where=~seen)
    rows, head = held_out.to_dicts(), load_head(context.inputs[step_names.TRAIN])
    for row, chances in zip(rows, head.chances(features).numpy(), strict=True):
        row |= {"predicted": LABELS[chances.argmax()], "probabilities": chances.tolist()}
    write_rows(context.out / "predictions.parquet", rows, JUDGED)
    scores = write_rows(context.out / "scores.parquet", [_scores(*each) for each in _sets(rows)], SCORES)
    shown = [
        [*row, f"{low:.0f} to {high:.0f}", baseline, error]
        for *row, low, high, baseline, error in scores.with_columns(pl.col(pl.Float64).round(1)).rows()
    ]
    columns = ["set", "sentences", "right", "macro F1", *CLASSES, "95 % interval", "majority", "calibration error"]
    return Report(counts={"sentences": len(rows)}, tables=[Table(title="F1, in %", columns=columns, rows=shown)])


def _sets(rows: list[dict[str, Any]]) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    for source in dict.fromkeys(row["source"] for row in rows):
        for split in ("test", "dev"):
            own = [row for row in rows if (row["source"], row["split"]) == (source, split)]
            if len(own) >= (LEAST_FROM_KB if source == "kb" else 1):
                yield f"{source}, {split}", own
            if any(row["sought"] for row in own):
                yield f"{source}, {split}, less those sought", [row for row in own if not row["sought"]]


def _scores(name: str, rows: list[dict[str, Any]]) -> dict[str, Any]:
    gold, predicted = (numbered(row[column] for row in rows) for column in ("label", "predicted"))
    low, high = interval(gold, predicted)
    counts = {"set": name, "sentences": len(rows), "right": int((gold == predicted).sum())}
    counts["calibration_error"] = calibration_error(gold, np.array([row["probabilities"] for row in rows]))
    return counts | f1_scores(gold, predicted) | {"low": low, "high": high, "majority": macro_f1(gold, majority(gold))}
