"""Runs programs, one action at a time."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from numkb.answering.legacy_planner.programs.language import COMPARISONS, ENDS, SIZING, Action, Op
from numkb.answering.legacy_planner.programs.schema_index import ANY, SchemaIndex
from numkb.answering.legacy_planner.programs.sets import TALLY, EntitySet, Measure, Sets
from numkb.kb.bounds import Bound, bound_of
from numkb.storage.arrays import Array
from numkb.text.quantities import Quantity

Cutoffs = Mapping[tuple[int, int], float]
"""A kind and an attribute, to the value above which such a thing is major."""


class Operands(NamedTuple):
    """What the arguments of `ENTITY` and `NUMBER` point to."""

    mentions: Sequence[tuple[int, ...]]
    quantities: Sequence[Quantity]
    codes: Collection[int] = ()
    """The codes that the question names. `MEASURE` can choose no other."""


@dataclass(frozen=True, slots=True)
class State:
    before: "State | None" = None
    action: Action | None = None
    """What led here from `before`."""
    stack: tuple[EntitySet, ...] = ()
    numbers: tuple[Quantity, ...] = ()
    values: tuple[float, ...] | None = None
    """The answer, if it is numeric."""
    bounds: tuple[Bound, ...] = ()
    """What the action compared with."""

    @property
    def top(self) -> EntitySet:
        return self.stack[-1]

    @property
    def ended(self) -> bool:
        return self.action is not None and self.action.op in ENDS

    @property
    def history(self) -> list["State"]:
        """The state after each action."""
        return [*self.before.history, self] if self.before else []

    @property
    def program(self) -> tuple[Action, ...]:
        return tuple(state.action for state in self.history if state.action)


def allowed(state: State) -> tuple[Op, ...]:
    """The grammar of programs."""
    if not state.stack:
        return Op.ENTITY, Op.ALL, Op.GIVE_UP
    top, alone = state.top, len(state.stack) == 1
    if state.numbers:
        return (Op.BETWEEN,) if len(state.numbers) > 1 else (Op.LARGEST, Op.SMALLEST, *COMPARISONS, Op.NUMBER)
    if top.measure:
        ends = (Op.VALUES, Op.SUM, Op.MEAN, Op.ENTITY, Op.ALL) if alone else ()
        return Op.LARGEST, Op.SMALLEST, Op.NUMBER, *ends, *[Op.MAJOR] * (top.measure.attribute != TALLY)
    onward = (Op.FOLLOW, Op.MEASURE, Op.GIVE_UP)
    if top.mediators:
        return onward
    back = (Op.KIND, Op.HAVING, Op.LACKING, Op.TALLY) if top.last_hop else ()
    if alone:
        return *onward, *back, Op.STOP, Op.COUNT, Op.ENTITY
    return *onward, *back, *((Op.ABOVE, Op.BELOW) if state.stack[0].measure else (Op.AND, Op.OR, Op.EXCEPT))


class Executor:
    def __init__(self, schema: SchemaIndex, cutoffs: Cutoffs | None = None) -> None:
        self.schema, self.sets, self.cutoffs = schema, Sets(schema), dict(cutoffs or {})

    def apply(self, state: State, action: Action, operands: Operands) -> State | None:
        """None if it cannot be done, as when a height is compared with kilograms."""
        (op, argument), stack = action, state.stack
        if self._misuses_a_code(state, action, operands):
            return None
        if op == Op.ENTITY:
            return State(state, action, (*stack, self.sets.entities(operands.mentions[argument])))
        if op == Op.ALL:
            return State(state, action, (*stack, self.sets.all(argument)))
        if op == Op.NUMBER:
            return State(state, action, stack, (*state.numbers, operands.quantities[argument]))
        if op in ENDS:
            return State(state, action, stack, values=_values(op, stack))
        if op in (Op.AND, Op.OR, Op.EXCEPT):
            first, second = (things.nodes for things in stack)
            joined = (
                np.union1d(first, second) if op == Op.OR else np.sort(first[np.isin(first, second) == (op == Op.AND)])
            )
            return State(state, action, (self.sets.among(stack[0], joined),))
        if op in (*COMPARISONS, Op.BETWEEN, Op.MAJOR):
            return self._compare(state, action)
        things = self._change(state, action)
        return None if things is None else State(state, action, (*stack[:-1], things))

    def _misuses_a_code(self, state: State, action: Action, operands: Operands) -> bool:
        codes = self.schema.catalogue.codes.ids
        if action.op in SIZING:
            return state.top.measure is not None and state.top.measure.attribute in codes
        return action.op == Op.MEASURE and action.argument in codes and action.argument not in operands.codes

    def _change(self, state: State, action: Action) -> EntitySet | None:
        (op, argument), top, sets = action, state.top, self.sets
        if op in (Op.FOLLOW, Op.KIND, Op.MEASURE):
            return {Op.FOLLOW: sets.follow, Op.KIND: sets.of_kind, Op.MEASURE: sets.measured}[op](top, argument)
        if op in (Op.LARGEST, Op.SMALLEST):
            assert top.measure
            chosen = ranked(top.measure, op == Op.LARGEST, *state.numbers)
            return None if chosen is None else sets.among(top, chosen)
        origin = sets.tally(top)
        assert origin.measure
        leading = origin.measure.values > 0
        return origin if op == Op.TALLY else sets.among(origin, origin.nodes[leading == (op == Op.HAVING)])

    def _compare(self, state: State, action: Action) -> State | None:
        stack = state.stack if state.top.measure else state.stack[:-1]
        things, measure = stack[-1], stack[-1].measure
        assert measure
        bounds = [bound for bound in self._bounds(state, things, measure) if bound]
        if len(bounds) < max(1, len(state.numbers)):
            return None
        low, high, values = min(each.low for each in bounds), max(each.high for each in bounds), measure.values
        if action.op in (Op.ABOVE, Op.MAJOR, Op.AT_MOST):
            kept = (values > high) != (action.op == Op.AT_MOST)
        elif action.op in (Op.BELOW, Op.AT_LEAST):
            kept = (values < low) != (action.op == Op.AT_LEAST)
        else:
            kept = (values >= low) & (values <= high)
        return State(state, action, (*stack[:-1], self.sets.among(things, measure.holders[kept])), bounds=tuple(bounds))

    def _bounds(self, state: State, things: EntitySet, measure: Measure) -> list[Bound | None]:
        attribute = measure.attribute
        if state.numbers:
            numbers = [replace(each, unit=each.unit or state.numbers[-1].unit) for each in state.numbers]
            if attribute == TALLY:
                return [None if each.unit else Bound(each.value, each.value) for each in numbers]
            name, unit = self.schema.attribute_names[attribute], self.schema.units[attribute]
            median = float(np.median(measure.values[:1000])) if len(measure.values) else 0.0
            return [bound_of(each, name, unit, median) for each in numbers]
        if things is state.top:
            cutoff = self.cutoff(things, attribute)
            return [] if cutoff is None else [Bound(cutoff, cutoff)]
        if attribute == TALLY:
            return []
        other = self.sets.measured(state.top, attribute).measure
        return [Bound(other.values.min(), other.values.max())] if other and len(other.values) else []

    def broadest(self, things: EntitySet) -> int:
        return max(things.kinds, key=self.schema.kind_sizes.__getitem__, default=ANY)

    def cutoff(self, things: EntitySet, attribute: int) -> float | None:
        """The top quarter of a kind are major, unless given questions have taught otherwise."""
        kind = self.broadest(things)
        if kind == ANY or attribute not in self.schema.upper_quartiles[kind]:
            return None
        return self.cutoffs.get((kind, attribute), self.schema.upper_quartiles[kind][attribute])


def order_of(measure: Measure, largest: bool) -> Array:
    return np.argsort(-measure.values if largest else measure.values, kind="stable")


def ranked(measure: Measure, largest: bool, k: Quantity | None = None) -> Array | None:
    """The first, the k-th or the top k, with all that tie with the last of them."""
    if k and (k.unit or k.until or k.value < 1 or k.value % 1):
        return None
    order, place = order_of(measure, largest), int(k.value) if k else 1
    holders, values = measure.holders[order], measure.values[order]
    if place > len(order):
        return holders[:0] if k and k.ordinal else holders
    kept = values == values[place - 1]
    kept[:place] |= not (k and k.ordinal)
    chosen: Array = holders[kept]
    return chosen


def _values(op: Op, stack: Sequence[EntitySet]) -> tuple[float, ...] | None:
    if op in (Op.STOP, Op.GIVE_UP):
        return None
    if (measure := stack[-1].measure) is None:
        return (float(len(stack[-1].nodes)),)
    if op == Op.VALUES or not len(measure.values):
        return tuple(measure.values.tolist())
    return (float(measure.values.sum() if op == Op.SUM else measure.values.mean()),)
