"""Gives examples the vectors that are too many to store with their subgraphs: those of numbers and of entities."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal

import numpy as np
from safetensors import safe_open

from numkb.answering.reasoner.counting import Counter
from numkb.answering.reasoner.examples import Batcher, EntityVectors, Example
from numkb.engine.checkpoints import WEIGHTS
from numkb.kb.catalogue import Catalogue
from numkb.kb.embedder import Embedder
from numkb.kb.graph import Graph
from numkb.kb.vectors import SchemaVectors
from numkb.storage.arrays import Array
from numkb.storage.manifest import Version

LONGEST_NAME = 100
Entities = Literal["relations", "names", "complex"]


class Features:
    """With no `digits`, the examples get no values."""

    def __init__(
        self, inputs: Mapping[str, Version], embedder: Embedder, entities: Entities, digits: int | None
    ) -> None:
        self.inputs, self.embedder, self.entities, self.digits = inputs, embedder, entities, digits
        self.schema, self.catalogue = SchemaVectors.load(inputs["embed-schema"]), Catalogue(inputs["normalise"])
        self.schema = replace(self.schema, attributes=np.pad(self.schema.attributes, [(0, 1), (0, 0)]))  # For counts.

    def __call__(self, examples: Sequence[Example]) -> tuple[Batcher, list[Example]]:
        entities = self._complex if self.entities == "complex" else None
        entities = self._names(examples) if self.entities == "names" else entities
        numbers, examples = self._numbers(examples, self.digits) if self.digits else (None, examples)
        return Batcher(self.schema, numbers, entities), list(examples)

    def _numbers(self, examples: Sequence[Example], digits: int) -> tuple[Array, list[Example]]:
        """Embed the values that the plug-in will use: those of the ordinal questions."""
        examples = [self._counter(each) if each.ordinal else each for each in examples]
        subgraphs = [each.subgraph for each in examples if each.ordinal]
        is_date = np.append(self.catalogue.is_date, False)
        values = np.concatenate([np.empty(0), *(each.values for each in subgraphs)])
        dated = np.concatenate([is_date[:0], *(is_date[each.attributes[each.value_groups]] for each in subgraphs)])
        numbers, rows = self.embedder.numbers(values, dated, digits)
        pieces = iter(np.split(rows, np.cumsum([len(each.values) for each in subgraphs], dtype=np.int64)))
        return numbers, [replace(each, number_rows=next(pieces)) if each.ordinal else each for each in examples]

    def _names(self, examples: Sequence[Example]) -> EntityVectors:
        ids = np.unique(np.concatenate([[0], *(each.subgraph.nodes for each in examples)]))
        names = self.catalogue.entities(ids)["name"].str.head(LONGEST_NAME)
        return EntityVectors(ids, self.embedder.cached(names.to_list()))

    @cached_property
    def _counter(self) -> Counter:
        return Counter(Graph.load(self.inputs["graph"].path), self.catalogue)

    @cached_property
    def _complex(self) -> EntityVectors:
        with safe_open(self.inputs["pretrain-complex"] / WEIGHTS, "numpy") as file:
            vectors = file.get_tensor("entities.weight")
        return EntityVectors(np.arange(len(vectors)), vectors)
