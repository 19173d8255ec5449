"""Picks among a set by what each leads to: "that borders the most countries", "with no rivers"."""

from dataclasses import replace

from numkb.kb.queries.language import Op
from numkb.tasks.prepare.compose.comparisons import BOUNDS, compare_with_number
from numkb.tasks.prepare.compose.draft import Draft
from numkb.tasks.prepare.compose.grammar import Group, marked, of_subject
from numkb.tasks.prepare.compose.hops import Hop, pick_edge_type
from numkb.tasks.prepare.compose.measuring import with_clause
from numkb.tasks.prepare.compose.numerals import spelt_amount, spelt_place
from numkb.tasks.prepare.compose.rankings import major, rank


def by_links(draft: Draft, group: Group, form: str) -> Group:
    """Picks among the set by what each leads to. `form` is most, kth, top, bound, some, none or best."""
    draft.need(group.plain_noun and 2 < len(draft.top.nodes) < 20_000)
    total = len(draft.top.nodes)
    hop = Hop(draft, pick_edge_type(draft, fanning=3 if form in ("best", "some") else 30))
    reached = hop.narrowed()
    draft.need(reached.plain_noun)
    if form == "best":
        draft.need(hop.is_had)  # "The city in the largest state" starts from the state.
        said = draft.phrase(rank(draft, reached))
        return with_clause(group, hop.of_origin(said, draft.do(Op.HAVING)), single=True)
    if draft.chance(0.06 + 0.94 * (form == "some" and (not hop.is_had or draft.chance(0.8)))):
        reached = major(draft, reached) if draft.chance(0.25) else compare_with_number(draft, reached)
    nouns = draft.bare(reached, single=False)
    if form in ("some", "none"):
        draft.need(form == "none" or hop.is_had or hop.sense)
        bit = draft.do(Op.HAVING if form == "some" else Op.LACKING)
        draft.need(len(draft.top.nodes) < total)
        some = draft.either("(a|a|at least one|any)" if form == "some" else "no")
        said = (
            f"{marked(bit, some)} {draft.bare(reached, single=True)}"
            if draft.chance(0.5)
            else f"{marked(bit, 'no' * (form == 'none'))} {nouns}"
        )
        clause = hop.of_origin(said, bit)
        if form == "none" and draft.chance(0.35):
            clause = of_subject(f"have {draft.either('(any |)')}{nouns}", negated=True).marked(bit)
        return with_clause(group, clause)
    tally = draft.do(Op.TALLY)
    assert draft.top.measure
    counts = draft.top.measure.values
    draft.need(counts.max() > 1)
    if form == "bound":
        op = draft.weighted(BOUNDS | {Op.BETWEEN: 0, Op.EQUAL: 3})
        x = draft.number(spelt_amount(draft, max(1, int(draft.pick(counts)))))
        said = marked(tally | draft.do(op), draft.say(op.name, x=x))
        return with_clause(group, hop.of_origin(f"{said} {nouns}", tally))
    k, up = draft.pick([2, 3, 3, 5]), draft.chance(0.8)
    number = "" if form == "most" else draft.number(spelt_place(draft, k) if form == "kth" else spelt_amount(draft, k))
    bit = draft.do(Op.LARGEST if up else Op.SMALLEST)
    draft.need(3 * len(draft.top.nodes) <= 2 * total)
    most = marked(bit | tally, draft.say("most counted" if up else "least counted").removeprefix("the "))
    said = f"{draft.either('(the|the|the|)')} {number * (form == 'kth')} {most} {draft.either('(||||other)')} {nouns}"
    group = replace(group, before=f"{draft.either('(top |)')}{number} {group.before}") if form == "top" else group
    return with_clause(group, hop.of_origin(said, tally), single=form != "top")
