"""Seeded stand-ins for what a store holds, at the paper's sizes."""

from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import torch

from numkb.answering.reasoner.examples import Batcher, EntityVectors, Example
from numkb.models.batch import Labels
from numkb.models.number_batches import NumberGraphs
from numkb.storage.arrays import Array


@dataclass(frozen=True)
class Sizes:
    """Up to `complex_dim` they are the preset cwq's. The paper does not give the others, so they are chosen here."""

    width: int = 768
    dim: int = 50
    steps: int = 4
    nodes: int = 2000
    values: int = 150
    questions: int = 20
    graphs: int = 512
    complex_dim: int = 200
    facts: int = 6000
    """In a subgraph."""
    relations: int = 6000
    types: int = 2000
    attributes: int = 500
    entities: int = 200_000
    numbers: int = 100_000


QUICK = Sizes(16, 10, 2, 60, 30, 4, 16, 8, 150, 12, 6, 5, 500, 200)
BATCHES = 3
"""So many batches' worth of questions are made, and then drawn again."""


class Graph(NamedTuple):
    """What `Batcher` reads of a `Subgraph`, whose own module needs pyarrow."""

    nodes: Array
    topics: int
    edges: tuple[Array, Array, Array]
    typed_nodes: Array
    types: Array
    attributes: Array
    value_nodes: Array
    value_groups: Array
    values: Array

    def both_ways(self) -> tuple[Array, Array, Array]:
        heads, relations, tails = self.edges
        return np.r_[heads, tails], np.r_[2 * relations, 2 * relations + 1], np.r_[tails, heads]


def unit_vectors(seed: int, *shape: int) -> Array:
    vectors = torch.randn(shape, generator=torch.Generator().manual_seed(seed))
    return vectors.div_(shape[-1] ** 0.5).numpy()


def skewed(rng: np.random.Generator, choices: int, size: int) -> Array:
    """A few relations or types are common, and most are rare."""
    return ((rng.zipf(1.6, size) - 1) % choices).astype(np.int32)


class Data:
    def __init__(self, sizes: Sizes) -> None:
        self.sizes = sizes
        self.numbers = unit_vectors(0, sizes.numbers, sizes.width)
        names = ("relations", "attributes", "types")
        self.schema = SimpleNamespace(
            **{name: unit_vectors(seed, getattr(sizes, name), sizes.width) for seed, name in enumerate(names, 1)}
        )
        self._batchers: dict[int, Batcher] = {}

    def batcher(self, entity_width: int) -> Batcher:
        if entity_width not in self._batchers:
            vectors = EntityVectors(np.arange(self.sizes.entities), unit_vectors(4, self.sizes.entities, entity_width))
            self._batchers[entity_width] = Batcher(self.schema, self.numbers, vectors)
        return self._batchers[entity_width]

    def tokens(self, rng: np.random.Generator) -> Array:
        return rng.standard_normal((rng.integers(8, 25), self.sizes.width)).astype(np.float16)

    @cached_property
    def number_graphs(self) -> NumberGraphs:
        rng, sizes = np.random.default_rng(5), self.sizes
        counts = rng.integers(3, sizes.values + 1, BATCHES * sizes.graphs)
        return NumberGraphs(self.numbers, [np.sort(rng.choice(sizes.numbers, each, replace=False)) for each in counts])

    @cached_property
    def questions(self) -> list[tuple[Example, Labels]]:
        rng = np.random.default_rng(6)
        made = [self._question(rng) for _ in range(BATCHES * self.sizes.questions)]
        for example, _ in made:
            _ = example.edges, example.value_order, example.ordinal  # A training works these out once.
        return made

    def _question(self, rng: np.random.Generator) -> tuple[Example, Labels]:
        """Two hops around one topic. Some of its neighbours are ranked by the first of three attributes."""
        sizes, places = self.sizes, np.arange(self.sizes.nodes)
        near, further = sizes.nodes // 10, sizes.facts - sizes.nodes + 1
        parents = np.r_[np.zeros(near, int), rng.integers(1, near + 1, sizes.nodes - near - 1)]
        heads = np.r_[parents, rng.integers(1, sizes.nodes, further)].astype(np.int32)
        tails = np.r_[places[1:], rng.integers(1, sizes.nodes, further)].astype(np.int32)
        counts = [sizes.values, *rng.integers(2, sizes.values, 2)]
        holders = np.concatenate([places[1 : count + 1] for count in counts])
        rows = rng.integers(sizes.numbers, size=len(holders))
        graph = Graph(
            nodes=rng.choice(sizes.entities, sizes.nodes, replace=False).astype(np.int32),
            topics=1,
            edges=(heads, skewed(rng, sizes.relations, sizes.facts), tails),
            typed_nodes=places.astype(np.int32),
            types=skewed(rng, sizes.types, sizes.nodes),
            attributes=rng.choice(sizes.attributes, 3, replace=False),
            value_nodes=holders,
            value_groups=np.repeat(np.arange(3), counts),
            values=rows.astype(float),
        )
        ranked = min(near, sizes.values)
        peers, winner = (places > 0) & (places <= ranked), places == 1 + rows[:ranked].argmax()
        labels = Labels(*map(torch.from_numpy, (winner, peers, winner, np.arange(3) == 0)))
        sentence = unit_vectors(int(rng.integers(1 << 30)), sizes.width)
        return Example("which is the largest", sentence, self.tokens(rng), graph, rows), labels
