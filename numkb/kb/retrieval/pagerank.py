"""Personalised PageRank by forward push.

The walker first picks one of a node's relations, weighted by the question, and then a neighbour by that relation.
So a country's one currency is not drowned by its thousands of towns.
"""

from typing import NamedTuple

import numpy as np

from numkb.engine.kernels import inlined, kernel
from numkb.kb.graph import Graph
from numkb.storage.arrays import Array

CAPACITY = 1 << 19
"""Nodes that one walk may reach."""
ROUNDS = 8
PRECISION = 0.125
"""A share smaller than this part of the score that gets a node into the subgraph is not pushed."""


class Walk(NamedTuple):
    """Buffers that are reused from question to question. All but `slot` are indexed by order of arrival."""

    slot: Array
    """For each node of the graph, 1 + its index here, or 0. Untouched pages cost no memory."""
    node: Array
    depth: Array
    parent: Array
    score: Array
    residual: Array

    @classmethod
    def over(cls, graph: Graph) -> "Walk":
        nodes = len(graph.mediator)
        size = min(nodes, CAPACITY)
        return cls(np.zeros(nodes, np.int32), *np.zeros((3, size), np.int32), *np.zeros((2, size)))


@inlined
def hashed_draw(node: int, salt: int) -> int:
    """A 31-bit draw that is the same in every run, and owes nothing to the order of ids."""
    mixed = (np.uint64(node) + np.uint64(1) + (np.uint64(salt) << np.uint64(32))) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)
    return np.int64(mixed >> np.uint64(33))  # type: ignore[return-value]


@kernel
def _round(
    graph: Graph, walk: Walk, count: int, weights: Array, hops: int, keep: float, least: float, wide: int
) -> tuple[int, bool]:
    """Every node passes on what it held at the start of the round, so equals stay equal whatever their order."""
    held = walk.residual[:count].copy()
    walk.residual[:count] = 0
    moved = False
    for source in range(len(held)):
        if held[source] * keep <= least:
            continue
        node = walk.node[source]
        free = graph.mediator[node] and walk.depth[source] > 0
        depth = walk.depth[source] + (0 if free else 1)
        total = 0.0
        for group in range(graph.node_groups[node], graph.node_groups[node + 1]):
            total += weights[graph.group_edge_type[group] >> 1]
        for group in range(graph.node_groups[node], graph.node_groups[node + 1]):
            start, size = graph.group_start[group], graph.group_start[group + 1] - graph.group_start[group]
            share = held[source] * (1.0 if free else keep) * weights[graph.group_edge_type[group] >> 1] / (total * size)
            if share <= least:
                continue
            stride = (size + wide - 1) // wide  # Of a hub's neighbours, only a sample can get in anyway.
            for edge in range(
                start + (hashed_draw(node, walk.node[0]) % stride if stride > 1 else 0), start + size, stride
            ):
                neighbour = graph.neighbour[edge]
                target = walk.slot[neighbour] - 1
                if target < 0:
                    if depth > hops or count == len(walk.node):
                        continue
                    target, count = count, count + 1
                    walk.slot[neighbour], walk.node[target] = count, neighbour
                    walk.depth[target], walk.parent[target] = depth, source
                    walk.score[target] = walk.residual[target] = 0.0
                elif depth < walk.depth[target]:
                    walk.depth[target], walk.parent[target] = depth, source
                walk.score[target] += share
                walk.residual[target] += share
                moved = True
    return count, moved


@kernel
def _priorities(graph: Graph, walk: Walk, count: int) -> Array:
    """The score in the high bits. Ties go to the node with more edges, and then by a seeded hash.

    A mediator ranks just below what lies behind it, so that it does not take a place and lead nowhere.
    """
    scores = walk.score[:count].astype(np.float32)
    for index in range(count):
        node = walk.node[index]
        if graph.mediator[node]:
            scores[index] *= 0.1 / max(1, graph.node_groups[node + 1] - graph.node_groups[node])
    priorities = scores.view(np.int32).astype(np.int64) >> 4 << 32  # The last bits are rounding noise.
    for index in range(count):
        node = walk.node[index]
        edges = graph.group_start[graph.node_groups[node + 1]] - graph.group_start[graph.node_groups[node]]
        priorities[index] += (np.int64(min(edges, 255)) << 24) + (hashed_draw(node, walk.node[0]) >> 7)
    return priorities


@kernel
def _spread(graph: Graph, walk: Walk, topics: Array, weights: Array, size: int, hops: int, restart: float) -> Array:
    count = len(topics)
    for index, topic in enumerate(topics):
        walk.slot[topic], walk.node[index], walk.depth[index], walk.parent[index] = index + 1, topic, 0, -1
        walk.score[index] = walk.residual[index] = 1 / count
    least = 0.0
    for _ in range(ROUNDS):
        before = count
        count, moved = _round(graph, walk, count, weights, hops, 1 - restart, least, 10 * size)
        if not moved or before == count <= size:
            break
        least = PRECISION * _cut(graph, walk, count, size)
    return _priorities(graph, walk, count)


@kernel
def _cut(graph: Graph, walk: Walk, count: int, size: int) -> float:
    """The score that gets a node into the subgraph, rounded down to a power of two; 0 while there is room."""
    exponents = np.zeros(2048, np.int64)
    bits = walk.score.view(np.int64)
    for index in range(count):
        exponents[bits[index] >> 52] += not graph.mediator[walk.node[index]]
    better = 0
    for exponent in range(2047, 0, -1):
        better += exponents[exponent]
        if better > size:
            return 2.0 ** (exponent - 1023)
    return 0.0


def rank_nodes(
    graph: Graph, walk: Walk, topics: Array, weights: Array, size: int, hops: int, restart: float
) -> tuple[int, Array]:
    """Fill `walk`. Returns how many nodes it reached, and the indices of the best `size`, best first."""
    priorities = -_spread(graph, walk, topics, weights, size, hops, restart)
    best = np.argpartition(priorities, size)[:size] if len(priorities) > size else np.arange(len(priorities))
    return len(priorities), best[np.argsort(priorities[best])]
