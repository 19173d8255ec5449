"""Takes one step, and words it: "that flow through Spain", "in Spain", "Spain's"."""

from dataclasses import replace

import numpy as np

from numkb.kb.lexicon import Phrasing, english, split_commas
from numkb.kb.queries.language import Op
from numkb.kb.queries.schema_index import ANY
from numkb.kb.queries.sets import EntitySet
from numkb.tasks.prepare.compose.draft import Draft
from numkb.tasks.prepare.compose.grammar import GAP, Clause, Group, fixed, marked, of_object, of_subject
from numkb.tasks.prepare.compose.nouns import as_adjective, called, named, some_kind
from numkb.text.english import said_as


def edge_types_of(draft: Draft, least: float) -> dict[int, float]:
    """The steps that more than this share of the set have. One that just leads back weighs less."""
    valid, starts = draft.valid_actions, draft.schema.vocabulary.starts
    rows = np.flatnonzero((valid.actions < starts[Op.KIND]) & (valid.features[:, 2] > least))
    weights = valid.features[rows, 2].astype(float) * (1 - 0.8 * valid.features[rows, 4].astype(float))
    return dict(zip((valid.actions[rows] - starts[Op.FOLLOW]).tolist(), weights.tolist(), strict=True))


def pick_edge_type(draft: Draft, fanning: float = 0.0) -> int:
    """A step that much of the set has. With `fanning`, those that lead to several are so much likelier."""
    fan_out, world = draft.world.fan_out, draft.world
    steps = edge_types_of(draft, 0.25)
    return draft.weighted(
        {step: weight * world.interest[step] * (1 + fanning * (fan_out[step] > 1.5)) for step, weight in steps.items()}
    )


