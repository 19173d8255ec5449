"""Compares a set with a quantity or an entity, and words that: "taller than 6 feet"."""

from numkb.kb.queries.language import Op
from numkb.tasks.prepare.compose.draft import Draft
from numkb.tasks.prepare.compose.grammar import Clause, Group, marked, of_subject
from numkb.tasks.prepare.compose.hops import Hop
from numkb.tasks.prepare.compose.measuring import Measuring, with_clause
from numkb.tasks.prepare.compose.nouns import entity
from numkb.tasks.prepare.compose.numerals import stated_near
from numkb.tasks.prepare.compose.rankings import rank

BOUNDS = {Op.ABOVE: 10, Op.BELOW: 7, Op.AT_LEAST: 2.5, Op.AT_MOST: 1.5, Op.BETWEEN: 1.5, Op.EQUAL: 0.3}


def compare_with_number(draft: Draft, group: Group) -> Group:
    measuring = Measuring(draft, group)
    words, values, total = measuring.words, measuring.values(), len(draft.top.nodes)
    op = draft.weighted(BOUNDS | {Op.EQUAL: 12 if measuring.is_code else 3 if measuring.is_date else BOUNDS[Op.EQUAL]})
    chosen = sorted(float(draft.pick(values)) for _ in range(1 + (op == Op.BETWEEN)))
    style = {
        "measure": 3.0,
        "event": 9 * bool(words.events),
        "counts": 5 * bool(words.counts and words.verb != "cover"),
    }
    more = measuring.degree(op == Op.ABOVE, superlative=False) if op in (Op.ABOVE, Op.BELOW) else None
    style |= {
        "comparative": 5 * bool(more and not measuring.is_date),
        "adjective": 1.5 * bool(words.up and words.down and not measuring.is_date),
    }
    texts, has_unit = stated_near(draft, measuring, chosen, op)
    style["unit"] = 2.5 * (bool(has_unit and (words.down or measuring.is_size)) or measuring.is_size)
    x, y = [*map(draft.number, texts), ""][:2]
    bit = draft.do(op)
    draft.need(len(draft.top.nodes) < total or draft.may_be_empty)
    bound = marked(bit, draft.say(f"{op.name} of a date" if measuring.is_date else op.name, x=x, y=y))
    if measuring.is_code and op == Op.EQUAL and draft.chance(0.7):
        return with_clause(group, of_subject(draft.say("has a code", measure=measuring.name, x=x)))
    how = draft.weighted(style)
    if how == "event":
        return with_clause(group, measuring.event(bound))
    if how == "comparative":
        predicate = draft.say("compared by adjective", more=marked(bit | measuring.bit, str(more)), x=x)
    elif how == "adjective":
        predicate = draft.say("bounded by adjective", bound=bound, adjective=marked(measuring.bit, words.up[0]))
    elif how == "counts":
        predicate = draft.say("bounded by count", bound=bound, counted=marked(measuring.bit, draft.pick(words.counts)))
    elif how == "unit":
        predicate = (
            draft.say("ABOVE verb", x=x)
            if op == Op.ABOVE and draft.chance(0.2)
            else draft.say("bounded by unit", bound=bound)
        )
        return with_clause(group, of_subject(predicate).marked(bit | measuring.bit))
    elif op == Op.ABOVE and draft.chance(0.1):
        predicate = f"whose {measuring.name} {marked(bit, draft.either('(exceeds|tops|surpasses)'))} {x}"
    else:
        predicate = draft.say("bounded by measure", bound=bound, measure=measuring.name)
    return with_clause(group, of_subject(predicate))


def comparative(draft: Draft, measuring: Measuring, up: bool, bit: int, other: str) -> Clause:
    """Says that they have more, or less, than the other."""
    words, implied = measuring.words, measuring.degree(up, superlative=False)
    styles = {
        "adjective": 6.0 * bool(implied),
        "measure": 3,
        "event": 5 * bool(words.events),
        "counts": 3 * bool(words.counts),
    }
    style = draft.weighted(styles | {"ways": 5 * bool(words.ways)})
    if style == "event":
        return measuring.event(marked(bit, draft.say(f"{'ABOVE' if up else 'BELOW'} of a date", x=other)))
    if style == "ways":
        return of_subject(
            f"{draft.either('(be|lie|be located)')} {marked(bit | measuring.bit, words.ways[not up])} of {other}"
        )
    if style == "counts":
        more = marked(bit, "more" if up else draft.either("(fewer|less)"))
        return of_subject(f"have {more} {marked(measuring.bit, draft.pick(words.counts))} than {other}")
    if style == "adjective":
        return of_subject(draft.say("compared by adjective", more=marked(bit | measuring.bit, str(implied)), x=other))
    more = ("later" if up else "earlier") if measuring.is_date else draft.say("more" if up else "less")
    beat = "" if measuring.is_date else draft.say("beat" if up else "trail")
    predicate = draft.say("compared by measure", more=marked(bit, more), beat=beat, measure=measuring.name, x=other)
    return of_subject(predicate).marked(bit if predicate.startswith(beat or "-") else 0)


def compare_with_entity(draft: Draft, group: Group) -> Group:
    measuring, up = Measuring(draft, group), draft.chance(0.6)
    measure, kind = draft.top.measure, draft.kind
    assert measure
    if draft.chance(0.15):
        other = _ranked_rival(draft, measuring, kind)
    else:
        pool = draft.schema.members(kind) if kind >= 0 and draft.chance(0.3) else measure.holders
        other = entity(draft, int(draft.pick(pool)))
    bit = draft.do(Op.ABOVE if up else Op.BELOW)
    return with_clause(group, comparative(draft, measuring, up, bit, draft.phrase(other)))


def _ranked_rival(draft: Draft, measuring: Measuring, kind: int) -> Group:
    """ "The longest river in Spain", or "the capital of Spain"."""
    draft.need(kind >= 0)
    graph, member = draft.schema.graph, int(draft.pick(draft.schema.members(kind)))
    group = draft.pick(range(graph.node_groups[member], graph.node_groups[member + 1]))
    origin = entity(draft, int(graph.neighbour[graph.group_start[group]]))
    rivals = Hop(draft, int(graph.group_edge_type[group]) ^ 1, kind).from_origin(origin)
    return rivals if len(draft.top.nodes) == 1 else rank(draft, rivals, attribute=measuring.attribute)
