"""Draws queries from any graph: a topic, a path, perhaps a type and a ranking, and the answers that follow."""

from dataclasses import dataclass, field, replace

import numpy as np

from numkb.kb.graph import Graph
from numkb.kb.walk import follow, of_type, rows_of, types_of, values_of
from numkb.storage.arrays import Array

MOST_EDGES = 200_000
MOST_ANSWERS = 500
MOST_ONWARD = 15
MOST_STEPS = 3
STARTS = 300_000
"""Groups of edges from which paths may start."""


@dataclass(frozen=True)
class Query:
    topic: int
    hops: tuple[tuple[int, ...], ...]
    """The steps of each hop: one, or two where it crosses a mediator."""
    passed: int
    """A node at the end of the first hop."""
    type: int | None
    answers: Array
    attribute: int | None = None
    largest: bool = True
    held: tuple[int, ...] = ()
    """The attributes that most candidates have."""
    rivals: Array = field(default_factory=lambda: np.empty(0, np.int32))
    """All the candidates, the winners among them."""

    @property
    def path(self) -> list[int]:
        return [step for hop in self.hops for step in hop]


class Sampler:
    def __init__(self, graph: Graph, rng: np.random.Generator) -> None:
        self.graph, self.rng = graph, rng
        total = len(graph.group_edge_type)
        groups = np.arange(total) if total <= STARTS else np.unique(rng.integers(total, size=STARTS))
        groups = groups[~graph.mediator[np.searchsorted(graph.node_groups, groups, "right") - 1]]
        sizes = graph.group_start[groups + 1] - graph.group_start[groups]
        self._starts = {False: self._weighted(groups), True: self._weighted(groups[sizes >= 3])}

    def _weighted(self, groups: Array) -> tuple[Array, Array]:
        """A relation is drawn by the fourth root of its frequency, so that rare ones are seen too."""
        steps = self.graph.group_edge_type[groups]
        return groups, np.cumsum(np.bincount(steps)[steps] ** -0.75)

    def plain(self, hops: int) -> Query | None:
        query = self._walk(hops, wide=False)
        return query if query and len(query.answers) <= MOST_ANSWERS else None

    def ordinal(self, hops: int) -> Query | None:
        query = self._walk(hops, wide=hops == 1 or self.rng.random() < 0.5)
        if query is None or len(query.answers) < 3:
            return None
        rows, _ = rows_of(self.graph.node_values, query.answers)
        attributes, counts = np.unique(self.graph.value_attribute[rows], return_counts=True)
        held = attributes[counts >= max(3, len(query.answers) / 3)]
        return replace(query, held=tuple(held.tolist()), rivals=query.answers) if len(held) else None

    def ranked(self, query: Query, attribute: int, largest: bool) -> Query | None:
        """The same query, asking for the extreme. None if more than a third of the candidates tie for it."""
        holders, values = values_of(self.graph, query.answers, attribute)
        answers = holders[values == (values.max() if largest else values.min())]
        return (
            replace(query, answers=answers, attribute=attribute, largest=largest)
            if 3 * len(answers) <= len(holders)
            else None
        )

    def onward(self, ranked: Query) -> Query | None:
        """A step from the one winner of a ranking, to a few entities that its topic is not among."""
        graph, winner = self.graph, int(ranked.answers[0])
        steps = graph.group_edge_type[graph.node_groups[winner] : graph.node_groups[winner + 1]]
        nodes = follow(graph, ranked.answers, step := int(self.rng.choice(steps)), MOST_EDGES)
        if len(ranked.answers) > 1 or nodes is None or ranked.topic in nodes or graph.mediator[nodes].any():
            return None
        others = follow(graph, ranked.rivals, step, MOST_EDGES)
        if others is None or len(others) == len(nodes):  # Any candidate would lead there.
            return None
        query = self._typed(Query(winner, ((step,),), winner, None, nodes), int(self.rng.choice(nodes)))
        return query if len(query.answers) <= MOST_ONWARD else None

    def _typed(self, query: Query, example: int) -> Query:
        """Only those answers that have one of the example's types."""
        if not len(types := types_of(self.graph, example)):
            return query
        type_ = int(self.rng.choice(types))
        return replace(query, type=type_, answers=of_type(self.graph, query.answers, type_))

    def _chances(self, nodes: Array) -> Array:
        """A path goes on through nodes that have many ways on."""
        ways = np.square(self.graph.node_groups[nodes + 1] - self.graph.node_groups[nodes], dtype=np.float64)
        chances: Array = ways / ways.sum()
        return chances

    def _walk(self, hops: int, wide: bool) -> Query | None:
        graph, rng = self.graph, self.rng
        groups, weights = self._starts[wide]
        if not len(groups):
            return None
        group = groups[np.searchsorted(weights, rng.random() * weights[-1])]
        topic = int(np.searchsorted(graph.node_groups, group, "right") - 1)
        nodes, step = np.array([topic]), int(graph.group_edge_type[group])
        done: list[tuple[int, ...]] = []
        current: tuple[int, ...] = ()
        passed = topic
        for _ in range(MOST_STEPS):
            reached = follow(graph, nodes, step, MOST_EDGES)
            if reached is None or not len(others := reached[reached != topic]):
                return None
            nodes = reached if done else others  # Nobody is their own spouse, but a capital is one of the cities.
            current += (step,)
            example = int(rng.choice(others, p=self._chances(others) if len(done) + 1 < hops else None))
            if not graph.mediator[example]:
                passed = passed if done else example
                done, current = [*done, current], ()
                if len(done) == hops:
                    return self._typed(Query(topic, tuple(done), passed, None, nodes[~graph.mediator[nodes]]), example)
            onward = graph.group_edge_type[graph.node_groups[example] : graph.node_groups[example + 1]]
            if not len(onward := onward[onward != step ^ 1]):
                return None
            step = int(rng.choice(onward))
        return None
