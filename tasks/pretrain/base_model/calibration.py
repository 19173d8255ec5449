"""Fits the base model's ranking, confidence and threshold, on KBs that it was not trained on."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict

import numpy as np
from scipy.optimize import minimize

from numkb.answering.base_model.decision import decide, ranking_features
from numkb.answering.base_model.parser import Parsed, Parser
from numkb.answering.base_model.reading import Reader
from numkb.answering.base_model.results import result_of
from numkb.answering.base_model.weights import Config
from numkb.answering.metrics import is_exact
from numkb.kb.relational.database import Database
from numkb.kb.relational.language import Query
from numkb.storage.arrays import Array
from numkb.tasks.pretrain.base_model.corpus import Kb

PRECISION = 0.87
"""The share of dev answers that are to be right. It is two points over the aim, since dev was used to fit."""


def calibrated(parser: Parser, kbs: Iterable[Kb]) -> Config:
    judged: list[tuple[Parsed, dict[Query, bool]]] = []
    for kb in kbs:
        reader = Reader(Database(kb.version))
        for question in kb.questions:
            if parsed := parser(reader, question["question"]):
                results = {
                    each.query: result_of(reader.database, each.query, each.solutions) for each in parsed.candidates
                }
                judged.append(
                    (parsed, {query: is_exact(asdict(result), question) for query, result in results.items()})
                )
    ranking = _ranking(judged)
    decisions = [decide(parsed, ranking) for parsed, _ in judged]
    labels = np.array([right[each.candidates[0].query] for each, (_, right) in zip(decisions, judged, strict=True)])
    calibration = _logistic(np.array([each.features for each in decisions]), labels)
    confidences = np.array([0 if each.unused else each.confidence(calibration) for each in decisions])
    return Config(parser.config.encoder, ranking, calibration, round(least_confidence(confidences, labels), 2))


def least_confidence(confidences: Array, right: Array) -> float:
    """The lowest threshold that keeps `PRECISION`, but never under even odds."""
    order = np.argsort(-confidences)
    enough = np.cumsum(right[order]) >= PRECISION * np.arange(1, len(order) + 1)
    return max(float(confidences[order][enough].min(initial=1.0)), 0.5)


def _ranking(judged: Sequence[tuple[Parsed, dict[Query, bool]]]) -> tuple[float, ...]:
    """The weights under which the right candidates are likeliest."""
    questions = [
        (
            np.array([ranking_features(parsed.reading, each) for each in parsed.candidates], float),
            np.array([right[each.query] for each in parsed.candidates]),
        )
        for parsed, right in judged
        if any(right.values())
    ]

    def loss(weights: Array) -> float:
        total = np.logaddexp.reduce
        return float(sum(total(features @ weights) - total(features[right] @ weights) for features, right in questions))

    return _fitted(loss, questions[0][0].shape[1])


def _logistic(features: Array, labels: Array) -> tuple[float, ...]:
    def loss(weights: Array) -> float:
        logits = features @ weights
        return float((np.logaddexp(0, logits) - labels * logits).sum())

    return _fitted(loss, features.shape[1])


def _fitted(loss: Callable[[Array], float], size: int) -> tuple[float, ...]:
    """With a standard normal prior on each weight."""
    return tuple(minimize(lambda weights: loss(weights) + weights @ weights / 2, np.zeros(size)).x.round(4).tolist())
