"""NumGNN (Eq. 1–4) and its triplet loss (Eq. 5)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F


class _Layer(nn.Module):
    def __init__(self, dim: int, edges: Sequence[str], position: bool) -> None:
        super().__init__()
        self.own = nn.Linear(dim, dim)
        self.message = nn.ModuleDict({edge: nn.Linear(dim, dim) for edge in edges})
        self.gate = nn.ModuleDict({edge: nn.Linear(dim, 1) for edge in edges})
        self.position = nn.Parameter(torch.randn(dim)) if position else None

    def sent(self, values: Tensor, edge: str) -> Tensor:
        """Eq. 2"""
        sent: Tensor = torch.sigmoid(self.gate[edge](values)) * self.message[edge](values)
        return sent

    def forward(self, values: Tensor, mask: Tensor) -> Tensor:
        total: Tensor = self.own(values)
        present = mask[..., None].float()
        for edge in self.message:
            total = total + _heard(self.sent(values, edge) * present, edge) / _heard(present, edge).clamp(
                min=1
            )  # Eq. 1
        if self.position is not None:
            others = (present.sum(1, keepdim=True) - 1).clamp(min=1)
            total = total + self.position * (_heard(present, "greater") / others - 0.5)
        return F.relu(total)  # Eq. 3


def _heard(x: Tensor, edge: str) -> Tensor:
    """For each place, the sum over all later places (`greater`) or all earlier ones (`less`).

    Equal values share a place, so an `equal` edge leads from the place to itself.
    """
    if edge == "greater":
        return _heard(x.flip(1), "less").flip(1)
    return F.pad(x.cumsum(1)[:, :-1], (0, 0, 1, 0)) if edge == "less" else x


class NumGNN(nn.Module):
    """A number graph is a total order, so the mean over a value's neighbours is a running sum: O(n), with no edges.

    With `greater` edges alone, as in the paper, nothing marks the smallest value. `less` edges do. And a mean hides
    how many it is taken over, so with `position` a value is also told the share of values that are greater.
    """

    def __init__(self, width: int, dim: int, layers: int, edges: Sequence[str], position: bool = False) -> None:
        super().__init__()
        self.dim = dim
        self.project = nn.Linear(width, dim)
        self.layers = nn.ModuleList(_Layer(dim, edges, position) for _ in range(layers))

    def forward(self, vectors: Tensor, rows: Tensor, mask: Tensor) -> Tensor:
        """(graphs, n, dim). `rows` (graphs, n) picks from `vectors` each graph's distinct values, ascending."""
        values = F.embedding(rows, self.project(vectors))
        for layer in self.layers:
            values = layer(values, mask)
        return values


def triplet_gaps(values: Tensor, mask: Tensor, draws: Tensor) -> Tensor:
    """g(small, big) − g(small, medium), where g is cosine *distance*. `draws` (graphs, triplets, 3) lie in [0, 1).

    The paper calls g a similarity, which would push the small value away from the medium one.
    """
    sizes = mask.sum(1)[:, None, None]
    firsts = torch.arange(0, mask.numel(), mask.shape[1], device=mask.device)[:, None, None]
    picks = (draws * (sizes - 2)).long().sort(2).values + torch.arange(3, device=mask.device) + firsts
    small, medium, big = F.embedding(picks[sizes.flatten() > 2], F.normalize(values, dim=2).flatten(0, 1)).unbind(2)
    return (small * (medium - big)).sum(2).flatten()


def neighbour_error(values: Tensor, mask: Tensor) -> Tensor:
    """How far, in sum, each step from a value to the next is from an even one, in the mean of the coordinates.

    Random triplets seldom hold two neighbours of a large graph, so nothing else keeps those in order.
    """
    steps = values.float().mean(2).diff(dim=1) * (mask.sum(1, keepdim=True) - 1)
    return F.smooth_l1_loss(steps, torch.full_like(steps, 0.5), reduction="none").mul(mask[:, 1:]).sum()


def triplet_loss(gaps: Tensor, margin: float) -> Tensor:
    return F.relu(margin - gaps).sum() / max(1, len(gaps))
