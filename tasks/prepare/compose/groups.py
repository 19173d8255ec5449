"""Draws sets of entities by their links, and words each as a noun phrase."""

import re
from dataclasses import replace

import numpy as np

from numkb.kb.queries.language import Op
from numkb.kb.queries.schema_index import ANY
from numkb.kb.walk import edges_of
from numkb.tasks.prepare.compose.draft import Draft
from numkb.tasks.prepare.compose.grammar import Clause, Group, fixed, marked, of_subject
from numkb.tasks.prepare.compose.hops import Hop, edge_types_of, pick_edge_type
from numkb.tasks.prepare.compose.nouns import as_adjective, called, entity, named, some_kind


def everything(draft: Draft, kind: int) -> Group:
    group = named(draft, kind, draft.do(Op.ALL, kind))
    draft.need(not draft.top.mediators)
    return replace(group, clauses=(fixed(draft.say("everywhere")),)) if draft.chance(0.3) else group


def in_scope(draft: Draft) -> Group:
    """ "The rivers", of a topic that is given beside the question."""
    starts = [draft.world.start(draft.rng, wide=True) for _ in range(3)]
    node, step = max(starts, key=lambda start: draft.world.fan_out[start[1]])
    draft.need(not draft.program and not draft.hidden)
    draft.do(Op.ENTITY, node)
    leads = draft.valid_actions.leads
    kind = some_kind(draft, {kind: 1.0 for kind in leads if leads[kind] == step and kind not in draft.top.kinds})
    group = named(draft, kind, draft.do(Op.FOLLOW, step) | draft.do(Op.KIND, kind))
    return replace(group, clauses=(fixed(draft.either("(there|in it|here)")),)) if draft.chance(0.1) else group


def first_hop(draft: Draft, wide: bool = False) -> Group:
    node, step = draft.world.start(draft.rng, wide)
    origin = entity(draft, node)
    return Hop(draft, step).from_origin(origin)


def next_hop(draft: Draft, origin: Group, fanning: float = 0.0) -> Group:
    draft.need(origin.plain_noun)
    return Hop(draft, pick_edge_type(draft, fanning)).from_origin(origin)


def inside(draft: Draft) -> Group:
    """What lies in a part lies in the whole: "the cities in Asia", "the capitals in Asia", "the continent of Lima"."""
    inward = draft.chance(0.8)
    node, step = draft.pick(draft.world.wholes[inward])
    origin = entity(draft, node)
    leads, bits = draft.valid_actions.leads, draft.do(Op.FOLLOW, step)
    if inward and draft.chance(0.25):
        group = _role(draft, 0)
        if draft.split == "train" and draft.chance(0.25):
            return replace(group, before=as_adjective(origin.name))
        return replace(group, clauses=(of_subject(draft.say("inward", x=origin.name)).marked(bits),))
    kind = some_kind(draft, dict.fromkeys(draft.world.beyond(leads, draft.top, inward), 1.0))
    hop = Hop(draft, draft.valid_actions.leads[kind], kind)
    hop.sense, hop.bits = None, hop.bits | bits
    return hop.from_origin(origin)


def _role(draft: Draft, bits: int) -> Group:
    """A step to what has a noun of its own, which is no kind."""
    steps = [step for step in edge_types_of(draft, 0.5) if step % 2 == 0]
    roles = [(step, draft.lexicon.relations[step // 2][0]) for step in steps]
    step, role = draft.pick(
        [(step, own) for step, own in roles if own.form == "r" and own.text not in draft.lexicon.kind_words]
    )
    bits |= draft.do(Op.FOLLOW, step)
    draft.need(not draft.top.mediators)
    return called(draft.pick([role.text] * 3 + draft.lexicon.synonyms(role.text)), bits)


def roles_of_all(draft: Draft) -> Group:
    """ "The capitals", with no word of whose they are."""
    kind = some_kind(draft, dict(enumerate(draft.schema.kind_sizes)))
    start = draft.do(Op.ALL, kind)
    group = _role(draft, start)
    step, sizes = draft.program[-1].argument, draft.schema.kind_sizes
    edges = [links.get(step, {}).get(ANY, 0) * size for links, size in zip(draft.schema.links, sizes, strict=True)]
    draft.need(edges[kind] == max(edges))
    return replace(group, before=marked(start, draft.schema.kind_names[kind])) if draft.chance(0.25) else group


def also(draft: Draft, group: Group, op: Op) -> Group:
    """A second condition, through a second entity. `EXCEPT` negates it."""
    draft.need(group.plain_noun and len(draft.top.nodes) > 2)
    graph, first, member = draft.schema.graph, draft.top, int(draft.pick(draft.top.nodes))
    step = int(draft.pick(graph.group_edge_type[graph.node_groups[member] : graph.node_groups[member + 1]]))
    same = bool(first.last_hop and len(first.last_hop.edge_types) == 1 and draft.chance(0.4))
    step = first.last_hop.edge_types[0] ^ 1 if first.last_hop and same else step
    node = int(draft.pick(edges_of(graph, np.array([member], np.int32), step, 1000)[1]))
    draft.need(all(node != argument for op, argument in draft.program if op == Op.ENTITY))
    origin = entity(draft, node)
    hop = Hop(draft, step ^ 1, first.kinds[0] if first.kinds else ANY, roles=False)
    bit = draft.do(op)
    draft.need(len(draft.top.nodes) < len(first.nodes))
    if same and op == Op.AND and group.clauses and draft.chance(0.8):
        both = draft.either("(both |)")
        pattern = re.compile("\x011\x02[^\x03]*\x03")

        def joined(text: str) -> str:
            return pattern.sub(lambda found: f"{marked(bit, both)}{found[0]} {marked(bit, 'and')} {origin.name}", text)

        one, many, does, do, _ = group.clauses[-1]
        return replace(
            group, clauses=(Clause(tuple(map(joined, one)), tuple(map(joined, many)), joined(does), joined(do)),)
        )
    owned = hop.sense is None and hop.holds_many()
    clause = hop.clause(origin.name, False, hop.forward, op == Op.EXCEPT, owned).marked(hop.bits | bit)
    if group.clauses and group.clauses[-1].does and clause.does and draft.chance(0.4):
        last, link = group.clauses[-1], marked(bit, draft.either("(but|and)" if op == Op.EXCEPT else "(and|and also)"))
        does, do = f"{last.does} {link} {clause.does}", f"{last.do} {link} {clause.do}"
        return replace(group, clauses=(*group.clauses[:-1], Clause((f"that {does}",), (f"that {do}",), does, do)))
    return replace(group, clauses=(*group.clauses, clause), single=False)
