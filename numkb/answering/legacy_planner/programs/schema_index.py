"""Reads a version of `atlas`. A *kind* is a type of the KB, or where it has none, a class that its schema implies."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from numkb.answering.legacy_planner.programs.language import Vocabulary
from numkb.engine.kernels import kernel
from numkb.kb.catalogue import Catalogue
from numkb.kb.graph import Graph
from numkb.kb.walk import rows_of
from numkb.storage.arrays import Array, map_array
from numkb.storage.manifest import Version
from numkb.storage.tables import read_table

ANY = -1
"""Stands for every kind, and for none."""
MOST_KINDS = 128
"""Links and attributes count for no more of an entity's kinds, since all pairs could be billions."""


class Kinds(NamedTuple):
    starts: Array
    """(nodes + 1) Where each node's kinds start."""
    ids: Array


def kinds_in(folder: Path, graph: Graph) -> Kinds:
    if (folder / "kind.npy").exists():
        return Kinds(map_array(folder / "node_kinds.npy"), map_array(folder / "kind.npy"))
    return Kinds(graph.node_types, graph.type)


class SchemaIndex:
    """The KB as programs see it."""

    def __init__(self, inputs: Mapping[str, Version]) -> None:
        self.catalogue, self.graph = Catalogue(inputs["normalise"]), Graph.load(inputs["graph"].path)
        self.kinds = kinds_in(inputs["atlas"].path, self.graph)
        table = read_table(inputs["atlas"] / "kinds.parquet")
        self.kind_names: list[str] = table["name"].to_list()
        self.kind_iris: list[str] = table["iri"].to_list()
        self.kind_sizes: list[int] = table["count"].to_list()
        self.relation_names: list[str] = self.catalogue.relations["name"].to_list()
        self.attribute_names: list[str] = self.catalogue.attributes["name"].to_list()
        self.units: list[str | None] = self.catalogue.attributes["unit"].to_list()
        self.vocabulary = Vocabulary(len(self.relation_names), table.height, len(self.attribute_names))
        self.links: list[dict[int, dict[int, float]]] = [{} for _ in self.kind_names]
        """Kind, step, and kind reached or `ANY`, to the edges that a member has on average."""
        for kind, step, target, edges in read_table(inputs["atlas"] / "links.parquet").iter_rows():
            self.links[kind].setdefault(step, {})[target] = edges
        self.upper_quartiles: list[dict[int, float]] = [{} for _ in self.kind_names]
        """For each kind, those of the attributes that it has."""
        for kind, attribute, *_, quartile in read_table(inputs["atlas"] / "holdings.parquet").iter_rows():
            self.upper_quartiles[kind][attribute] = quartile
        self.members = lru_cache(maxsize=256)(self._members)

    def kinds_of(self, node: int) -> list[int]:
        kinds: list[int] = self.kinds.ids[self.kinds.starts[node] : self.kinds.starts[node + 1]].tolist()
        return kinds

    def kind_of(self, node: int) -> int:
        """The commonest of its kinds."""
        return max(self.kinds_of(node), key=self.kind_sizes.__getitem__, default=ANY)

    def of_kind(self, nodes: Array, kind: int) -> Array:
        rows, owners = rows_of(self.kinds.starts, nodes)
        kept: Array = nodes[owners[self.kinds.ids[rows] == kind]]
        return kept

    def _members(self, kind: int) -> Array:
        rows = np.flatnonzero(self.kinds.ids == kind)
        return (np.searchsorted(self.kinds.starts, rows, "right") - 1).astype(np.int32)


@kernel
def count_links(
    graph: Graph, kinds: Kinds, nodes: Array, total: int, limit: int, budget: int
) -> tuple[Array, Array, Array, Array]:
    """Where these nodes lead: rows of a step, a kind reached or `ANY`, the edges, and the nodes that have the step.

    There are `total` kinds, and `limit` steps. Kinds are estimated from the first of each node's neighbours,
    about `budget` of them for a step.
    """
    slots, used, each = np.full(limit, -1, np.int64), 0, max(3, budget // max(1, len(nodes)))
    groups = rows_of(graph.node_groups, nodes)[0]
    for step in graph.group_edge_type[groups]:
        if slots[step] < 0:
            slots[step], used = used, used + 1
    groups = groups[np.argsort(slots[graph.group_edge_type[groups]], kind="mergesort")]
    edges, reached, count, holders = np.zeros(total + 1), np.zeros(total + 1, np.int64), 1, 0
    rows = [(np.int32(0), 0, 0.0, 0)][:0]  # Empty, but of a type that numba can tell.
    for place, group in enumerate(groups):  # One step's groups after another, so that one row of sums serves all.
        first, stop, step = graph.group_start[group], graph.group_start[group + 1], graph.group_edge_type[group]
        seen, holders = min(each, stop - first), holders + 1
        edges[0] += stop - first
        for other in graph.neighbour[first : first + seen]:
            for row in range(kinds.starts[other], min(kinds.starts[other + 1], kinds.starts[other] + MOST_KINDS)):
                if not edges[kinds.ids[row] + 1]:
                    reached[count], count = kinds.ids[row] + 1, count + 1
                edges[kinds.ids[row] + 1] += (stop - first) / seen
        if place + 1 == len(groups) or graph.group_edge_type[groups[place + 1]] != step:
            for kind in np.sort(reached[:count]):
                rows.append((step, kind - 1, edges[kind], holders))
                edges[kind] = 0
            count, holders = 1, 0
    return (
        np.array([row[0] for row in rows], np.int64),
        np.array([row[1] for row in rows]),
        np.array([row[2] for row in rows]),
        np.array([row[3] for row in rows]),
    )
