"""Number graphs as NumGNN takes them. This needs only torch and numpy, so that `benchmarks.gpu` can run it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from numkb.models.lookup import Array, Lookup, distinct, vectors_of
from numkb.models.numgnn import NumGNN, neighbour_error, triplet_gaps, triplet_loss

SCORING_BATCH = 128
TRIPLETS = 32
"""Drawn from each graph."""


class Padded(NamedTuple):
    """The arguments of `NumGNN.forward`."""

    vectors: Lookup | Tensor
    rows: Tensor
    mask: Tensor

    def through(self, gnn: NumGNN) -> Tensor:
        values: Tensor = gnn(vectors_of(self.vectors), self.rows, self.mask)
        return values


Drawn = tuple[tuple[Padded, Tensor], ...]
"""Graphs, and the draws that choose their triplets."""


class NumberGraphs:
    def __init__(self, vectors: Array, rows: Sequence[Array]) -> None:
        """A graph is the rows of `vectors` for its values, ascending."""
        self.vectors, self.rows = vectors, rows

    def by_size(self, indices: Sequence[int], most: int = SCORING_BATCH) -> Iterator[list[int]]:
        """Batches of graphs of like size, which need little padding."""
        ordered = sorted(indices, key=lambda index: len(self.rows[index]))
        return (ordered[start : start + most] for start in range(0, len(ordered), most))

    def padded(self, indices: Sequence[int]) -> Padded:
        graphs = [self.rows[index] for index in indices]
        sizes = np.array([len(each) for each in graphs])
        mask = np.arange(sizes.max()) < sizes[:, None]
        rows = np.zeros(mask.shape, np.int64)
        rows[mask] = np.concatenate(graphs)
        used, places = map(torch.from_numpy, distinct(rows, len(self.vectors)))
        return Padded(Lookup(self.vectors, used), places, torch.from_numpy(mask))

    def drawn(self, indices: Sequence[int], most: int, rng: np.random.Generator) -> Drawn:
        return tuple(
            (self.padded(batch), torch.from_numpy(rng.random((len(batch), TRIPLETS, 3), np.float32)))
            for batch in self.by_size(indices, most)
        )


def gaps_of(gnn: NumGNN, drawn: Drawn) -> Tensor:
    return torch.cat([triplet_gaps(padded.through(gnn), padded.mask, draws) for padded, draws in drawn])


def order_loss(gnn: NumGNN, drawn: Drawn, margin: float, neighbours: bool) -> Tensor:
    """Eq. 5, and with `neighbours` a loss on each two values that are next in order."""
    embedded = [(padded.through(gnn), padded.mask, draws) for padded, draws in drawn]
    loss = triplet_loss(torch.cat([triplet_gaps(*each) for each in embedded]), margin)
    if not neighbours:
        return loss
    steps = sum(mask[:, 1:].sum() for _, mask, _ in embedded)
    return loss + sum(neighbour_error(values, mask) for values, mask, _ in embedded) / steps
