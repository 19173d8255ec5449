"""Weighs a question's programs into one answer, or into none."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from numkb.answering.legacy_planner.environment import Environment
from numkb.answering.legacy_planner.programs.executor import State, order_of
from numkb.answering.legacy_planner.programs.language import Op
from numkb.answering.legacy_planner.programs.sets import TALLY, EntitySet
from numkb.answering.legacy_planner.search import Hypothesis
from numkb.kb.walk import degrees
from numkb.storage.arrays import Array

DOUBT = 0.3
"""People mostly ask what has an answer, so the programs that find none weigh so much less."""
LEAST_BELIEF = 0.01
"""An answer that is less likely than this is not given."""
_NOTHING = np.empty(0, np.int32)


@dataclass(frozen=True)
class Decision:
    program: Hypothesis | None
    """The likeliest of those that give this answer."""
    probability: float
    entities: Array
    """Best first."""
    beliefs: Array
    values: tuple[float, ...] = ()

    @property
    def abstains(self) -> bool:
        return not len(self.entities) and not self.values


def result_of(found: Hypothesis) -> Hashable:
    """None if it gives no answer."""
    state = found.state
    if found.lacking or state.action is None or state.action.op == Op.GIVE_UP:
        return None
    return (
        np.sort(state.top.nodes).astype(np.int32).tobytes() if state.values is None else tuple(sorted(state.values))
    ) or None


def decide(programs: Sequence[Hypothesis], env: Environment) -> Decision:
    """The belief in an entity is that of all programs which give it. The likeliest entity, values or silence wins."""
    results, weights = [result_of(each) for each in programs], defaultdict[Hashable, float](float)
    for result, found in zip(results, programs, strict=True):
        weights[result] += math.exp(found.log_probability)
    sets = {result: np.frombuffer(result, np.int32) for result in weights if isinstance(result, bytes)}
    nodes, places = np.unique(np.concatenate([_NOTHING, *sets.values()]), return_inverse=True)
    beliefs = np.bincount(places, np.repeat([weights[each] for each in sets], [len(each) for each in sets.values()]))
    strengths = {result: weight * (DOUBT if result is None else 1) for result, weight in weights.items()}
    strengths |= {result: beliefs[np.searchsorted(nodes, own)].max() for result, own in sets.items()}
    best = max(strengths, key=lambda result: (round(strengths[result], 6), weights[result]), default=None)
    chosen = programs[results.index(best)] if programs else None
    if chosen is None or best is None or strengths[best] < LEAST_BELIEF:
        return Decision(chosen if best is None else None, weights[None], _NOTHING, _NOTHING)
    if chosen.state.values is not None:
        return Decision(chosen, weights[best], _NOTHING, _NOTHING, chosen.state.values)
    answers, by_belief = _in_order(chosen.state, env)
    own = beliefs[np.searchsorted(nodes, answers)].clip(max=1)
    order = np.argsort(-own.round(2) * by_belief, kind="stable")
    named = [state.top.nodes for state in chosen.state.history if state.action and state.action.op == Op.ENTITY]
    order = order[np.argsort(np.isin(answers[order], np.concatenate([_NOTHING, *named])) * by_belief, kind="stable")]
    return Decision(chosen, weights[best], answers[order], own[order])


def _in_order(end: State, env: Environment) -> tuple[Array, bool]:
    """As ranked or compared; or else the best linked and then the largest first, in which case belief comes before."""
    last, things, sets = end.before, end.top, env.executor.sets
    assert last and last.action and last.before
    if last.action.op in (Op.LARGEST, Op.SMALLEST):
        return things.nodes, False
    compared = [each.measure.attribute for each in last.before.stack if each.measure and last.bounds][-1:]
    attribute, nodes = compared[0] if compared else _size_of(things, env), things.nodes
    if attribute is not None and attribute != TALLY and (measure := sets.measured(things, attribute).measure):
        holders = measure.holders[order_of(measure, largest=last.action.op not in (Op.BELOW, Op.AT_MOST))]
        nodes = np.concatenate([holders, nodes[~np.isin(nodes, holders)]])
        if compared:
            return nodes, False
    return nodes[np.argsort(-degrees(env.schema.graph, nodes), kind="stable")], True


def _size_of(things: EntitySet, env: Environment) -> int | None:
    kind = things.kinds[0] if things.kinds else None
    return (
        None if kind is None else env.lexicon.size(env.schema.kind_names[kind], list(env.schema.upper_quartiles[kind]))
    )
