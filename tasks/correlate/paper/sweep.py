"""The few-shot sweep: which sentences each trial learns from and is scored on, and how trials are reported."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl

from numkb.config.correlation import ProbingSettings
from numkb.correlation.scores import CLASSES
from numkb.correlation.step_names import LABELS, WIKIPEDIA
from numkb.engine.context import Context
from numkb.storage.arrays import Array
from numkb.storage.manifest import Report, Table
from numkb.tasks.correlate.labels import GIVEN, RANDOM
from numkb.tasks.correlate.tables import TRIALS, TRIALS_FILE, sentences_of, write_rows

PROBING, WITH_KB, FINETUNING = "linear probing", "linear probing, with KB labels", "fine-tuning"


def scored_on(context: Context, split: str, most: int | None = None) -> pl.DataFrame:
    """Real text if the run has it, or else the labelled sentences that were held out."""
    held = (_real(context) if WIKIPEDIA in context.inputs else sentences_of(context, LABELS)).filter(split=split)
    return held[np.random.default_rng(0).permutation(held.height)[:most]]


def _real(context: Context) -> pl.DataFrame:
    return sentences_of(context, WIKIPEDIA).filter(source=RANDOM)


def largest_set(context: Context, percents: Sequence[int]) -> tuple[pl.DataFrame, int]:
    """The largest training set, and the number of labelled sentences of which the sets are shares.

    They are the Wikipedia set's, unless the run lacks it, has labelled files of the user's, or asks for more than the
    10 % that it keeps for training.
    """
    labelled = sentences_of(context, LABELS)
    if WIKIPEDIA in context.inputs and GIVEN not in labelled["source"] and max(percents) <= 10:
        labelled = _real(context)
    return labelled.filter(split="train").head(_size(labelled.height, max(percents))), labelled.height


def draws(settings: ProbingSettings, available: int, labelled: int) -> Iterator[tuple[dict[str, int], Array]]:
    """Each trial, with its rows of the largest set.

    The paper's seeds change only the initialisation. Here a seed also chooses the smaller sets, each inside the next.
    """
    for percent in sorted(set(settings.percents)):
        for seed in range(settings.seeds):
            rows = np.random.default_rng(seed).permutation(available)[: _size(labelled, percent)]
            yield {"percent": percent, "seed": seed, "sentences": len(rows)}, rows


def _size(labelled: int, percent: int) -> int:
    return max(2, round(labelled * percent / 100))


def summary(trials: pl.DataFrame, title: str) -> Table:
    """Means over the seeds, with the standard deviation of macro F1."""
    means = trials.group_by("method", "model", "percent", "sentences", maintain_order=True).agg(
        pl.len().alias("seeds"),
        pl.mean("dev").alias("dev macro F1"),
        pl.mean("macro").alias("macro F1"),
        pl.std("macro").alias("±"),
        pl.mean(*CLASSES),
    )
    return Table(title=title, columns=means.columns, rows=means.with_columns(pl.col(pl.Float64).round(1)).rows())


def finish(context: Context, trials: list[dict[str, Any]]) -> Report:
    table = write_rows(context.out / TRIALS_FILE, trials, TRIALS)
    return Report(counts={"trials": len(trials)}, tables=[summary(table, "Test F1, in %")])
