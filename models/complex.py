"""ComplEx, of Trouillon et al. (2016). A vector holds its real parts and then its imaginary ones."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F


def product(left: Tensor, right: Tensor) -> Tensor:
    (a, b), (c, d) = left.chunk(2, -1), right.chunk(2, -1)
    return torch.cat([a * c - b * d, a * d + b * c], -1)


class ComplEx(nn.Module):
    """φ(h, r, t) = Re Σ h r conj(t), which is the dot product of `product(h, r)` and t."""

    def __init__(self, entities: int, steps: int, dim: int) -> None:
        super().__init__()
        self.entities, self.steps = nn.Embedding(entities, 2 * dim), nn.Embedding(steps, 2 * dim)
        nn.init.normal_(self.entities.weight, std=0.1)
        nn.init.normal_(self.steps.weight, std=0.5)

    def forward(self, facts: Tensor, rivals: Tensor) -> Tensor:
        """(facts, 1 + rivals) The score of each row of head, step and tail, and then with each rival as its tail."""
        vectors = self.entities(torch.cat([facts[:, 0], facts[:, 2], rivals]))
        heads, tails, others = vectors.split([len(facts), len(facts), len(rivals)])
        asked = product(heads, self.steps(facts[:, 1]))
        scores = (asked @ others.T).float().masked_fill(rivals == facts[:, 2:], -torch.inf)
        return torch.cat([(asked * tails).sum(1, keepdim=True), scores], 1)

    def loss(self, facts: Tensor, rivals: Tensor) -> Tensor:
        return F.cross_entropy(self(facts, rivals), facts.new_zeros(len(facts)))
