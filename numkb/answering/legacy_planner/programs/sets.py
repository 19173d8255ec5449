"""Sets of entities, and the operations on them. Results are shared, so a set must never be changed."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from numkb.answering.legacy_planner.programs.schema_index import ANY, SchemaIndex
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


class LastHop(NamedTuple):
    """How a set was reached: by one step, or by two over a mediator."""

    origin: "EntitySet"
    edge_types: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class EntitySet:
    nodes: Array
    """Distinct. They are in the order of their ids, or of the ranking that chose them."""
    kinds: tuple[int, ...]
    """What most of them are, the commonest first; or if there are none, what they would be."""
    shares: dict[int, float] = field(default_factory=dict)
    """Of each kind among them."""
    last_hop: LastHop | None = None
    measure: Measure | None = None
    mediators: bool = False


class Sets:
    def __init__(self, schema: SchemaIndex) -> None:
        self.schema, self.graph = schema, schema.graph
        cached = lru_cache(maxsize=CACHED)
        self.entities, self.all, self.follow = cached(self._entities), cached(self._all), cached(self._follow)
        self.of_kind, self.measured = cached(self._of_kind), cached(self._measured)

    def of(self, nodes: Array, last_hop: LastHop | None, expected: tuple[int, ...] = (), kind: int = ANY) -> EntitySet:
        """`kind`, if given, is put first."""
        sample = nodes[:SAMPLE]
        ids = self.schema.kinds.ids[rows_of(self.schema.kinds.starts, sample)[0]]
        counts = np.bincount(ids)
        shares = {each: counts[each] / len(sample) for each in np.flatnonzero(counts).tolist()}
        ranked = sorted(shares, key=lambda each: (each != kind, -shares[each], -self.schema.kind_sizes[each]))
        kinds = tuple(each for each in ranked if 2 * shares[each] >= shares[ranked[0]])
        mediators = bool(len(nodes) and self.graph.mediator[sample].all())
        return EntitySet(nodes, kinds if len(nodes) else expected, shares, last_hop, None, mediators)

    def among(self, things: EntitySet, nodes: Array) -> EntitySet:
        """Some of these things."""
        return self.of(nodes, things.last_hop, things.kinds, things.kinds[0] if things.kinds else ANY)

    def _entities(self, entities: tuple[int, ...]) -> EntitySet:
        return self.of(np.array(sorted(entities), np.int32), None)

    def _all(self, kind: int) -> EntitySet:
        return self.of(self.schema.members(kind), None, (kind,), kind)

    def _follow(self, things: EntitySet, step: int) -> EntitySet | None:
        _, ends = edges_of(self.graph, things.nodes, step, MOST_EDGES)
        if len(ends) > MOST_EDGES:
            return None
        nodes, last_hop = np.unique(ends), LastHop(things, (step,))
        if things.mediators and things.last_hop:
            last_hop = LastHop(things.last_hop.origin, (*things.last_hop.edge_types, step))
            nodes = nodes[nodes != last_hop.origin.nodes[0]] if len(last_hop.origin.nodes) == 1 else nodes
        return self.of(nodes, last_hop, () if len(nodes) else self.reachable(things, step)[:1])

    def reachable(self, things: EntitySet, step: int) -> tuple[int, ...]:
        """The kinds that such things reach by this step, the commonest first."""
        edges: dict[int, float] = {}
        for kind in things.kinds[:1] or range(min(len(self.schema.links), 64)):
            for target, count in self.schema.links[kind].get(step, {}).items():
                edges[target] = edges.get(target, 0) + count
        return tuple(sorted(edges.keys() - {ANY}, key=lambda kind: -edges[kind]))

    def _of_kind(self, things: EntitySet, kind: int) -> EntitySet:
        return self.of(self.schema.of_kind(things.nodes, kind), things.last_hop, (kind,), kind)

    def _measured(self, things: EntitySet, attribute: int) -> EntitySet:
        return with_measure(things, Measure(attribute, *values_of(self.graph, things.nodes, attribute)))

    def tally(self, things: EntitySet) -> EntitySet:
        """Their origin, measured by how many of them each of its nodes leads to."""
        assert things.last_hop
        origin = things.last_hop.origin
        places, ends = np.arange(len(origin.nodes)), origin.nodes
        for step in things.last_hop.edge_types:
            rows, ends = edges_of(self.graph, ends, step, MOST_EDGES)
            places = places[rows]
        kept = np.isin(ends, things.nodes) & (ends != origin.nodes[places])
        places, ends = places[kept], ends[kept]
        if len(things.last_hop.edge_types) > 1:
            places = np.unique(places.astype(np.int64) << 32 | ends) >> 32
        counts = np.bincount(places, minlength=len(origin.nodes)).astype(np.float64)
        return with_measure(origin, Measure(TALLY, origin.nodes, counts, things.kinds[0] if things.kinds else ANY))


def with_measure(things: EntitySet, measure: Measure) -> EntitySet:
    return EntitySet(things.nodes, things.kinds, things.shares, things.last_hop, measure, things.mediators)
