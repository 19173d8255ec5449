"""One question's subgraph, and its form as a table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from numkb.storage.arrays import Array
from numkb.storage.tables import parts


class BareSubgraph(NamedTuple):
    """The first fields of a `Subgraph`."""

    nodes: Array
    topics: int
    heads: Array
    relations: Array
    tails: Array


@dataclass(frozen=True)
class Subgraph:
    """`nodes` holds entity ids, and every other mention of a node is a place in it."""

    nodes: Array
    topics: int
    """The topics are the first so many nodes."""
    heads: Array
    relations: Array
    tails: Array
    typed_nodes: Array
    types: Array
    attributes: Array
    """The ids of the kept attributes, nearest to the question first."""
    value_nodes: Array
    value_groups: Array
    """Places in `attributes`."""
    values: Array

    def both_ways(self) -> tuple[Array, Array, Array]:
        """The source, step and target of every edge and of its reverse."""
        steps = np.concatenate([2 * self.relations, 2 * self.relations + 1])
        return np.concatenate([self.heads, self.tails]), steps, np.concatenate([self.tails, self.heads])


_LISTS = [field.name for field in fields(Subgraph) if field.name != "topics"]


def to_columns(subgraphs: Sequence[Subgraph]) -> dict[str, pa.Array]:
    columns = {"topics": pa.array([each.topics for each in subgraphs], pa.int32())}
    for name in _LISTS:
        lists = [getattr(each, name) for each in subgraphs]
        columns[name] = pa.ListArray.from_arrays(np.cumsum([0, *map(len, lists)]), np.concatenate(lists))
    return columns


def read_subgraphs(folder: Path) -> list[Subgraph]:
    """In the order of the questions table."""
    return list(each_subgraph(folder))


def each_subgraph(folder: Path) -> Iterator[Subgraph]:
    """The same, holding one part at a time."""
    for path in parts(folder):
        table = pq.ParquetFile(path).read()
        columns = {}
        for name in _LISTS:
            column = table[name].combine_chunks()
            flat = column.values.to_numpy()
            columns[name] = [flat[start:stop] for start, stop in pairwise(column.offsets.to_pylist())]
        yield from (
            Subgraph(topics=topics, **{name: columns[name][row] for name in _LISTS})
            for row, topics in enumerate(table["topics"].to_pylist())
        )
