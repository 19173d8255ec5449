"""The kinds of generated question. Each draws a query, and says how to word it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from numkb.kb.relational.language import Aggregate, Column, Order, Query, Term
from numkb.kb.walk import follow
from numkb.tasks.prepare.questions import frames
from numkb.tasks.prepare.questions.sampler import MOST_EDGES, Draw, Sampler, need, showing, where
from numkb.tasks.prepare.questions.writer import Wording, Writer
from numkb.text.formatting import TIME, show_value

MOST_ONWARD = 15
TWO_HOPS = 0.28
WHOLE_CLASSES = 0.25
"""The share of questions with no topic, where those are allowed."""


@dataclass(frozen=True)
class Drawn:
    query: Query
    candidates: Draw
    worded: Callable[[str], Wording]
    """In the frames of a split."""
    winners: Draw | None = None
    attribute: Column | None = None


class Kinds:
    def __init__(self, sampler: Sampler, writer: Writer, needs_topics: bool) -> None:
        self._sampler, self._writer, self._rng, self._needs_topics = sampler, writer, sampler.rng, needs_topics
        self.by_name: dict[str, Callable[[], Drawn]] = {
            "ordinal": self._ordinal,
            "nested": self._nested,
            "1-hop": partial(self._plain, 1),
            "2-hop": partial(self._plain, 2),
            "k-th": partial(self._ordinal, only_last=True),
            "top-k": self._top,
            "above or below a quantity": self._compared,
            "count": self._count,
            "sum": self._total,
            "value": self._value,
        }

    def _candidates(self, hops: int = 0) -> Draw:
        """A set that is worth ranking or counting."""
        if not self._needs_topics and self._rng.random() < WHOLE_CLASSES:
            return self._sampler.whole_class()
        hops = hops or 1 + (self._rng.random() < TWO_HOPS)
        return self._sampler.walk(hops, wide=hops == 1 or self._rng.random() < 0.5)

    def _ranking(self, draw: Draw, limit: int = 1, only_last: bool = False) -> tuple[Column, Draw, list[Column]]:
        attribute = self._writer.pick_attribute(held := self._sampler.attributes(draw))
        order = Order(Term(attribute), bool(self._rng.integers(2)), limit, only_last)
        return attribute, self._sampler.ranked(draw, order), held

    def _size(self, draw: Draw) -> Column:
        """An attribute that can be added up, as a date, a time of day or a code cannot."""
        numbers = (each for each in self._sampler.attributes(draw) if each.kind == "number")
        need(sizes := [each for each in numbers if self._sampler.database.unit(each) != TIME])
        return self._writer.pick_attribute(sizes)

    def _plain(self, hops: int) -> Drawn:
        draw = self._sampler.walk(hops, wide=False)
        return Drawn(draw.query, draw, partial(self._writer.about, draw, frames.PLAIN))

    def _ordinal(self, only_last: bool = False) -> Drawn:
        place = int(self._rng.integers(2, 6)) if only_last else 1
        attribute, winners, held = self._ranking(draw := self._candidates(), place, only_last)
        worded = partial(self._writer.ranking, winners, held, len(draw.entities), frames.RANKING)
        return Drawn(winners.query, draw, worded, winners, attribute)

    def _nested(self) -> Drawn:
        """A hop from the one winner of a ranking, to a few entities that its topic is not among."""
        sampler, (attribute, winners, held) = self._sampler, self._ranking(draw := self._candidates(1))
        need(len(winners.entities) == 1 and len(edge_types := sampler.edge_types_of(int(winners.entities[0]))))
        onward, _ = sampler.followed(winners, edge_type := int(self._rng.choice(edge_types)), is_last=True)
        ends, all_ends = onward.entities, follow(sampler.graph, draw.entities, edge_type, MOST_EDGES)
        need(len(ends) <= MOST_ONWARD and draw.topic not in ends and not sampler.graph.mediator[ends].any())
        need(all_ends is not None and sampler.database.in_class(all_ends, onward.type).sum() > len(ends))

        def worded(split: str) -> Wording:
            winner = self._writer.ranking(winners, held, len(draw.entities), frames.INNER, split).text
            return self._writer.onward(winner, winners.type, replace(onward, hops=((edge_type,),)), split)

        return Drawn(onward.query, draw, worded, winners, attribute)

    def _top(self) -> Drawn:
        attribute, winners, _ = self._ranking(draw := self._candidates(), int(self._rng.integers(2, 6)))
        return Drawn(winners.query, draw, partial(self._writer.top, winners), winners, attribute)

    def _compared(self) -> Drawn:
        size, database = self._size(draw := self._candidates()), self._sampler.database
        values = database.values(size, draw.entities)[1].to_numpy()
        bound, is_above = float(f"{self._rng.choice(values):.2g}"), bool(self._rng.integers(2))
        need(values.min() < bound < values.max() and not np.isclose(values, bound).any())
        said = show_value(bound, database.unit(size))
        need(not any(unit in said for unit in ("days", "years")))  # These are shown rounded.
        slots = {"attribute": database.name(size), "bound": f"{self._writer.pick(frames.SIDES[is_above])} {said}"}
        worded = partial(self._writer.about, draw, frames.COMPARED, **slots)
        return Drawn(where(draw.query, size, ">" if is_above else "<", bound), draw, worded, attribute=size)

    def _count(self) -> Drawn:
        query = showing((draw := self._candidates()).query, Term(Column(draw.type, "entity"), "count"))
        return Drawn(query, draw, partial(self._writer.about, draw, frames.COUNT))

    def _total(self) -> Drawn:
        size = self._size(draw := self._candidates())
        aggregate: Aggregate = "sum" if self._rng.random() < 0.6 else "mean"
        total = f"{self._writer.pick(frames.TOTALS[aggregate])} {self._sampler.database.name(size)}"
        worded = partial(self._writer.about, draw, frames.TOTAL, total=total)
        return Drawn(showing(draw.query, Term(size, aggregate)), draw, worded, attribute=size)

    def _value(self) -> Drawn:
        draw = self._sampler.member()
        attribute = self._writer.pick_attribute(self._sampler.attributes(draw, least=1))
        worded = partial(self._writer.value, attribute)
        return Drawn(showing(draw.query, Term(attribute)), draw, worded, attribute=attribute)
