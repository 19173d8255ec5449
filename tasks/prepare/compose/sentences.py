"""Ends a draft's program, and words the whole question: for entities, a count, a value or a total."""

import re
from collections.abc import Callable

from numkb.kb.queries.language import Op
from numkb.kb.queries.schema_index import ANY
from numkb.tasks.prepare.compose.comparisons import comparative
from numkb.tasks.prepare.compose.draft import Draft
from numkb.tasks.prepare.compose.grammar import GAP, Group, fixed, marked
from numkb.tasks.prepare.compose.groups import first_hop
from numkb.tasks.prepare.compose.measuring import Measuring
from numkb.tasks.prepare.compose.nouns import entity
from numkb.tasks.prepare.compose.rankings import rank
from numkb.tasks.prepare.compose.recipes import (
    Maker,
    candidates,
    filtered,
    linking,
    major_ones,
    meeting_both,
    none_there,
    one_of,
    past_winner,
    some_entity,
    top_few,
    winner,
)
from numkb.text.inflection import past


def ask(draft: Draft, group: Group) -> str:
    draft.do(Op.STOP)
    last = group.clauses[-1] if group.clauses else None
    ranked_first = "\x01" in group.before and group.single
    if last and last.does and draft.chance(0.1 if ranked_first else 0.6):
        if last.questions and draft.split == "train" and draft.chance(0.35):
            noun = draft.bare(group, draft.chance(0.6), slice(-1))
            return draft.pick(last.questions).replace(GAP, f"{draft.either('(which|what)')} {noun}")
        nounless = len(group.clauses) == 1 and not group.before and draft.split == "train"
        if nounless and (not group.plain_noun or (group.person and draft.chance(0.5))):
            return f"{'who' if group.person else draft.either('(what|what|who)')} {last.does}"
        rest = slice(-1)
        slots = {"thing": draft.bare(group, True, rest), "things": draft.bare(group, False, rest)}
        slots |= {"rest": draft.clauses(group, True, rest), "rests": draft.clauses(group, False, rest)}
        if not group.single and any(op == Op.NUMBER for op, _ in draft.program) and group.before:
            slots["thing"] = slots["rest"] = slots["rests"] = ""
        return draft.say("which", **slots, noun=draft.bare(group, True, slice(0)), does=last.does, do=last.do)
    what = "who" if group.person and draft.chance(0.8) else "what"
    return draft.say("ask", np=draft.phrase(group), be="is" if group.single else "are", what=what)


def asking_for(makers: dict[Maker, float]) -> Callable[[Draft], str]:
    return lambda draft: ask(draft, one_of(draft, makers))


def asking_rank(form: str) -> Callable[[Draft], str]:
    return lambda draft: ask(draft, rank(draft, one_of(draft, {candidates: 20, filtered: 1}), form))


def count(draft: Draft) -> str:
    makers: dict[Maker, float] = {
        candidates: 10,
        first_hop: 2,
        filtered: 5,
        past_winner: 2,
        major_ones: 0.8,
        none_there: 1,
    }
    group = one_of(draft, makers | {meeting_both: 1, linking({"some": 2, "none": 1, "bound": 1}): 1.2})
    draft.need(group.plain_noun)
    bit, last = draft.do(Op.COUNT), group.clauses[-1] if group.clauses else fixed("")
    draft.need(not ("\x02people\x03" in group.nouns and re.search(r"liv|resid|\x02(in|of) ", last.many[0])))
    if (gapped := [each for each in last.questions if GAP in each]) and draft.split == "train" and draft.chance(0.2):
        return draft.pick(gapped).replace(GAP, f"{marked(bit, 'how many')} {draft.bare(group, False, slice(-1))}")
    slots = {"things": draft.bare(group, False, slice(-1)), "all": draft.bare(group, False, slice(99))}
    return draft.say(
        "count", bit, **slots, nouns=draft.bare(group, False, slice(0)), clauses=draft.clauses(group, False), do=last.do
    )


def value(draft: Draft) -> str:
    return value_for(draft, one_of(draft, {some_entity: 10, first_hop: 4, winner: 4, past_winner: 2, candidates: 1}))


def value_for(draft: Draft, group: Group) -> str:
    draft.need(len(draft.top.nodes) < 60 and (group.name or group.plain_noun))
    ranked_by = [argument for op, argument in draft.program[-3:] if op == Op.MEASURE]
    measuring = Measuring(draft, group, ranked_by[0] if ranked_by and draft.chance(0.35) else None)
    draft.need(len(measuring.values()))
    draft.do(Op.VALUES)
    unit = (
        draft.say("unit asked")
        if measuring.sized and "people" not in measuring.words.counts and draft.chance(0.08)
        else ""
    )
    return f"{value_of(draft, measuring, group)} {unit}"


