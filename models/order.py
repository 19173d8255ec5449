"""Reduces number embeddings to a line, to see how much of their order they keep (Figure 3)."""

from collections.abc import Iterable

import torch
from torch import Tensor

MOST_STEPS = 500_000
NEWTON_STEPS = 25
RIDGE = 1e-7


def fit_line(batches: Iterable[tuple[Tensor, Tensor]]) -> Tensor:
    """(dim) One projection for all graphs, signed so that larger values score higher.

    Batches are embeddings (graphs, n, dim) in ascending order, and their mask. This is a ranking SVM: each step from a
    value to the next should go up, by a margin that is the smaller the more values the graph has.
    """
    steps = torch.cat([(values.diff(dim=1) * mask.sum(1)[:, None, None])[mask[:, 1:]] for values, mask in batches])
    steps = steps[:: 1 + len(steps) // MOST_STEPS].double()
    ridge = RIDGE * steps.square().mean().clamp(min=RIDGE) * torch.eye(steps.shape[1])
    line = steps.new_zeros(steps.shape[1])

    def loss(line: Tensor) -> float:
        return float((1 - steps @ line).relu().square().sum() + line @ ridge.double() @ line)

    for _ in range(NEWTON_STEPS):
        short = steps[steps @ line < 1]
        towards = torch.linalg.solve(short.T @ short + ridge, short.sum(0)) - line
        line = min((line + share * towards for share in (1, 0.5, 0.1, 0)), key=loss)
    return line.float()


def order_kept(scores: Tensor, mask: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """For each graph: is its largest value above its smallest; are they its two ends; is every pair in order?"""
    first, last = scores[:, :1], scores.gather(1, mask.sum(1, keepdim=True) - 1)
    ends = (((scores > first) & mask).sum(1) == mask.sum(1) - 1) & (((scores < last) & mask).sum(1) == mask.sum(1) - 1)
    return (last > first).squeeze(1), ends, ((scores.diff(dim=1) > 0) | ~mask[:, 1:]).all(1)
