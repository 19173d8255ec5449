"""Ranks a question's candidate queries, and says how likely the first one's answer is to be right."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from numkb.answering.base_model.coverage import left_out, marked, stretches
from numkb.answering.base_model.parser import Parsed
from numkb.answering.base_model.ranking import ranking_features, weighed
from numkb.answering.base_model.results import result_of
from numkb.answering.base_model.search import Candidate
from numkb.kb.bounds import converted
from numkb.kb.relational.language import Query
from numkb.text.quantities import asked_unit


@dataclass(frozen=True)
class Decision:
    candidates: list[Candidate]
    """One for each result, the most believed first."""
    unused: list[str]
    """Stretches of the question that the first does not account for."""
    features: list[float]
    """The calibration relies on their order."""

    @property
    def doubt(self) -> str | None:
        """Why there is no answer, however confident the model is."""
        if self.unused:
            return "the best reading does not account for " + " or ".join(f'"{each}"' for each in self.unused)
        query = self.candidates[0].query
        counts = isinstance(query, Query) and query.select[0].aggregate == "count" and not query.keys
        return "nothing in the KB fits the best reading" if self.candidates[0].is_empty and not counts else None

    def confidence(self, calibration: Sequence[float]) -> float:
        return math.exp(-np.logaddexp(0, -weighed(np.array(self.features), calibration)))


def decide(parsed: Parsed, ranking: Sequence[float]) -> Decision:
    """Queries with one result pool their belief."""
    scores = weighed(features := ranking_features(parsed), ranking)
    beliefs = np.exp(scores - np.logaddexp.reduce(scores))
    by_result: dict[Hashable, list[int]] = {}
    for place in np.argsort(-beliefs, kind="stable").tolist():
        by_result.setdefault(parsed.candidates[place].result, []).append(place)
    pools = sorted(by_result.values(), key=lambda places: -beliefs[places].sum())
    best, belief = parsed.candidates[pools[0][0]], beliefs[pools[0]].sum()
    probability = min(np.exp(features[pools[0], 0]).sum(), 1)
    unused = left_out(parsed.reading, best) | (marked(parsed.reading, best, parsed.missing) - _of_unit(parsed, best))
    odds = [math.log((each + 1e-3) / (1.001 - each)) for each in (belief, probability)]
    return Decision(
        [parsed.candidates[places[0]] for places in pools],
        stretches(parsed.reading, unused),
        [1.0, *odds, max(parsed.missing) / 5, len(best.actions) / 10, *features[pools[0][0], 1:].tolist()],
    )


def _of_unit(parsed: Parsed, best: Candidate) -> set[int]:
    """The words that ask for a unit, if the reply will give its values in that."""
    wanted, span = asked_unit(parsed.reading.question)
    if not wanted or not (unit := result_of(parsed.database, best.query, best.found).unit):
        return set()
    is_given = unit == wanted.name or converted(1, unit, wanted) is not None
    return {place for place, word in enumerate(parsed.reading.words) if is_given and word.start in span}
