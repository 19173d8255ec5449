"""Fits the base model's ranking, confidence and threshold, on KBs that it was not trained on."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from numkb.answering.base_model.decision import decide
from numkb.answering.base_model.parser import Parsed, Parser
from numkb.answering.base_model.ranking import ranking_features
from numkb.answering.base_model.results import result_of
from numkb.answering.base_model.weights import Config
from numkb.answering.metrics import scores_of
from numkb.engine.context import Progress
from numkb.kb.relational.language import Program
from numkb.storage.arrays import Array
from numkb.tasks.base_model.examples import Asked

PRECISION = 0.88
"""The share of dev answers that are to be right. It is three points over the aim, since dev was used to fit."""
LEAST_DEV, LEAST_THRESHOLD = 30, 0.2


class Judged(NamedTuple):
    parsed: Parsed
    right: dict[Program, bool]
    hits: Collection[Program] = ()
    """Those whose first answer is right."""


def judged(parser: Parser, questions: Sequence[Asked], progress: Progress) -> list[Judged]:
    found = []
    for done, asked in enumerate(questions):
        progress(f"{done:,} of {len(questions):,} dev questions answered", share=done / len(questions))
        if parsed := parser.or_none(asked.reader, asked.question, asked.topics):
            results = {
                each.query: result_of(asked.reader.database, each.query, each.found) for each in parsed.candidates
            }
            scores = {query: scores_of(vars(each), asked.gold) for query, each in results.items()}
            right = {query: bool(asked.gold) and each.exact for query, each in scores.items()}
            found.append(Judged(parsed, right, {query for query, each in scores.items() if asked.gold and each.hit}))
    return found


def calibrated(config: Config, by_people: Sequence[Judged], by_model: Sequence[Judged]) -> Config:
    """Model-written questions are easier, so they have no say in the confidence's level, nor in the threshold."""
    questions = [*by_people, *by_model]
    config = recalibrated(replace(config, ranking=_ranking(questions), calibration=()), questions)
    decisions, right = [decide(each.parsed, config.ranking) for each in by_people], are_right(config, by_people)
    logits = np.array([each.features for each in decisions]) @ (weights := np.array(config.calibration))
    shift, scale = _fitted(partial(_log_loss, np.c_[np.ones(len(logits)), logits], right), np.array([0.0, 1.0]))
    config = replace(config, calibration=tuple((scale * weights + shift * np.eye(len(weights))[0]).round(4).tolist()))
    confidences = np.array([0 if each.doubt else each.confidence(config.calibration) for each in decisions])
    return replace(config, threshold=round(least_confidence(confidences, right), 2))


def recalibrated(config: Config, questions: Sequence[Judged]) -> Config:
    """Only the confidence is fitted, and it stays near the one that the model has."""
    features = np.array([decide(each.parsed, config.ranking).features for each in questions])
    loss = partial(_log_loss, features := features[:, : len(config.calibration) or None], are_right(config, questions))
    return replace(config, calibration=_fitted(loss, np.array(config.calibration or np.zeros(features.shape[1]))))


def _log_loss(features: Array, labels: Array, weights: Array) -> float:
    logits = features @ weights
    return float((np.logaddexp(0, logits) - labels * logits).sum())


def with_own_threshold(config: Config, questions: Sequence[Judged]) -> Config:
    """The one at which right first answers outnumber wrong ones by the most, if there are questions enough to tell.

    A KB that lacks some facts gives few whole answers, though its readings are right.
    """
    if len(questions) < LEAST_DEV:
        return config
    decisions = [(decide(each.parsed, config.ranking), each.hits) for each in questions]
    gains = [
        (each.confidence(config.calibration), 1 if each.candidates[0].query in hits else -1)
        for each, hits in decisions
        if not each.doubt
    ]
    tried = np.arange(round(100 * LEAST_THRESHOLD), round(100 * config.threshold) + 1) / 100
    totals = np.array([sum(gain for confidence, gain in gains if confidence >= each) for each in tried])
    return replace(config, threshold=float(np.median(tried[totals == totals.max()]).round(2)))


def are_right(config: Config, questions: Sequence[Judged]) -> Array:
    """Whether each one's best reading is."""
    return np.array([right[decide(parsed, config.ranking).candidates[0].query] for parsed, right, _ in questions])


def least_confidence(confidences: Array, right: Array) -> float:
    """The lowest threshold that keeps `PRECISION`, but never under even odds."""
    order = np.argsort(-confidences)
    enough = np.cumsum(right[order]) >= PRECISION * np.arange(1, len(order) + 1)
    return max(float(confidences[order][enough].min(initial=1.0)), 0.5)


def _ranking(answered: Sequence[Judged]) -> tuple[float, ...]:
    """The weights under which the right candidates are likeliest."""
    questions = [
        (ranking_features(parsed), np.array([right[each.query] for each in parsed.candidates]))
        for parsed, right, _ in answered
        if any(right.values())
    ]

    def loss(weights: Array) -> float:
        total = np.logaddexp.reduce
        return float(sum(total(features @ weights) - total(features[right] @ weights) for features, right in questions))

    return _fitted(loss, np.zeros(ranking_features(answered[0].parsed).shape[1]))


def _fitted(loss: Callable[[Array], float], prior: Array) -> tuple[float, ...]:
    """With a normal prior of variance 1 on each weight."""
    return tuple(
        minimize(lambda weights: loss(weights) + np.square(weights - prior).sum() / 2, prior).x.round(4).tolist()
    )