class Hop:
    """Takes a step, and perhaps narrows it to a kind. It can then be worded from either end."""

    def __init__(self, draft: Draft, step: int, kind: int | None = None, roles: bool = True) -> None:
        self.draft, self.step, schema = draft, step, draft.schema
        origin, valid, leads = draft.top, draft.valid_actions, draft.valid_actions.leads
        self.bits = draft.do(Op.FOLLOW, step)
        phrasings, self.forward = draft.lexicon.relations[step // 2], step % 2 == 0
        if draft.top.mediators:
            phrasings, leads = self._leave_mediators(), {}
        if kind is None:
            shares = draft.top.shares or dict.fromkeys(draft.top.kinds, 1.0)
            kind = some_kind(draft, shares) if sum(shares.values()) > 0.4 else ANY
        self.kind = kind
        draft.need(
            (draft.top.last_hop and len(draft.top.last_hop.edge_types) > 1)
            or draft.world.is_usual(origin.kinds, step, kind)
        )
        self.inward = draft.world.inward(step, origin.kinds, kind)
        if self.inward is not None and leads.get(kind, step) != step:
            phrasings = phrasings[:1]  # "In" would mean the other relation.
        usable = [each for each in phrasings if roles or not self._names(each)] or phrasings
        self.sense: Phrasing | None = draft.pick(usable)
        if self.sense and draft.world.outdone(step, self.sense, valid):
            self.sense = phrasings[0]
        apart = kind not in origin.kinds or self.inward is not None
        if kind != ANY and apart and (leads.get(kind) == step or not leads):
            ends = [*origin.kinds, kind]
            obvious = self.inward is not None or schema.relation_names[step // 2] in [
                schema.kind_names[each] for each in ends
            ]
            self.sense = None if draft.chance(0.8 if obvious and len(set(phrasings)) < 6 else 0.3) else self.sense
            if self.sense is None and kind not in origin.kinds and draft.split == "train" and draft.chance(0.25):
                self.sense = self._loose_sense(origin)

    def _loose_sense(self, origin: EntitySet) -> Phrasing | None:
        """Any verb, unless another relation between the two kinds goes by it."""
        draft, inward = self.draft, self.draft.chance(0.5)
        sense = Phrasing.read(
            draft.pick(split_commas(english("frames")["loosely inward" if inward else "loosely outward"]))
        )
        links = draft.schema.links[origin.kinds[0]] if origin.kinds else {}
        rivals = [step // 2 for step, targets in links.items() if self.kind in targets and step != self.step]
        if any(each.text == sense.text for relation in rivals for each in draft.lexicon.relations[relation]):
            return None
        return sense._replace(swapped=self.forward == (inward == self.holds_many()))

    def _leave_mediators(self) -> list[Phrasing]:
        draft, first = self.draft, self.step
        second = pick_edge_type(draft)
        draft.need(second != first ^ 1 or self.draft.chance(0.5))
        self.bits |= draft.do(Op.FOLLOW, second)
        draft.need(not draft.top.mediators)
        halves = dict.fromkeys(
            draft.schema.relation_names[each // 2] for each in (first, second)[:: 1 if self.forward else -1]
        )
        named = [Phrasing(*said_as(" ".join(halves)))]
        return named + draft.lexicon.relations[(first if self.forward else second) // 2] * (first % 2 == second % 2)

    def _names(self, sense: Phrasing) -> bool:
        """Whether the sense gives the noun for what is reached."""
        return sense.form in "ra" and self.forward != sense.swapped

    def narrowed(self) -> Group:
        """The noun for what is reached."""
        draft, sense = self.draft, self.sense
        if sense and self._names(sense) and sense.form == "r":
            if self.kind == ANY or len(draft.top.shares) < 2 or draft.chance(0.85) or " " in sense.text:
                return called(sense.text, self.bits, self.kind != ANY and draft.lexicon.persons[self.kind])
            return replace(named(draft, self.kind, draft.do(Op.KIND, self.kind)), before=marked(self.bits, sense.text))
        if self.kind == ANY:
            group = replace(called(draft.either("(thing|one|place|entity)"), 0), plain_noun="")
        else:
            group = named(draft, self.kind, draft.do(Op.KIND, self.kind) | (0 if sense else self.bits))
        return (
            replace(group, before=marked(self.bits, sense.text))
            if sense and sense.form == "a" and self._names(sense)
            else group
        )

    def from_origin(self, origin: Group) -> Group:
        """What is reached, described by where it is reached from."""
        draft, sense, other = self.draft, self.sense, self.draft.phrase(origin, inner=True)
        group = replace(self.narrowed(), single=len(draft.top.nodes) == 1 and origin.single and draft.chance(0.85))
        owned = self.is_had
        if owned and origin.single and draft.chance(0.2):
            if origin.name and not sense and draft.chance(0.6):
                guessed = draft.split == "train" and draft.chance(0.7)
                return replace(group, before=as_adjective(origin.name) if guessed else origin.name)
            return replace(group, owner="its" if other == "it" else f"{other}'s")
        clause = self.clause(other, not origin.single, self.forward, negated=False, owned=owned)
        return replace(group, clauses=(clause.marked(self.bits),))

    @property
    def is_had(self) -> bool:
        """Whether the origin is said to have what is reached."""
        return self._names(self.sense) if self.sense else self.holds_many()

    def of_origin(self, reached: str, bits: int) -> Clause:
        """Describes the origin by what it reaches: "that borders" + "the most countries"."""
        if self.is_had:
            return of_subject(f"{self.draft.either('(have|have|have|have|contain|host)')} {reached}").marked(bits)
        return self.clause(reached, True, not self.forward, False, False, back=True).marked(bits | self.bits)

    def holds_many(self) -> bool:
        fan_out = self.draft.world.fan_out
        return fan_out[self.step] > 0.7 * fan_out[self.step ^ 1] if self.inward is None else self.inward

    def clause(self, other: str, many: bool, forward: bool, negated: bool, owned: bool, back: bool = False) -> Clause:
        draft, sense = self.draft, self.sense
        if not sense:
            if (owned or back) and (negated or draft.chance(0.7)):
                return of_subject(draft.say("inward", x=other), negated=negated)
            if not owned and not back and draft.chance(0.6) and not negated:
                return of_object(
                    other, draft.either("(be in|be in|be located in|lie in|be on|belong to|be part of)"), plural=many
                )
            if not owned and not back and (negated or draft.chance(0.7)):
                return of_subject(draft.say("outward", x=other), negated=negated)
            if not owned:
                return fixed(f"of {other}")
        if not sense or (sense.form in "ra" and forward != sense.swapped):
            draft.need(not negated)
            had = of_object(other, "have", plural=many)
            forms = (f"of {other}",) * 8 + had.one[:1] + (f"for {other}",)
            return Clause(forms, forms, had.does, had.do, had.questions)
        if sense.form in "ra":
            role = sense.text if sense.form == "r" else f"{sense.text} one"
            has = of_subject(
                draft.either("(have {0} as its {1}|have the {1} {0}|have {1} {0})").format(other, role), negated=negated
            )
            forms = () if negated else (f"whose {role} is {other}",) * 4
            questions = (
                f"{other} is the {role} of {GAP}",
                f"{GAP} is {other} the {role} of",
                f"{GAP}'s {role} is {other}",
            )
            return Clause(has.one + forms, has.many + forms, has.does, has.do, () if negated else questions)
        predicate, in_past = sense.text if sense.form in "vp" else f"be {sense.text}", sense.form in "pw"
        if forward == sense.swapped:
            return of_subject(f"{predicate} {other}", in_past, negated)
        draft.need(not negated)
        return of_object(other, predicate, in_past, many)
