"""Sets of entities, and the operations on them. Results are shared, so a set must never be changed."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from numkb.kb.queries.schema_index import ANY, Atlas
from numkb.kb.walk import edges_of, rows_of, values_of
from numkb.storage.arrays import Array

MOST_EDGES = 5_000_000
"""A step that takes more is not taken."""
SAMPLE = 256
TALLY = -1
"""In place of an attribute: the measure is a count."""
CACHED = 2048


class Measure(NamedTuple):
    attribute: int
    holders: Array
    values: Array
    counted: int = ANY
    """The kind that a tally counts."""


class Way(NamedTuple):
    """How a set was reached: by one step, or by two over a mediator."""

    origin: "Things"
    steps: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Things:
    nodes: Array
    """Distinct. They are in the order of their ids, or of the ranking that chose them."""
    kinds: tuple[int, ...]
    """What most of them are, the commonest first; or if there are none, what they would be."""
    shares: dict[int, float] = field(default_factory=dict)
    """Of each kind among them."""
    way: Way | None = None
    measure: Measure | None = None
    mediators: bool = False


class Sets:
    def __init__(self, atlas: Atlas, most_edges: int = MOST_EDGES) -> None:
        self.atlas, self.graph, self.most_edges = atlas, atlas.graph, most_edges
        cached = lru_cache(maxsize=CACHED)
        self.entities, self.all, self.follow = cached(self._entities), cached(self._all), cached(self._follow)
        self.of_kind, self.measured = cached(self._of_kind), cached(self._measured)

    def forget(self) -> None:
        """Let go of the cached sets, which can be as large as the KB's largest kind."""
        for cached in (self.entities, self.all, self.follow, self.of_kind, self.measured):
            cached.cache_clear()

    def of(self, nodes: Array, way: Way | None, expected: tuple[int, ...] = (), kind: int = ANY) -> Things:
        """`kind`, if given, is put first."""
        sample = nodes[:SAMPLE]
        ids = self.atlas.kinds.ids[rows_of(self.atlas.kinds.starts, sample)[0]]
        counts = np.bincount(ids)
        shares = {each: counts[each] / len(sample) for each in np.flatnonzero(counts).tolist()}
        ranked = sorted(shares, key=lambda each: (each != kind, -shares[each], -self.atlas.kind_sizes[each]))
        kinds = tuple(each for each in ranked if 2 * shares[each] >= shares[ranked[0]])
        mediators = bool(len(nodes) and self.graph.mediator[sample].all())
        return Things(nodes, kinds if len(nodes) else expected, shares, way, None, mediators)

    def among(self, things: Things, nodes: Array) -> Things:
        """Some of these things."""
        return self.of(nodes, things.way, things.kinds, things.kinds[0] if things.kinds else ANY)

    def _entities(self, entities: tuple[int, ...]) -> Things:
        return self.of(np.array(sorted(entities), np.int32), None)

    def _all(self, kind: int) -> Things:
        return self.of(self.atlas.members(kind), None, (kind,), kind)

    def _follow(self, things: Things, step: int) -> Things | None:
        _, ends = edges_of(self.graph, things.nodes, step, self.most_edges)
        if len(ends) > self.most_edges:
            return None
        nodes, way = np.unique(ends), Way(things, (step,))
        if things.mediators and things.way:
            way = Way(things.way.origin, (*things.way.steps, step))
            nodes = nodes[nodes != way.origin.nodes[0]] if len(way.origin.nodes) == 1 else nodes
        return self.of(nodes, way, () if len(nodes) else self.reachable(things, step)[:1])

    def reachable(self, things: Things, step: int) -> tuple[int, ...]:
        """The kinds that such things reach by this step, the commonest first."""
        edges: dict[int, float] = {}
        for kind in things.kinds[:1] or range(min(len(self.atlas.links), 64)):
            for target, count in self.atlas.links[kind].get(step, {}).items():
                edges[target] = edges.get(target, 0) + count
        return tuple(sorted(edges.keys() - {ANY}, key=lambda kind: -edges[kind]))

    def _of_kind(self, things: Things, kind: int) -> Things:
        return self.of(self.atlas.of_kind(things.nodes, kind), things.way, (kind,), kind)

    def _measured(self, things: Things, attribute: int) -> Things:
        return with_measure(things, Measure(attribute, *values_of(self.graph, things.nodes, attribute)))

    def tally(self, things: Things) -> Things:
        """Their origin, measured by how many of them each of its nodes leads to."""
        assert things.way
        origin = things.way.origin
        places, ends = np.arange(len(origin.nodes)), origin.nodes
        for step in things.way.steps:
            rows, ends = edges_of(self.graph, ends, step, self.most_edges)
            places = places[rows]
        kept = np.isin(ends, things.nodes) & (ends != origin.nodes[places])
        places, ends = places[kept], ends[kept]
        if len(things.way.steps) > 1:
            places = np.unique(places.astype(np.int64) << 32 | ends) >> 32
        counts = np.bincount(places, minlength=len(origin.nodes)).astype(np.float64)
        return with_measure(origin, Measure(TALLY, origin.nodes, counts, things.kinds[0] if things.kinds else ANY))


def with_measure(things: Things, measure: Measure) -> Things:
    return Things(things.nodes, things.kinds, things.shares, things.way, measure, things.mediators)
