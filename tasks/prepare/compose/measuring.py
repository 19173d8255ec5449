"""Chooses an attribute to rank, compare or look up, with the words that name and imply it."""

from dataclasses import replace

import numpy as np

from numkb.kb.queries.language import Op
from numkb.tasks.prepare.compose.draft import Draft
from numkb.tasks.prepare.compose.grammar import Clause, Group, marked, of_subject
from numkb.text.formatting import CODE, DATE
from numkb.text.inflection import degrees_of


class Measuring:
    """Chooses an attribute of the set, and holds its words."""

    def __init__(self, draft: Draft, group: Group, attribute: int | None = None, held: list[int] | None = None) -> None:
        self.draft, self.group, lexicon = draft, group, draft.lexicon
        held = draft.held() if held is None else held
        size = lexicon.size(group.plain_noun or [*draft.schema.kind_names, ""][draft.kind], held)
        if attribute is None:
            words = {each: lexicon.attributes[each] for each in held}
            attribute = draft.weighted(
                {each: 1 + 2 * bool(said.up or said.events) + 2 * (each == size) for each, said in words.items()}
            )
        self.attribute, self.words, self.is_size = attribute, lexicon.implied(attribute, held), attribute == size
        self.sized = lexicon.size("", [attribute]) is not None
        self.unit = draft.schema.units[attribute]
        self.is_date, self.is_code = self.unit == DATE, self.unit == CODE
        self.bit = draft.do(Op.MEASURE, attribute)
        own = draft.schema.attribute_names[attribute]
        names = [*self.words.names, *["size"] * self.is_size]
        name = draft.pick(names) if names and draft.chance(0.5) else own
        self.name = marked(self.bit, name)

    def adjectives(self, up: bool) -> list[str]:
        sizes = ["large", "large", "big", "big"] if up else ["small", "small", "small", "tiny"]
        own = self.words.up if up else self.words.down
        return [*own, *sizes * self.is_size * (1 if own else 2)]

    def degree(self, up: bool, superlative: bool) -> str | None:
        """A comparative or superlative that implies the attribute."""
        forms = [degrees_of(each)[superlative] for each in self.adjectives(up)]
        opposite = [each for each in self.adjectives(not up) if degrees_of(each)[1].startswith("most ")]
        forms += [f"{'least' if superlative else 'less'} {each}" for each in opposite]
        if self.words.ways:
            way = self.words.ways[not up]
            forms += (
                [f"{way}ernmost"] * 3 + [f"most {way}erly", f"most {way}ern"]
                if superlative
                else [f"further {way}", f"farther {way}"]
            )
        if self.is_date and superlative and self.words.down:
            forms += ["last", "latest"] if up else ["first", "earliest"]
        return self.draft.pick(forms) if forms else None

    def event(self, rest: str) -> Clause:
        form, _, text = self.draft.pick(self.words.events).partition(" ")
        return of_subject(f"{'be ' * (form == 'w')}{text} {rest}", in_past=True).marked(self.bit)

    def values(self) -> np.ndarray:
        measure = self.draft.top.measure
        assert measure
        return measure.values


def with_clause(group: Group, clause: Clause, single: bool = False) -> Group:
    return replace(group, clauses=(*group.clauses, clause), single=single)
