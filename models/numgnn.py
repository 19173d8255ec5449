"""NumGNN (Eq. 1–4) and its triplet loss (Eq. 5)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

TRIPLETS = 32
"""Drawn from each graph."""


class _Layer(nn.Module):
    def __init__(self, dim: int, edges: Sequence[str]) -> None:
        super().__init__()
        self.own = nn.Linear(dim, dim)
        self.message = nn.ModuleDict({edge: nn.Linear(dim, dim) for edge in edges})
        self.gate = nn.ModuleDict({edge: nn.Linear(dim, 1) for edge in edges})

    def forward(self, values: Tensor, mask: Tensor) -> Tensor:
        total: Tensor = self.own(values)
        present = mask[..., None].to(values.dtype)
        for edge, message in self.message.items():
            sent = torch.sigmoid(self.gate[edge](values)) * message(values) * present  # Eq. 2
            total = total + _beyond(sent, edge) / _beyond(present, edge).clamp(min=1)  # Eq. 1
        return F.relu(total)  # Eq. 3


def _beyond(x: Tensor, edge: str) -> Tensor:
    """For each place, the sum over all later places (`greater`) or all earlier ones (`less`)."""
    if edge == "greater":
        return _beyond(x.flip(1), "less").flip(1)
    return F.pad(x.cumsum(1)[:, :-1], (0, 0, 1, 0))


class NumGNN(nn.Module):
    """A number graph is a total order, so the mean over a value's neighbours is a running sum: O(n), with no edges.

    With `greater` edges alone, as in the paper, nothing marks the smallest value. `less` edges do.
    """

    def __init__(self, width: int, dim: int, layers: int, edges: Sequence[str]) -> None:
        super().__init__()
        self.dim = dim
        self.project = nn.Linear(width, dim)
        self.layers = nn.ModuleList(_Layer(dim, edges) for _ in range(layers))

    def forward(self, vectors: Tensor, rows: Tensor, mask: Tensor) -> Tensor:
        """(graphs, n, dim). `rows` (graphs, n) picks from `vectors` each graph's distinct values, ascending."""
        used, rows = rows.unique(return_inverse=True)
        values = F.embedding(rows, self.project(vectors[used]))
        for layer in self.layers:
            values = layer(values, mask)
        return values


def triplet_gaps(values: Tensor, mask: Tensor, generator: torch.Generator) -> Tensor:
    """g(small, big) − g(small, medium) for random triplets, where g is cosine *distance*.

    The paper calls g a similarity, which would push the small value away from the medium one.
    """
    sizes = mask.sum(1).cpu()
    picks = (torch.rand(len(sizes), TRIPLETS, 3, generator=generator) * (sizes - 2).clamp(min=0)[:, None, None]).long()
    picks = (picks.sort(2).values + torch.arange(3) + values.shape[1] * torch.arange(len(sizes))[:, None, None])[
        sizes > 2
    ]
    small, medium, big = F.embedding(picks.to(values.device), F.normalize(values, dim=2).flatten(0, 1)).unbind(2)
    return (small * (medium - big)).sum(2).flatten()


def triplet_loss(gaps: Tensor, margin: float) -> Tensor:
    return F.relu(margin - gaps).sum() / max(1, len(gaps))
