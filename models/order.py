"""Reduces number embeddings to a line, to see how much of their order they keep (Figure 3)."""

from collections.abc import Iterable

import torch
from torch import Tensor

RIDGE = 1e-7


def fit_line(batches: Iterable[tuple[Tensor, Tensor]]) -> Tensor:
    """(dim) One projection for all graphs, signed so that larger values score higher.

    Batches are embeddings (graphs, n, dim) in ascending order, and their mask. The fit is by least squares: each
    step from a value to the next should be the same share of the way from 0 to 1.
    """
    gram, moment = torch.zeros(()), torch.zeros(())
    for values, mask in batches:
        steps = (values.diff(dim=1) * (mask.sum(1) - 1)[:, None, None])[mask[:, 1:]].cpu().double()
        gram, moment = gram + steps.T @ steps, moment + steps.sum(0)
    ridge = RIDGE * gram.diagonal().mean().clamp(min=RIDGE) * torch.eye(len(gram))
    line: Tensor = torch.linalg.solve(gram + ridge, moment).float()
    return line


def order_kept(scores: Tensor, mask: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """For each graph: is its largest value above its smallest; are they its two ends; is every pair in order?"""
    first, last = scores[:, :1], scores.gather(1, mask.sum(1, keepdim=True) - 1)
    ends = (((scores > first) & mask).sum(1) == mask.sum(1) - 1) & (((scores < last) & mask).sum(1) == mask.sum(1) - 1)
    return (last > first).squeeze(1), ends, ((scores.diff(dim=1) > 0) | ~mask[:, 1:]).all(1)
