"""The sets that questions are about. The numbers are relative weights."""

from collections.abc import Callable
from dataclasses import replace

from numkb.kb.queries.language import Op
from numkb.kb.queries.schema_index import ANY
from numkb.tasks.prepare.compose.comparisons import compare_with_entity, compare_with_number
from numkb.tasks.prepare.compose.draft import Draft
from numkb.tasks.prepare.compose.grammar import Group, fixed
from numkb.tasks.prepare.compose.groups import also, everything, first_hop, in_scope, inside, next_hop, roles_of_all
from numkb.tasks.prepare.compose.hops import Hop, pick_edge_type
from numkb.tasks.prepare.compose.links import by_links
from numkb.tasks.prepare.compose.nouns import entity, named, some_kind
from numkb.tasks.prepare.compose.rankings import major, rank

Maker = Callable[[Draft], Group]


def one_of(draft: Draft, makers: dict[Maker, float]) -> Group:
    return draft.weighted(makers)(draft)


def all_of_a_kind(draft: Draft) -> Group:
    if draft.split == "train" and draft.chance(0.3):
        return in_scope(draft)
    return everything(draft, some_kind(draft, dict(enumerate(draft.schema.kind_sizes))))


def wide_hop(draft: Draft) -> Group:
    return first_hop(draft, wide=True)


def two_hops(draft: Draft) -> Group:
    group = next_hop(draft, first_hop(draft))
    return next_hop(draft, group) if draft.chance(0.1) else group


def meeting_both(draft: Draft) -> Group:
    return also(draft, wide_hop(draft), Op.AND)


def excepting(draft: Draft) -> Group:
    return also(draft, one_of(draft, {wide_hop: 1, all_of_a_kind: 1}), Op.EXCEPT)


def candidates(draft: Draft) -> Group:
    """A set that is worth ranking or counting."""
    makers: dict[Maker, float] = {wide_hop: 50, all_of_a_kind: 20, inside: 12, two_hops: 9, roles_of_all: 3}
    group = one_of(draft, makers | {meeting_both: 2, excepting: 1.5})
    draft.need(len(draft.top.nodes) > 1 and (group.plain_noun or draft.chance(0.2)))
    return replace(group, single=False)


def filtered(draft: Draft) -> Group:
    compare = compare_with_number if draft.chance(0.7) else compare_with_entity
    return compare(draft, candidates(draft))


def winner(draft: Draft) -> Group:
    if draft.chance(0.15):
        return by_links(draft, one_of(draft, {all_of_a_kind: 3, wide_hop: 1}), "most" if draft.chance(0.6) else "best")
    group = one_of(draft, {candidates: 1, all_of_a_kind: 1})
    return rank(draft, group, "kth" if draft.chance(0.07) else "first")


def past_winner(draft: Draft, fanning: float = 0.5) -> Group:
    group = next_hop(draft, winner(draft), fanning)
    return next_hop(draft, group) if draft.chance(0.12) else group


def top_few(draft: Draft) -> Group:
    return rank(draft, candidates(draft), "top")


def major_ones(draft: Draft) -> Group:
    return major(draft, one_of(draft, {candidates: 5, past_winner: 1}))


def linking(forms: dict[str, float]) -> Maker:
    return lambda draft: by_links(draft, one_of(draft, {all_of_a_kind: 3, candidates: 2}), draft.weighted(forms))


def ranked_twice(draft: Draft) -> Group:
    return rank(draft, replace(past_winner(draft, fanning=10), single=False))


def ranked_mediators(draft: Draft) -> Group:
    """ "The language of Spain with the highest share", where a mediator holds the share."""
    node, step = draft.world.start(draft.rng, wide=True)
    origin = entity(draft, node)
    first = draft.do(Op.FOLLOW, step)
    draft.need(draft.top.mediators)
    place = "\x05"
    group = rank(draft, Group(place, place, clauses=(fixed(f"{draft.either('(of|in)')} {origin.name}"),)))
    second = pick_edge_type(draft)
    bits = first | draft.do(Op.FOLLOW, second)
    draft.need(draft.kind != ANY and not draft.top.mediators)
    noun = named(draft, draft.kind, bits)
    return replace(group, noun=group.noun.replace(place, noun.noun), nouns=noun.nouns)


def none_there(draft: Draft) -> Group:
    """Such things could be there, but none is."""
    node, _ = draft.world.start(draft.rng, wide=False)
    origin = entity(draft, node)
    kind = some_kind(draft, dict.fromkeys(draft.valid_actions.leads, 1.0))
    draft.may_be_empty = True
    group = Hop(draft, draft.valid_actions.leads[kind], kind).from_origin(origin)
    draft.need(not len(draft.top.nodes))
    return group


def some_entity(draft: Draft) -> Group:
    if draft.schema.kind_sizes and draft.chance(0.7):
        kind = some_kind(draft, dict(enumerate(draft.schema.kind_sizes)))
        return entity(draft, int(draft.pick(draft.schema.members(kind))))
    return entity(draft, draft.world.start(draft.rng, wide=False)[0])
