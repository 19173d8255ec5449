"""Ranks a set by an attribute, and words that: "second longest", "with the most people"."""

from dataclasses import replace

from numkb.kb.queries.language import Op
from numkb.tasks.prepare.compose.draft import Draft
from numkb.tasks.prepare.compose.grammar import Clause, Group, fixed, marked, of_subject
from numkb.tasks.prepare.compose.measuring import Measuring, with_clause
from numkb.tasks.prepare.compose.numerals import spelt_amount, spelt_place


def rank(draft: Draft, group: Group, form: str = "first", attribute: int | None = None) -> Group:
    """`form` is first, kth or top."""
    measuring = Measuring(draft, group, attribute)
    count, up, words = len(measuring.values()), draft.chance(0.58), measuring.words
    draft.need(count > 1 or draft.may_be_empty)
    k = (
        1
        if form == "first"
        else draft.pick([each for each in (2, 2, 2, 3, 3, 3, 4, 5, 5, 6, 7, 10, 10, 20) if each < count])
    )
    number = "" if form == "first" else draft.number(spelt_place(draft, k) if form == "kth" else spelt_amount(draft, k))
    bit = draft.do(Op.LARGEST if up else Op.SMALLEST)
    draft.need(len(draft.top.nodes) <= k + count // 3)
    both, side, single = bit | measuring.bit, "most" if up else "least", form != "top"
    nth = number + draft.pick("    -") if form == "kth" else ""
    if form == "top":
        group = replace(group, before=f"{draft.either('(||top )')}{number} {group.before}")
    styles = {
        "measure": 3.0,
        "counts": 2 * bool(words.counts),
        "event": 3 * bool(words.events),
        "ways": 2 * bool(words.ways),
    }
    implied = measuring.degree(up, superlative=True)
    styles |= {"adjective": 8 * bool(implied), "by": 1.5 * (measuring.sized or (form == "top" and up))}
    style = draft.weighted(styles)
    if style in ("adjective", "by"):
        if style == "by":
            vague = "(largest|biggest|top)" if up else "(smallest|bottom)" if form == "top" else "smallest"
            most = nth + marked(bit, draft.either(vague) if measuring.sized else "top")
        else:
            most = nth + marked(both, str(implied))
        if form == "top" and draft.chance(0.85):
            before = f"{draft.either('(||top )')}{number} {most}" if "top" not in most else f"{most} {number}"
            group = replace(group, before=f"{before} {group.before.partition(number)[2]}", single=False)
        elif draft.chance(0.75):
            of = group.owner == "" and draft.chance(0.06)
            noun = f"{draft.either('(of|among) (the|all)')} {group.before} {group.nouns}" if of else group.noun
            group = replace(group, before=most if of else f"{most} {group.before}", noun=noun, single=single)
        else:
            group = with_clause(group, of_subject(draft.say("ranked by adjective", most=most)), single)
        if style == "by":
            by = draft.say("by", measure=measuring.name)
            last = group.clauses[-1] if group.clauses and most in group.clauses[-1].does else None
            clause = (
                Clause((f"{last.one[0]} {by}",), (f"{last.many[0]} {by}",), f"{last.does} {by}", f"{last.do} {by}")
                if last
                else fixed(by)
            )
            group = replace(group, clauses=(*group.clauses[: -1 if last else None], clause))
        return group
    if style == "event":
        when = draft.either("(last|most recently|latest|the latest)" if up else "(first|first|earliest|the earliest)")
        clause = measuring.event(nth + marked(bit, when))
    elif style == "ways":
        far = marked(both, f"{draft.either('(furthest|farthest|the furthest)')} {words.ways[not up]}")
        clause = of_subject(f"{draft.either('(be|be|lie|be located|sit)')} {nth}{far}")
    elif style == "counts":
        most = draft.say(f"{side} counted")
        most = f"the {nth}{marked(bit, most.removeprefix('the '))}" if nth else marked(bit, most)
        verb = (
            draft.either("(have|have|have|be home to)")
            if words.verb != "cover"
            else draft.either("(have|cover|take up)")
        )
        clause = of_subject(f"{verb} {most} {marked(measuring.bit, draft.pick(words.counts))}")
    else:
        most = draft.say(f"{side} of a date" if measuring.is_date else side)
        if not measuring.is_date and draft.chance(0.15 if words.bad else 0.03):
            most = "worst" if up == bool(words.bad) else "best"
        most = nth + marked(bit, most)
        clause = of_subject(draft.say("ranked by measure", most=most, measure=measuring.name))
    return with_clause(group, clause, single)


def major(draft: Draft, group: Group) -> Group:
    size = draft.lexicon.size(group.plain_noun, draft.held())
    draft.need(size is not None and not group.before)
    bits = draft.do(Op.MEASURE, size or 0) | draft.do(Op.MAJOR)
    return replace(group, before=marked(bits, draft.say("major")), single=False)
