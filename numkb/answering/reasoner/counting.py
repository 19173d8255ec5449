"""Turns "borders the most countries" into a ranking like any other, by a value that is counted in the graph."""

from dataclasses import replace

import numpy as np

from numkb.answering.reasoner.examples import Example
from numkb.kb.catalogue import Catalogue
from numkb.kb.graph import Graph
from numkb.kb.walk import of_type
from numkb.text.determiners import counted_type


class Counter:
    def __init__(self, graph: Graph, catalogue: Catalogue) -> None:
        self.graph, self.types = graph, catalogue.types["name"].to_list()
        self.attributes = catalogue.attributes["name"].to_list()

    def __call__(self, example: Example) -> Example:
        """If its text ranks by a count, the example with that count as its one attribute, whose id is the last + 1."""
        subgraph = example.subgraph
        type_ = counted_type(example.text, self.types, [self.attributes[each] for each in subgraph.attributes])
        if type_ is None:
            return example
        places = np.arange(subgraph.topics, len(subgraph.nodes))
        counts = np.array([self._count(node, type_) for node in subgraph.nodes[places]], np.float64)
        attributes, groups = np.array([len(self.attributes)]), np.zeros_like(places)
        counted = replace(subgraph, attributes=attributes, value_nodes=places, value_groups=groups, values=counts)
        return replace(example, subgraph=counted, counted_type=type_)

    def _count(self, node: int, type_: int) -> int:
        """Its neighbours of the type, by any relation, in the whole KB."""
        first, stop = self.graph.group_start[self.graph.node_groups[node : node + 2]]
        return len(of_type(self.graph, np.unique(self.graph.neighbour[first:stop]), type_))
