"""Finds, along each likely path, the entities with the largest and the smallest value of each kept attribute.

PageRank cannot tell a hub's neighbours apart, and an ordinal question asks for exactly these.
"""

import numpy as np

from numkb.engine.kernels import kernel
from numkb.kb.graph import Graph
from numkb.storage.arrays import Array

TWO_STEP_PATHS = 16
MOST_EDGES = 100_000
"""Edges that are read along one two-step path. All of a topic's own edges are read."""
TYPES_PER_PATH = 8
FEW_ENDS = 15
PATH_SAMPLE = 64
"""Members of a group that are asked where they lead."""


@kernel
def _paths(graph: Graph, topics: Array, weights: Array) -> tuple[Array, Array]:
    """Rows of (a topic's group, the second step or -1), and how likely the walker is to take each."""
    found = [(np.int64(0), np.int64(0), 0.0)][:0]
    onward = np.zeros(2 * len(weights))
    for topic in topics:
        for group in range(graph.node_groups[topic], graph.node_groups[topic + 1]):
            weight = float(weights[graph.group_edge_type[group] >> 1])
            found.append((np.int64(group), np.int64(-1), 1e6 * weight))
            members = graph.neighbour[graph.group_start[group] : graph.group_start[group + 1]][:PATH_SAMPLE]
            steps = [np.int64(0)][:0]
            for member in members:
                for second in range(graph.node_groups[member], graph.node_groups[member + 1]):
                    step = np.int64(graph.group_edge_type[second])
                    if onward[step] == 0:
                        steps.append(step)
                    onward[step] += 1e6 if graph.mediator[member] else 1.0
            for step in steps:
                found.append((np.int64(group), step, weight * weights[step >> 1] * onward[step] / len(members)))
                onward[step] = 0
    paths, likelihood = np.empty((len(found), 2), np.int64), np.empty(len(found))
    for index in range(len(found)):
        paths[index, 0], paths[index, 1], likelihood[index] = found[index]
    return paths, likelihood


@kernel
def _scan(graph: Graph, paths: Array, topics: Array, group_of: Array, groups: int) -> Array:
    """(path, type, attribute, end, [node passed, node]), with -1 for none. Type 0 stands for any type."""
    best = np.full((len(paths), TYPES_PER_PATH + 1, groups, 2, 2), -1, np.int32)
    bound = np.empty((TYPES_PER_PATH + 1, groups, 2))
    types = np.empty(TYPES_PER_PATH + 1, np.int32)
    for path in range(len(paths)):
        first, step = paths[path]
        bound[:] = -np.inf
        known, budget = 1, MOST_EDGES
        for at in range(graph.group_start[first], graph.group_start[first + 1]):
            passed, start, stop = -1, at, at + 1
            if step >= 0:
                passed, stop = graph.neighbour[at], start
                for second in range(graph.node_groups[passed], graph.node_groups[passed + 1]):
                    if graph.group_edge_type[second] == step:
                        start, stop = (
                            graph.group_start[second],
                            min(graph.group_start[second + 1], graph.group_start[second] + budget),
                        )
                budget -= stop - start + 1
                if budget < 0 and stop <= start:
                    break
            for edge in range(start, stop):
                node = graph.neighbour[edge]
                if graph.mediator[node] or node == topics[0]:
                    continue
                for row in range(graph.node_values[node], graph.node_values[node + 1]):
                    group = group_of[graph.value_attribute[row]]
                    if group < 0:
                        continue
                    for typing in range(graph.node_types[node] - 1, graph.node_types[node + 1]):
                        kind = 0
                        if typing >= graph.node_types[node]:
                            kind = 1
                            while kind < known and types[kind] != graph.type[typing]:
                                kind += 1
                            if kind > TYPES_PER_PATH:
                                continue
                            types[kind], known = graph.type[typing], max(known, kind + 1)
                        for end in range(2):
                            value = graph.value[row] * (1 - 2 * end)
                            if value > bound[kind, group, end]:
                                bound[kind, group, end] = value
                                best[path, kind, group, end, 0], best[path, kind, group, end, 1] = passed, node
    return best


@kernel
def _onward(graph: Graph, winners: Array, weights: Array) -> Array:
    """Rows of (winner, neighbour), as in "the capital of the largest country". Likely relations and few ends first."""
    found = [(0.0, np.int32(0), np.int32(0))][:0]
    for winner in np.unique(winners):
        for group in range(graph.node_groups[winner], graph.node_groups[winner + 1]):
            ends = graph.neighbour[graph.group_start[group] : graph.group_start[group + 1]]
            if len(ends) <= FEW_ENDS:
                for end in ends:
                    found.append((float(len(ends) / weights[graph.group_edge_type[group] >> 1]), winner, np.int32(end)))
    found.sort()
    pairs = np.empty((len(found), 2), np.int32)
    for index in range(len(found)):
        _, pairs[index, 0], pairs[index, 1] = found[index]
    return pairs


def extremes(graph: Graph, topics: Array, weights: Array, group_of: Array, groups: int) -> Array:
    """Rows of (node passed or -1, node), the likeliest path's first. `group_of` maps kept attributes to 0, 1, ..."""
    paths, likelihood = _paths(graph, topics, weights)
    paths = paths[np.argsort(-likelihood, kind="stable")]
    paths = paths[(paths[:, 1] < 0) | (np.cumsum(paths[:, 1] >= 0) <= TWO_STEP_PATHS)]
    pairs = _scan(graph, paths, topics, group_of, groups).transpose(0, 2, 1, 3, 4).reshape(-1, 2)
    pairs = pairs[pairs[:, 1] >= 0]
    return np.concatenate([pairs, _onward(graph, pairs[pairs[:, 0] < 0, 1], weights)])
