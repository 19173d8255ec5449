"""Set operations on the graph, for the steps that work on a few paths at a time."""

import numpy as np

from numkb.storage.arrays import Array, ranges
from numkb.tasks.compiled import kernel
from numkb.tasks.graph.arrays import Graph


@kernel
def rows_of(starts: Array, nodes: Array) -> tuple[Array, Array]:
    """The rows of these nodes in a compressed array, and for each row the place of its node."""
    total = 0
    for node in nodes:
        total += starts[node + 1] - starts[node]
    rows, owners = np.empty(total, np.int64), np.empty(total, np.int32)
    count = 0
    for place, node in enumerate(nodes):
        for row in range(starts[node], starts[node + 1]):
            rows[count], owners[count], count = row, place, count + 1
    return rows, owners


def follow(graph: Graph, nodes: Array, step: int, most: int) -> Array | None:
    """Everything one step from these nodes, or None if that takes more than `most` edges."""
    groups, _ = rows_of(graph.node_groups, nodes)
    groups = groups[graph.group_step[groups] == step]
    first, stop = graph.group_start[groups], graph.group_start[groups + 1]
    return np.unique(graph.neighbour[ranges(first, stop)]) if (stop - first).sum() <= most else None


def nearby(graph: Graph, nodes: Array, hops: int, most: int, rng: np.random.Generator) -> Array:
    """A sample of the nodes within so many hops: up to `most` edges are followed at each."""
    reached = [nodes]
    for _ in range(hops):
        first, stop = (graph.group_start[graph.node_groups[reached[-1] + side]] for side in (0, 1))
        ends = np.cumsum(stop - first)
        total = int(ends[-1]) if len(ends) else 0
        picks = np.arange(total) if total <= most else rng.integers(total, size=most)
        owners = np.searchsorted(ends, picks, "right")
        reached.append(np.unique(graph.neighbour[stop[owners] - (ends[owners] - picks)]))
    return np.unique(np.concatenate(reached))


def types_of(graph: Graph, node: int) -> Array:
    return graph.type[graph.node_types[node] : graph.node_types[node + 1]]


def of_type(graph: Graph, nodes: Array, type_: int) -> Array:
    rows, owners = rows_of(graph.node_types, nodes)
    typed: Array = nodes[owners[graph.type[rows] == type_]]
    return typed


def values_of(graph: Graph, nodes: Array, attribute: int) -> tuple[Array, Array]:
    """Those of the nodes that have the attribute, and their values."""
    rows, owners = rows_of(graph.node_values, nodes)
    held = graph.value_attribute[rows] == attribute
    return nodes[owners[held]], graph.value[rows[held]]
