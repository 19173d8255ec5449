"""Draws sets of entities from any KB, each with the query that selects it."""

from dataclasses import dataclass, replace

import numpy as np

from numkb.kb.relational.database import Database
from numkb.kb.relational.executor import execute
from numkb.kb.relational.index import UNTYPED, classes_of
from numkb.kb.relational.language import Column, Condition, Entities, Operator, Order, Query, Term, Value
from numkb.kb.walk import follow, rows_of
from numkb.storage.arrays import Array

MOST_EDGES = 200_000
MOST_STEPS = 3
STARTS = 300_000
"""Groups of edges from which paths may start."""


class DeadEnd(Exception):
    """This draw leads to no sensible question."""


@dataclass(frozen=True)
class Draw:
    query: Query
    entities: Array
    """What the query finds. They guide the next draw, and only the executor gives a gold answer."""
    topic: int | None = None
    """None for a whole class."""
    hops: tuple[tuple[int, ...], ...] = ()
    """The edge types of each hop: one, or more where it crosses a mediator."""
    passed: int = UNTYPED
    """The class at the end of the first hop."""
    is_narrowed: bool = False
    """Whether its class leaves out some of what the last hop reaches, so that a question must name it."""

    @property
    def type(self) -> int:
        return self.query.root

    @property
    def path(self) -> list[int]:
        return [edge_type for hop in self.hops for edge_type in hop]


def members(owner: int) -> Query:
    return Query((Term(Column(owner, "entity")),))


def where(query: Query, column: Column, operator: Operator, value: Value) -> Query:
    return replace(query, clauses=(*query.clauses, (Condition(Term(column), operator, value),)))


def need(condition: object) -> None:
    if not condition:
        raise DeadEnd


