"""A table of number graphs, as the two pretraining steps read it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from numkb.storage.tables import read_table
from numkb.tasks.context import Context
from numkb.tasks.embed.step import embedder_of

SCORING_BATCH = 128


class Padded(NamedTuple):
    """The arguments of `NumGNN.forward`."""

    vectors: Tensor
    rows: Tensor
    mask: Tensor

    def to(self, device: torch.device) -> "Padded":
        return Padded(*(tensor.to(device) for tensor in self))


class ValueGraphs:
    def __init__(self, context: Context, step: str) -> None:
        self.table = read_table(context.inputs[step] / "graphs.parquet")
        flat = self.table.select("is_date", "values").explode("values", empty_as_null=False)
        digits = context.settings.gnn.digits
        vectors, rows = embedder_of(context).numbers(flat["values"].to_numpy(), flat["is_date"].to_numpy(), digits)
        self.vectors = torch.from_numpy(vectors)
        self.rows = torch.from_numpy(rows).split(self.table["values"].list.len().to_list())

    def of(self, split: str) -> list[int]:
        return np.flatnonzero(self.table["split"] == split).tolist()

    def by_size(self, indices: Sequence[int], most: int = SCORING_BATCH) -> Iterator[list[int]]:
        """Batches of graphs of like size, which need little padding."""
        ordered = sorted(indices, key=lambda index: len(self.rows[index]))
        return (ordered[start : start + most] for start in range(0, len(ordered), most))

    def padded(self, indices: Sequence[int]) -> Padded:
        rows = pad_sequence([self.rows[index] for index in indices], batch_first=True, padding_value=-1)
        used, places = rows.clamp(min=0).unique(return_inverse=True)
        return Padded(self.vectors[used], places, rows >= 0)
