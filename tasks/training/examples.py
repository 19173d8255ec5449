"""What a model may see of a question, and how such examples are joined into a batch."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
import torch
from torch import Tensor

from numkb.models.batch import Batch
from numkb.storage.arrays import Array
from numkb.storage.manifest import Version
from numkb.storage.tables import read_table
from numkb.tasks.embed.vectors import QuestionVectors, SchemaVectors
from numkb.tasks.questions.determiners import is_ordinal
from numkb.tasks.subgraphs.subgraph import Subgraph, read_subgraphs


@dataclass(frozen=True)
class Example:
    """It has no field for an answer or a label, so no model can read one when it predicts."""

    text: str
    sentence: Array
    tokens: Array
    subgraph: Subgraph
    number_rows: Array | None = None
    """For each value, a row of the batcher's `numbers`."""
    counted_type: int | None = None
    """If the values are counts of neighbours, their type."""

    @cached_property
    def ordinal(self) -> bool:
        return is_ordinal(self.text)

    @cached_property
    def edges(self) -> Array:
        """(3, edges) Source, step and target, sorted by target."""
        edges = np.stack(self.subgraph.both_ways())
        return edges[:, np.argsort(edges[2], kind="stable")]

    @cached_property
    def value_order(self) -> Array:
        """The values that the plug-in is given, by group and then ascending."""
        order = np.lexsort([self.subgraph.values, self.subgraph.value_groups])
        return order if self.number_rows is not None else order[:0]


@dataclass(frozen=True)
class EntityVectors:
    ids: Array
    """Ascending."""
    vectors: Array

    def of(self, ids: Array) -> tuple[Array, Array]:
        """A table with no row to spare, and each id's row in it."""
        used, rows = np.unique(ids, return_inverse=True)
        return self.vectors[np.searchsorted(self.ids, used)], rows


@dataclass(frozen=True)
class Batcher:
    schema: SchemaVectors
    numbers: Array | None = None
    entities: EntityVectors | None = None

    def __call__(self, examples: Sequence[Example]) -> Batch:
        graphs = [each.subgraph for each in examples]
        sizes, groups = [len(each.nodes) for each in graphs], [len(each.attributes) for each in graphs]
        first_node, first_group = np.cumsum([0, *sizes]), np.cumsum([0, *groups])

        def shifted(pieces: Iterable[Array], firsts: Array) -> Array:
            return _joined([piece + first for piece, first in zip(pieces, firsts, strict=False)])

        steps = _joined([each.edges[1] for each in examples])
        used = np.bincount(steps >> 1, minlength=len(self.schema.relations)) > 0
        types, type_row = np.unique(_joined([each.types for each in graphs]), return_inverse=True)
        value_group = shifted((each.subgraph.value_groups[each.value_order] for each in examples), first_group)
        values = _joined([each.subgraph.values[each.value_order] for each in examples], np.float64)
        is_new = np.ones(len(values), bool)
        is_new[1:] = (values[1:] != values[:-1]) | (value_group[1:] != value_group[:-1])
        attributes = _joined([each.attributes for each in graphs])
        ids = _joined([each.nodes for each in graphs])
        vectors, rows = self.entities.of(ids) if self.entities else (np.empty((1, 0), np.float32), np.zeros_like(ids))
        numbers, value_row = np.unique(
            _joined([each.number_rows[each.value_order] for each in examples if each.number_rows is not None]),
            return_inverse=True,
        )
        arrays = {
            "sentences": np.stack([each.sentence for each in examples]),
            "ordinal": np.array([each.ordinal for each in examples]),
            "owner": np.repeat(np.arange(len(examples)), sizes),
            "topic": _joined([np.arange(len(each.nodes)) < each.topics for each in graphs], np.bool_),
            "entity_ids": ids,
            "entity_row": rows,
            "entity_vectors": vectors,
            "source": shifted((each.edges[0] for each in examples), first_node),
            "step": 2 * (np.cumsum(used) - 1)[steps >> 1] + (steps & 1),
            "target": shifted((each.edges[2] for each in examples), first_node),
            "relation_ids": np.flatnonzero(used),
            "relation_vectors": self.schema.relations[used],
            "typed_node": shifted((each.typed_nodes for each in graphs), first_node),
            "type_row": type_row,
            "type_vectors": self.schema.types[types],
            "value_node": shifted((each.subgraph.value_nodes[each.value_order] for each in examples), first_node),
            "value_group": value_group,
            "value_rank": np.cumsum(is_new),
            "value_row": value_row,
            "number_vectors": (self.schema.attributes if self.numbers is None else self.numbers)[numbers],
            "group_owner": np.repeat(np.arange(len(examples)), groups),
            "attribute_ids": attributes,
            "attribute_vectors": self.schema.attributes[attributes],
        }
        tokens, token_mask = padded_tokens([each.tokens for each in examples])
        return Batch(tokens, token_mask, **{name: torch.from_numpy(array) for name, array in arrays.items()})


def _joined(pieces: Sequence[Array], dtype: type = np.int64) -> Array:
    return np.concatenate([np.empty(0, dtype), *pieces], dtype=dtype)


def padded_tokens(tokens: Sequence[Array]) -> tuple[Tensor, Tensor]:
    lengths = torch.tensor([len(each) for each in tokens])
    mask = torch.arange(int(lengths.max())) < lengths[:, None]
    padded = torch.zeros(*mask.shape, tokens[0].shape[1])
    padded[mask] = torch.from_numpy(np.concatenate(tokens)).float()
    return padded, mask


def load_examples(inputs: Mapping[str, Version]) -> tuple[pl.DataFrame, list[Example]]:
    """The questions table, and an example for each of its rows."""
    questions = read_table(inputs["questions"] / "questions.parquet")
    vectors = QuestionVectors.load(inputs["embed-questions"])
    subgraphs = read_subgraphs(inputs["subgraphs"] / "subgraphs")
    examples = list(map(Example, questions["question"], vectors.sentences, vectors.tokens, subgraphs))
    return questions, examples
