"""Kernels that turn ranked nodes into a subgraph: its members, attributes, edges, types and values."""

import numpy as np

from numkb.engine.kernels import kernel
from numkb.kb.graph import Graph
from numkb.kb.retrieval.pagerank import Walk
from numkb.storage.arrays import Array


@kernel
def holders(graph: Graph, nodes: Array, attributes: int) -> Array:
    """How many of the nodes, mediators aside, have each attribute."""
    counts = np.zeros(attributes, np.int32)
    for node in nodes:
        if not graph.mediator[node]:
            for row in range(graph.node_values[node], graph.node_values[node + 1]):
                counts[graph.value_attribute[row]] += 1
    return counts


@kernel
def choose(walk: Walk, reached: int, topics: int, pairs: Array, ranked: Array, size: int) -> Array:
    """The topics; then `pairs`, up to half the places; then the ranked nodes, each with the path that led to it.

    Leaves `walk.slot` holding 1 + each chosen node's place, and 0 elsewhere.
    """
    for index in range(reached):
        walk.slot[walk.node[index]] = 0
    chosen = np.empty(max(size, topics), np.int32)
    count = 0
    for index in range(topics):
        chosen[count], count = walk.node[index], count + 1
        walk.slot[walk.node[index]] = count
    for pair in pairs:
        for node in pair:
            if node >= 0 and not walk.slot[node] and count < min(size, topics + size // 2):
                chosen[count], count = node, count + 1
                walk.slot[node] = count
    for last in ranked:
        needed, index = 0, last
        while not walk.slot[walk.node[index]]:
            needed, index = needed + 1, walk.parent[index]
        if count + needed <= size:
            index = last
            for _ in range(needed):
                chosen[count], count = walk.node[index], count + 1
                walk.slot[walk.node[index]], index = count, walk.parent[index]
    return chosen[:count]


@kernel
def edges_among(graph: Graph, nodes: Array, slot: Array) -> Array:
    """Rows of head, relation and tail, with nodes given by their place."""
    edges = np.empty((16 * len(nodes), 3), np.int32)
    count = 0
    for head, node in enumerate(nodes):
        for group in range(graph.node_groups[node], graph.node_groups[node + 1]):
            if graph.group_edge_type[group] & 1:
                continue
            if count + len(nodes) > len(edges):
                edges = np.concatenate((edges, edges))
            start, stop = graph.group_start[group], graph.group_start[group + 1]
            search = stop - start > 16 * len(nodes)  # Look the nodes up in a hub's list, rather than read it.
            for index in range(len(nodes) if search else stop - start):
                at = start + index
                if search:
                    at = min(stop - 1, start + np.searchsorted(graph.neighbour[start:stop], nodes[index]))
                    if graph.neighbour[at] != nodes[index]:
                        continue
                tail = slot[graph.neighbour[at]]
                if tail:
                    edges[count, 0], edges[count, 1], edges[count, 2] = (
                        head,
                        graph.group_edge_type[group] >> 1,
                        tail - 1,
                    )
                    count += 1
    return edges[:count]
