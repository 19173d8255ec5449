"""Puts a drawn query into words."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar, cast

import numpy as np

from numkb.kb.relational.database import Database
from numkb.kb.relational.index import UNTYPED
from numkb.kb.relational.language import Column, Order
from numkb.kb.walk import types_of
from numkb.tasks.prepare.questions import frames
from numkb.tasks.prepare.questions.sampler import Draw, need
from numkb.text import english
from numkb.text.inflection import plural, with_article

Item = TypeVar("Item")
TOPIC = "\0"
_ALL = english.Phrase("", "", "is there", "are there")
_PLACES = {2: "second", 3: "third", 4: "fourth", 5: "fifth"}
_AMOUNTS = {2: "two", 3: "three", 4: "four", 5: "five"}


class Wording(NamedTuple):
    text: str
    """With `TOPIC` for the topic's name."""
    frame: str


class Writer:
    def __init__(self, database: Database, rng: np.random.Generator) -> None:
        self._database, self._rng = database, rng
        self._relations = database.catalogue.relations.select("name", "domain").rows()

    def pick(self, items: Sequence[Item]) -> Item:
        return items[int(self._rng.integers(len(items)))]

    def pick_attribute(self, held: Sequence[Column]) -> Column:
        """People ask most about what English has a word for."""
        weights = np.array([1.0 + len(self._adjectives(each, held)) for each in held])
        return held[self._rng.choice(len(held), p=weights / weights.sum())]

    def about(self, draw: Draw, choices: frames.Frames, split: str, **slots: str) -> Wording:
        noun, phrase = self._described(draw)
        return self._filled(noun, phrase, choices[split], **slots)

    def ranking(
        self, winners: Draw, held: Sequence[Column], rivals: int, forms: dict[str, frames.Frames], split: str
    ) -> Wording:
        order, (noun, phrase) = cast(Order, winners.query.order), self._described(winners)
        place = f"{_PLACES[order.limit]} " if order.only_last and order.limit else ""
        adjectives = [each for each in self._adjectives(order.term.column, held) if not (place and "first" in each)]
        form = "implied" if adjectives and self._rng.random() < 0.6 else "named"
        said = place + self.pick(adjectives if form == "implied" else self._measures(order))[not order.descending]
        is_whole = noun == self._type_name(winners.type) and rivals == len(self._database.index.members(winners.type))
        phrase = _ALL if is_whole and self._rng.random() < 0.5 else phrase  # All of a type need no "in ...".
        return self._filled(noun, phrase, forms[form][split], adjective=said, measure=said)

    def top(self, winners: Draw, split: str) -> Wording:
        order = cast(Order, winners.query.order)
        amount = self.pick([_AMOUNTS[order.limit or 0], str(order.limit)])
        measure = self.pick(self._measures(order))[not order.descending]
        return self.about(winners, frames.TOP, split, amount=amount, measure=measure)

    def onward(self, winner: str, winners_type: int, onward: Draw, split: str) -> Wording:
        """A plain question about the winner of a ranking."""
        names = self._type_name(winners_type), self._type_name(onward.type)
        return self._filled(*self._hop(onward.hops[0], winner, *names, onward.is_narrowed), frames.PLAIN[split])

    def value(self, attribute: Column, split: str) -> Wording:
        frame = self.pick(frames.VALUE[split])
        return Wording(frame.format(attribute=self._database.name(attribute), topic=TOPIC), frame)

    def _filled(self, noun: str, phrase: english.Phrase, choices: Sequence[str], **slots: str) -> Wording:
        frame = self.pick([each for each in choices if phrase.many or "those" not in each])
        slots |= {**vars(phrase), "noun": noun, "nouns": plural(noun), "a_noun": with_article(noun)}
        return Wording(" ".join(frame.format(**slots).split()).replace(" ,", ","), frame)

    def _described(self, draw: Draw) -> tuple[str, english.Phrase]:
        """A noun for the entities, and what picks them out."""
        own_type = self._type_name(draw.type)
        if draw.topic is None:
            return own_type, _ALL
        types = types_of(self._database.graph, draw.topic)
        other, other_type = TOPIC, self._type_name(int(self._rng.choice(types))) if len(types) else ""
        if not own_type and draw.query.order:
            own_type = self._database.domain(draw.query.order.term.column) or ""
        if len(draw.hops) == 2:
            middle = self._type_name(draw.passed)
            ends = zip(draw.hops, (other_type, middle), (middle, own_type), strict=True)
            inside = all(english.leads_inward(*self._named(hop), *types) for hop, *types in ends)
            if inside and own_type and self._rng.random() < 0.7:  # What lies in a part lies in the whole.
                return own_type, self.pick(english.within(TOPIC))
            noun, phrase = self._hop(draw.hops[0], other, other_type, middle)
            other, other_type = f"{with_article(noun) if phrase.noun is None else f'the {noun}'} {phrase.one}", middle
        return self._hop(draw.hops[-1], other, other_type, own_type, draw.is_narrowed)

    def _named(self, hop: tuple[int, ...]) -> tuple[str, bool]:
        """The relation's name, and whether it is followed forward. Over a mediator, two names are run together."""
        forward = hop[0] % 2 == 0
        names = (self._relations[edge_type // 2][0] for edge_type in hop[:: 1 if forward else -1])
        return " ".join(dict.fromkeys(names)), forward

    def _hop(
        self, hop: tuple[int, ...], other: str, other_type: str, own_type: str, is_narrowed: bool = False
    ) -> tuple[str, english.Phrase]:
        phrase = self.pick(english.phrases(*self._named(hop), other, other_type, own_type))
        if phrase.noun and is_narrowed:
            need(own_type not in phrase.noun.split())  # "Sister city" would not say that a town is left out.
            return f"{phrase.noun} {own_type}", phrase
        domain = self._relations[hop[-1] // 2][1] if hop[-1] % 2 else ""
        return phrase.noun or own_type or domain or "thing", phrase

    def _adjectives(self, attribute: Column, held: Sequence[Column]) -> list[english.Pair]:
        """No adjective implies a code, so a question that ranks by one names it."""
        names = [self._database.name(each) for each in held if each.kind != "code"]
        name, is_date = self._database.name(attribute), attribute.kind == "date"
        return [] if attribute.kind == "code" else english.adjectives(name, is_date, names)

    def _measures(self, order: Order) -> list[english.Pair]:
        attribute = order.term.column
        return english.measures(self._database.name(attribute), attribute.kind == "date", attribute.kind == "code")

    def _type_name(self, owner: int) -> str:
        return "" if owner == UNTYPED else self._database.name(Column(owner, "entity"))