def value_of(draft: Draft, measuring: Measuring, group: Group) -> str:
    words, np, bit = measuring.words, draft.phrase(group), measuring.bit
    adjectives = [] if measuring.is_date else measuring.adjectives(up=True) + [f"far {way}" for way in words.ways]
    styles = {
        "": 5.0,
        "adjective": 5 * bool(adjectives),
        "count": 3 * bool(words.counts),
        "event": 9 * bool(words.events),
    }
    if draft.split == "train":
        styles |= {
            "dwelling": 4 * bool(words.verb == "live in" and words.counts),
            "verb": 1 * (words.verb not in ("", "live in")),
        }
    style = draft.weighted(styles)
    slots = {
        "np": np,
        "measure": measuring.name,
        "be": "is" if group.single else "are",
        "verb": marked(bit, words.verb),
    }
    if style == "event":
        form, _, text = draft.pick(words.events).partition(" ")
        verb, _, rest = text.partition(" ")
        happened = f"was {text}" if form == "w" else f"{past(verb)} {rest}"
        slots |= {
            "did": "was" if form == "w" else "did",
            "happen": marked(bit, text),
            "happened": marked(bit, happened),
        }
    slots |= {
        "adjective": marked(bit, draft.pick(adjectives or [""])),
        "counted": marked(bit, draft.pick(words.counts or [""])),
    }
    return draft.say(f"value by {style}" if style else "value", **slots)


def total(draft: Draft) -> str:
    group = one_of(draft, {candidates: 8, filtered: 1, past_winner: 0.5, top_few: 0.5})
    measuring = Measuring(draft, group)
    draft.need(len(measuring.values()) > 1 and not measuring.is_date)
    name = draft.weighted({"sum": 6, "mean": 4, "most": 0.8, "least": 0.5})
    if name in ("most", "least"):
        bit = draft.do(Op.LARGEST if name == "most" else Op.SMALLEST)
        again = draft.do(Op.MEASURE, measuring.attribute)
        draft.do(Op.VALUES)
        measure = measuring.name.replace(f"\x01{measuring.bit}\x02", f"\x01{measuring.bit | again}\x02")
        return draft.say("total", total=marked(bit, draft.say(name)), measure=measure, np=draft.phrase(group))
    bit = draft.do(Op.SUM if name == "sum" else Op.MEAN)
    if draft.chance(0.3):
        said = [value_of(draft, measuring, group), marked(bit, draft.say(f"{name} after"))]
        return " ".join(said[:: -1 if draft.chance(0.15) else 1])
    if name == "mean" and draft.split == "train" and draft.chance(0.15):
        adjective = (
            marked(measuring.bit, draft.pick(measuring.adjectives(up=True))) if measuring.adjectives(up=True) else ""
        )
        return draft.say(
            "mean thing", bit, adjective=adjective, measure=measuring.name, thing=draft.bare(group, True, slice(99))
        )
    if name == "sum" and draft.split == "train" and draft.chance(0.12):
        return draft.say("sum command", bit, measure=measuring.name, np=draft.phrase(group))
    return draft.say("total", total=marked(bit, draft.say(name)), measure=measuring.name, np=draft.phrase(group))


def several(draft: Draft) -> str:
    """Two conditions, or a choice between two entities."""
    if draft.chance(0.6):
        group = meeting_both(draft)
        return ask(draft, rank(draft, group) if draft.chance(0.15) else group)
    first = some_entity(draft)
    kind = draft.schema.kind_of(int(draft.top.nodes[0]))
    draft.need(kind != ANY)
    second = entity(draft, int(draft.pick(draft.schema.members(kind))))
    draft.do(Op.OR)
    measuring, up = Measuring(draft, Group()), draft.chance(0.65)
    draft.need(len(set(measuring.values())) == 2)
    if draft.chance(0.1) and not measuring.is_date:
        bit = draft.do(Op.SUM)
        return draft.say(
            "total", total=marked(bit, draft.say("sum")), measure=measuring.name, np=f"{first.name} and {second.name}"
        )
    bit = draft.do(Op.LARGEST if up else Op.SMALLEST)
    draft.do(Op.STOP)
    does = comparative(draft, measuring, up, bit, "\x05").does
    does = (
        re.sub(r" (than|of|compared \w+)( that of| the one of)? \x05( does| has)?", "", does)
        .replace("after \x05", "later")
        .replace("before \x05", "first")
    )
    draft.need(does and "\x05" not in does)
    verb, _, rest = does.partition(" ")
    pair = f"{first.name} or {second.name}"
    flipped = {"is": f"is {pair} {rest}", "has": f"does {pair} have {rest}"}.get(verb, "")
    return draft.say(
        "either", does=does, x=first.name, y=second.name, noun=draft.pick(draft.lexicon.nouns[kind]), flipped=flipped
    )
