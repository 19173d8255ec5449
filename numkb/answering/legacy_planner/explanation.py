"""Puts a program into words: its actions, the way to each answer, and why it found none."""

import numpy as np

from numkb.answering.legacy_planner.code_comparisons import INEQUALITIES
from numkb.answering.legacy_planner.programs.executor import State
from numkb.answering.legacy_planner.programs.language import COMPARISONS, SIZING, Op
from numkb.answering.legacy_planner.programs.schema_index import ANY, SchemaIndex
from numkb.answering.legacy_planner.programs.sets import MOST_EDGES, TALLY, EntitySet, Measure
from numkb.answering.legacy_planner.search import Hypothesis
from numkb.answering.paths import arrow
from numkb.kb.walk import edges_of, values_of
from numkb.text.formatting import show_unit, show_value
from numkb.text.inflection import plural

_SAID = {
    Op.COUNT: "count",
    Op.AND: "in both",
    Op.OR: "in either",
    Op.EXCEPT: "the first less the second",
    Op.HAVING: "back to what leads to these",
    Op.LACKING: "back to what leads to none",
}


def measure_name(schema: SchemaIndex, measure: Measure) -> str:
    if measure.attribute != TALLY:
        return schema.attribute_names[measure.attribute]
    return f"linked {plural(schema.kind_names[measure.counted]) if measure.counted != ANY else 'entities'}"


def measured_by(state: State) -> EntitySet | None:
    """The set whose measure this state's action has used."""
    if not state.before or not state.action or state.action.op in (Op.ENTITY, Op.ALL, Op.NUMBER):
        return None
    stack = state.before.stack if state.action.op in COMPARISONS else state.before.stack[-1:]
    return next((things for things in reversed(stack) if things.measure), None)


def told(schema: SchemaIndex, end: State) -> list[str]:
    """A phrase for each action that does something, with the size of the set that it leaves."""
    phrases = []
    for state in end.history:
        assert state.action and state.before
        (op, argument), things = state.action, measured_by(state)
        if op == Op.ENTITY:
            phrases.append(" / ".join(dict.fromkeys(map(schema.catalogue.name, state.top.nodes[:5].tolist()))))
        elif op == Op.FOLLOW:
            phrases.append(f"{arrow(argument, schema.relation_names)} ({len(state.top.nodes):,})")
        elif op in (Op.KIND, Op.ALL):
            phrases.append(f"{'all ' * (op == Op.ALL)}{plural(schema.kind_names[argument])} ({len(state.top.nodes):,})")
        elif things and things.measure:
            phrases.append(_measuring(state, measure_name(schema, things.measure)))
        elif op in _SAID:
            phrases.append(_SAID[op] + f" ({len(state.top.nodes):,})" * (op != Op.COUNT))
    return phrases


def _measuring(state: State, name: str) -> str:
    assert state.action and state.before
    op, stated = state.action.op, " and ".join(each.text for each in state.before.numbers)
    word = op.name.lower().replace("_", " ")
    if op in (Op.LARGEST, Op.SMALLEST):
        return f"{stated} {word} {name}".strip()
    if op in (Op.VALUES, Op.SUM, Op.MEAN):
        return name if op == Op.VALUES else f"{word} of {name}"
    said = f"major by {name}" if op == Op.MAJOR else f"{name} {word} {stated or 'that'}"
    return f"{said} ({len(state.top.nodes):,})"


def remarks(schema: SchemaIndex, end: State) -> list[str]:
    """What a reader should know of how values were compared."""
    notes = []
    for state in end.history:
        things = measured_by(state)
        if not state.action or not things or not things.measure or things.measure.attribute == TALLY:
            continue
        name, unit = schema.attribute_names[things.measure.attribute], schema.units[things.measure.attribute]
        if len(things.nodes) > len(things.measure.holders) > 0:
            missing = len(things.nodes) - len(things.measure.holders)
            notes.append(f"The KB has no {name} for {missing:,} of the {len(things.nodes):,}.")
        for bound in state.bounds[:1]:
            if bound.assumed:
                notes.append(f"The KB states no unit for {name}; it is taken to be {show_unit(bound.assumed)}.")
            if state.action.op == Op.MAJOR:
                notes.append(f"Major is taken to mean {name} above {show_value(bound.high, unit)}.")
    return notes


def trail(schema: SchemaIndex, things: EntitySet, node: int) -> tuple[list[int], str]:
    """The entities on a way to this one of the things, from it backwards, and that way as text."""
    name = schema.catalogue.name(node)
    if not things.last_hop:
        return [node], name
    origin, ends = things.last_hop.origin, np.array([node], np.int32)
    for step in reversed(things.last_hop.edge_types):
        ends = edges_of(schema.graph, ends, step ^ 1, MOST_EDGES)[1]
    if not len(ends := np.intersect1d(ends, origin.nodes)):
        return [node], name
    nodes, text = trail(schema, origin, int(ends[0]))
    return [
        node,
        *nodes,
    ], f"{text} {' '.join(arrow(step, schema.relation_names) for step in things.last_hop.edge_types)} {name}"


def failure_reason(schema: SchemaIndex, found: Hypothesis | None) -> str:
    if found is None:
        return "no reading of the question is likely enough"
    state = found.state
    if not state.stack:
        return "the question names no entity and no kind of thing that the KB has"
    things = next((each for each in state.stack if each.measure), state.top)
    about = _called(schema, things)
    if found.lacking is None:
        if state.action and state.action.op == Op.GIVE_UP:
            return f"the KB has nothing of that sort for {about}"
        for each in filter(None, map(measured_by, state.history)):
            if each.measure and len(each.nodes) and not len(each.measure.holders):
                return f"the KB has no {measure_name(schema, each.measure)} for {_called(schema, each)}"
        return "nothing in the KB fits"
    op, argument = found.lacking
    codes = schema.catalogue.codes.ids
    if op in SIZING and things.measure and things.measure.attribute in codes:
        return f"the {measure_name(schema, things.measure)} is a code, so it has no sum, mean or size"
    has_unit = any(each.unit for each in state.numbers)
    if op in INEQUALITIES and things.measure and things.measure.attribute in codes and not has_unit:
        return f"the {measure_name(schema, things.measure)} is a code, and no word of the question compares it"
    if op == Op.MEASURE and argument in codes and len(values_of(schema.graph, state.top.nodes, argument)[0]):
        return (
            f"the likeliest reading uses the {schema.attribute_names[argument]}, a code that the question does not name"
        )
    if op == Op.KIND:
        return f"the KB has no {plural(schema.kind_names[argument])} there"
    if op in (Op.MEASURE, Op.FOLLOW):
        name = (
            schema.attribute_names[argument] if op == Op.MEASURE else f"link {arrow(argument, schema.relation_names)}"
        )
        return f"the KB has no {name} for {about}"
    stated = " and ".join(each.text for each in state.numbers) or "that"
    return (
        f"{stated} cannot be compared with the {measure_name(schema, things.measure)} of {about}"
        if things.measure
        else "it is too large to work out"
    )


def _called(schema: SchemaIndex, things: EntitySet) -> str:
    if len(things.nodes) == 1:
        return schema.catalogue.name(int(things.nodes[0]))
    return f"these {plural(schema.kind_names[things.kinds[0]])}" if things.kinds else "these"
