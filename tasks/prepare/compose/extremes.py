"""Where a KB's own name is a superlative, such as `largest city`, it also ranks when said of several things."""

from dataclasses import replace

from numkb.kb.queries.language import Op
from numkb.tasks.prepare.compose.draft import Draft
from numkb.tasks.prepare.compose.grammar import Group, fixed, marked, of_subject
from numkb.tasks.prepare.compose.groups import next_hop
from numkb.tasks.prepare.compose.hops import edge_types_of
from numkb.tasks.prepare.compose.measuring import with_clause
from numkb.tasks.prepare.compose.nouns import called
from numkb.tasks.prepare.compose.rankings import rank
from numkb.tasks.prepare.compose.recipes import all_of_a_kind, one_of, two_hops, wide_hop
from numkb.tasks.prepare.compose.sentences import ask, value_for
from numkb.text.determiners import direction


def named_extreme(draft: Draft) -> str:
    names = [*draft.schema.relation_names, *draft.schema.attribute_names]
    draft.need(any(map(_direction, names)))
    group = replace(one_of(draft, {wide_hop: 3, all_of_a_kind: 2, two_hops: 0.5}), single=False)
    draft.need(group.plain_noun and len(draft.top.nodes) > 2)
    group = _by_attribute(draft, group) if draft.chance(0.3) else _by_relation(draft, group)
    if draft.chance(0.3):
        group = next_hop(draft, group, fanning=1)
        group = rank(draft, replace(group, single=False)) if draft.chance(0.3) else group
    return value_for(draft, group) if group.single and draft.chance(0.15) else ask(draft, group)


def _direction(name: str) -> int:
    first, _, rest = name.partition(" ")
    return direction(first) if first.endswith("est") and rest else 0


def _worded(draft: Draft, name: str, others: list[str]) -> str:
    return f"{name.partition(' ')[0]} {draft.pick(others)}" if others and draft.chance(0.35) else name


def _by_attribute(draft: Draft, group: Group) -> Group:
    """ "The country with the highest peak height", and not "the highest highest peak height"."""
    names = draft.schema.attribute_names
    attribute = draft.pick([each for each in draft.held() if _direction(names[each])])
    name = names[attribute]
    bits = draft.do(Op.MEASURE, attribute) | draft.do(Op.LARGEST if _direction(name) > 0 else Op.SMALLEST)
    said = _worded(draft, name, draft.lexicon.thesaurus["parts"].get(name.partition(" ")[2], []))
    return with_clause(group, of_subject(f"have {draft.either('(the |the |the |)')}{marked(bits, said)}"), single=True)


def _by_relation(draft: Draft, group: Group) -> Group:
    """ "The largest city of the countries in Asia", or "the country in Asia with the largest city"."""
    names = draft.schema.relation_names
    step = draft.pick([each for each in edge_types_of(draft, 0.25) if each % 2 == 0 and _direction(names[each // 2])])
    name, bits = names[step // 2], draft.do(Op.FOLLOW, step)
    first, _, noun = name.partition(" ")
    held, up = draft.held(), _direction(name) > 0
    attribute = next(
        (each for each in held if first in draft.lexicon.superlatives(each)), draft.lexicon.size(noun, held)
    )
    draft.need(attribute is not None and len(draft.top.nodes) > 1)
    bits |= draft.do(Op.MEASURE, attribute or 0) | draft.do(Op.LARGEST if up else Op.SMALLEST)
    said = _worded(draft, name, draft.lexicon.synonyms(noun))
    if draft.chance(0.6):
        return with_clause(group, of_subject(f"have the {marked(bits | draft.do(Op.HAVING), said)}"), single=True)
    among = fixed(f"{draft.either('(of|in|in|among)')} {draft.phrase(group)}")
    return replace(called(said, bits), clauses=(among,), single=True)