class Sampler:
    def __init__(self, database: Database, rng: np.random.Generator) -> None:
        self.database, self.graph, self.rng = database, (graph := database.graph), rng
        total = len(graph.group_edge_type)
        groups = np.arange(total) if total <= STARTS else np.unique(rng.integers(total, size=STARTS))
        groups = groups[~graph.mediator[np.searchsorted(graph.node_groups, groups, "right") - 1]]
        sizes = graph.group_start[groups + 1] - graph.group_start[groups]
        self._starts = {False: self._weighted(groups), True: self._weighted(groups[sizes >= 3])}
        self._classes = [
            each.owner
            for each, size in database.sizes.items()
            if each.kind == "entity" and each.owner != UNTYPED and size <= MOST_EDGES
        ]

    def _weighted(self, groups: Array) -> tuple[Array, Array]:
        """A relation is drawn by the fourth root of its frequency, so that rare ones are seen too."""
        edge_types = self.graph.group_edge_type[groups]
        return groups, np.cumsum(np.bincount(edge_types)[edge_types] ** -0.75)

    def whole_class(self) -> Draw:
        need(self._classes)
        entities = self.database.index.members(owner := int(self.rng.choice(self._classes)))
        need(not self.graph.mediator[entities].any())
        return Draw(members(owner), entities)

    def member(self) -> Draw:
        """One entity with a value."""
        need(len(self.graph.value))
        row = self.rng.integers(len(self.graph.value))
        need(not self.graph.mediator[node := int(np.searchsorted(self.graph.node_values, row, "right") - 1)])
        return self.entity(node)

    def entity(self, topic: int) -> Draw:
        entity = Column(self._class_of(topic), "entity")
        return Draw(where(members(entity.owner), entity, "=", Entities((topic,))), np.array([topic], np.int32), topic)

    def walk(self, hops: int, wide: bool) -> Draw:
        """From a topic. If `wide`, its first edge type leads to several."""
        graph, (groups, weights) = self.graph, self._starts[wide]
        need(len(groups))
        group = groups[np.searchsorted(weights, self.rng.random() * weights[-1])]
        draw = self.entity(int(np.searchsorted(graph.node_groups, group, "right") - 1))
        edge_type, hop = int(graph.group_edge_type[group]), tuple[int, ...]()
        start = draw.entities
        for _ in range(MOST_STEPS):
            draw, example = self.followed(draw, edge_type, is_last=len(draw.hops) + 1 == hops)
            hop += (edge_type,)
            if not graph.mediator[example]:
                need(len(hop) == 1 or not np.isin(draw.entities, start).any())  # A marriage leads back to both.
                start = draw.entities
                draw, hop = replace(draw, hops=(*draw.hops, hop), passed=draw.passed if draw.hops else draw.type), ()
                if len(draw.hops) == hops:
                    need(not graph.mediator[draw.entities].any())
                    return draw
            onward = self.edge_types_of(example)
            need(len(onward := onward[onward != edge_type ^ 1]))
            edge_type = int(self.rng.choice(onward))
        raise DeadEnd

    def edge_types_of(self, node: int) -> Array:
        return self.graph.group_edge_type[self.graph.node_groups[node] : self.graph.node_groups[node + 1]]

    def followed(self, start: Draw, edge_type: int, is_last: bool) -> tuple[Draw, int]:
        """What is reached in one class, and an example of it. Only a last class, which is named, may leave any out."""
        graph, relation, is_backwards = self.graph, *divmod(edge_type, 2)
        if (reached := follow(graph, start.entities, edge_type, MOST_EDGES)) is None:
            raise DeadEnd
        need(len(others := reached[reached != start.topic]))
        kept = reached if start.hops else others  # Nobody is their own spouse, but a capital is one of the cities.
        example = int(self.rng.choice(others, p=None if is_last else self._chances(others)))
        entity = Column(owner := self._class_of(example), "entity")
        inside = kept[self.database.in_class(kept, owner)]
        need(len(inside) == len(kept) or (is_last and owner != UNTYPED and not graph.mediator[example]))
        link = self.column(owner if is_backwards else start.type, "link", relation)
        tested, inner = (link, start.query) if is_backwards else (entity, showing(start.query, Term(link)))
        query = where(members(owner), tested, "in", inner)
        if start.topic is not None and len(kept) < len(reached):
            query = where(query, entity, "!=", Entities((start.topic,)))
        return replace(start, query=query, entities=inside, is_narrowed=len(inside) < len(kept)), example

    def attributes(self, draw: Draw, least: int = 3) -> list[Column]:
        """Those that a third of the entities have, and at least so many."""
        rows, _ = rows_of(self.graph.node_values, draw.entities)
        attributes, counts = np.unique(self.graph.value_attribute[rows], return_counts=True)
        need(held := attributes[counts >= max(least, len(draw.entities) / 3)].tolist())
        return [self.column(draw.type, "number", each) for each in held]

    def ranked(self, draw: Draw, order: Order) -> Draw:
        """Not if ties make up more than a third of the candidates."""
        query = replace(draw.query, order=order)
        winners = execute(self.database, query).to_series().to_numpy()
        holders = len(self.database.values(order.term.column, draw.entities)[0])
        tied = len(winners) if order.only_last else len(winners) - (order.limit or 1) + 1
        need(0 < len(winners) < holders and 3 * tied <= holders)
        return replace(draw, query=query, entities=winners)

    def column(self, owner: int, table: str, id_: int) -> Column:
        if (column := self.database.by_property.get((owner, table, id_))) is None:
            raise DeadEnd
        return column

    def _class_of(self, node: int) -> int:
        return int(self.rng.choice(classes_of(self.graph, np.array([node], np.int32))[1]))

    def _chances(self, nodes: Array) -> Array:
        """A path goes on through nodes that have many ways on."""
        ways = np.square(self.graph.node_groups[nodes + 1] - self.graph.node_groups[nodes], dtype=np.float64)
        chances: Array = ways / ways.sum()
        return chances


def showing(query: Query, term: Term) -> Query:
    return replace(query, select=(term,))
