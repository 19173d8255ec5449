"""Puts a query into words."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from numkb.kb.catalogue import Catalogue
from numkb.kb.graph import Graph
from numkb.kb.walk import types_of
from numkb.tasks.prepare.questions import frames
from numkb.tasks.prepare.questions.sampler import Query
from numkb.text import english
from numkb.text.inflection import plural, with_article

Item = TypeVar("Item")
TOPIC = "\0"


class Writer:
    def __init__(self, graph: Graph, catalogue: Catalogue, rng: np.random.Generator) -> None:
        self.graph, self.rng, self.is_date = graph, rng, catalogue.is_date
        self.codes = catalogue.codes.ids
        self.types, self.members = catalogue.types["name"].to_list(), catalogue.types["count"].to_list()
        self.relations = catalogue.relations.select("name", "domain").rows()
        self.attributes = catalogue.attributes.select("name", "domain").rows()

    def pick_attribute(self, query: Query) -> int:
        """People ask most about what English has a word for."""
        weights = np.array([1.0 + len(self._adjectives(query, each)) for each in query.held])
        return int(self.rng.choice(query.held, p=weights / weights.sum()))

    def write(self, query: Query, split: str) -> tuple[str, str]:
        """The question, with `TOPIC` for the topic's name, and its frame."""
        return self._fill(query, *self._answers(query), frames.WHOLE, split)

    def write_nested(self, ranked: Query, onward: Query, split: str) -> tuple[str, str]:
        """A plain question about the winner of a ranking."""
        winner, _ = self._fill(ranked, *self._answers(ranked), frames.INNER, split)
        own_type, typed = ("", False) if onward.type is None else (self.types[onward.type], True)
        described = self._describe(onward.hops[0], winner, self._type_name(onward.topic), own_type, typed)
        return self._fill(onward, *described, frames.WHOLE, split)

    def _fill(
        self, query: Query, noun: str, phrase: english.Phrase, choices: frames.Frames, split: str
    ) -> tuple[str, str]:
        slots = {**vars(phrase), "noun": noun, "nouns": plural(noun), "a_noun": with_article(noun)}
        form = "plain"
        if query.attribute is not None:
            adjectives, side = self._adjectives(query, query.attribute), 0 if query.largest else 1
            if adjectives and self.rng.random() < 0.6:
                form, slots["adjective"] = "implied", self._pick(adjectives)[side]
            else:
                measures = self._measures(query.attribute)
                form, slots["measure"] = "named", self._pick(measures)[side]
        frame = self._pick(choices[form][split])
        whole = query.type is not None and (noun, len(query.rivals)) == (
            self.types[query.type],
            self.members[query.type],
        )
        if whole and self.rng.random() < 0.5:
            return frame.replace(" {one}", "").format(**slots), frame  # All of a type need no "in ...".
        return frame.format(**slots), frame

    def _answers(self, query: Query) -> tuple[str, english.Phrase]:
        other, other_type = TOPIC, self._type_name(query.topic)
        own_type = "" if query.type is None else self.types[query.type]
        if not own_type and query.attribute is not None:
            own_type = self.attributes[query.attribute][1]
        if len(query.hops) == 2:
            middle = self._type_name(query.passed)
            ends = zip(query.hops, (other_type, middle), (middle, own_type), strict=True)
            inside = all(english.leads_inward(*self._named(hop), *types) for hop, *types in ends)
            if inside and own_type and self.rng.random() < 0.7:  # What lies in a part lies in the whole.
                return own_type, self._pick(english.within(TOPIC))
            noun, phrase = self._describe(query.hops[0], other, other_type, middle)
            other, other_type = f"{with_article(noun) if phrase.noun is None else f'the {noun}'} {phrase.one}", middle
        return self._describe(query.hops[-1], other, other_type, own_type, typed=query.type is not None)

    def _named(self, hop: tuple[int, ...]) -> tuple[str, bool]:
        """The relation's name, and whether it is followed forward. Over a mediator, two names are run together."""
        forward = hop[0] % 2 == 0
        return " ".join(dict.fromkeys(self.relations[step // 2][0] for step in hop[:: 1 if forward else -1])), forward

    def _describe(
        self, hop: tuple[int, ...], other: str, other_type: str, own_type: str, typed: bool = False
    ) -> tuple[str, english.Phrase]:
        phrase = self._pick(english.phrases(*self._named(hop), other, other_type, own_type))
        if phrase.noun and typed and own_type not in phrase.noun and self.rng.random() < 0.3:
            return f"{phrase.noun} {own_type}", phrase
        domain = self.relations[hop[-1] // 2][1] if hop[-1] % 2 else ""
        return phrase.noun or own_type or domain or "thing", phrase

    def _adjectives(self, query: Query, attribute: int) -> list[english.Pair]:
        """No adjective implies a code, so a question that ranks by one names it."""
        if attribute in self.codes:
            return []
        held = [self.attributes[each][0] for each in query.held if each not in self.codes]
        return english.adjectives(self.attributes[attribute][0], self.is_date[attribute], held)

    def _measures(self, attribute: int) -> list[english.Pair]:
        return english.measures(self.attributes[attribute][0], self.is_date[attribute], attribute in self.codes)

    def _type_name(self, node: int) -> str:
        types = types_of(self.graph, node)
        return str(self.types[self.rng.choice(types)]) if len(types) else ""

    def _pick(self, items: Sequence[Item]) -> Item:
        return items[int(self.rng.integers(len(items)))]
