"""Macro and per-class F1, in %."""

from collections.abc import Iterable

import numpy as np

from numkb.correlation.marked import LABELS
from numkb.storage.arrays import Array

RESAMPLES = 1000
CLASSES = ("neutral", "positive", "negative")
"""In the order of the paper's table."""


def numbered(labels: Iterable[str]) -> Array:
    return np.array([LABELS.index(label) for label in labels], np.int64)


def f1_scores(gold: Array, predicted: Array) -> dict[str, float]:
    """F1 = 2 × right / (gold + predicted). A class that is neither gold nor predicted scores 0."""
    right, wanted, given = (np.bincount(each, minlength=3) for each in (gold[gold == predicted], gold, predicted))
    f1 = dict(zip(LABELS, (200 * right / np.maximum(wanted + given, 1)).tolist(), strict=True))
    return {"macro": sum(f1.values()) / len(f1)} | {label: f1[label] for label in CLASSES}


def macro_f1(gold: Array, predicted: Array) -> float:
    return f1_scores(gold, predicted)["macro"]


def majority(gold: Array) -> Array:
    """The baseline: always the commonest label of the very set that is scored."""
    return np.full_like(gold, np.bincount(gold).argmax())


def interval(gold: Array, predicted: Array) -> tuple[float, float]:
    """A 95 % bootstrap interval of macro F1, over the sentences."""
    draws = np.random.default_rng(0).integers(len(gold), size=(RESAMPLES, len(gold)))
    low, high = np.percentile([macro_f1(gold[draw], predicted[draw]) for draw in draws], [2.5, 97.5])
    return float(low), float(high)


def calibration_error(gold: Array, chances: Array) -> float:
    """How far a label's probability is from how often it is right, in %: the mean gap over ten bins."""
    sure, right = chances.max(1), chances.argmax(1) == gold
    return float(100 * np.abs(np.bincount(np.minimum(10 * sure, 9).astype(int), sure - right)).sum() / len(gold))
