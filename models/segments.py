"""Reductions over runs of a flat tensor. `owner` gives each row's segment, and `size` the number of segments.

They work in single precision, also under autocast: a hub's thousands of terms would drown in less.
"""

import torch
from torch import Tensor

MASKED = -1e4
"""The logit of what cannot be chosen. It is finite, so that an empty choice gives no NaN."""


def segment_sum(x: Tensor, owner: Tensor, size: int) -> Tensor:
    x = x.float()
    return x.new_zeros(size, *x.shape[1:]).index_add(0, owner, x)


def segment_count(owner: Tensor, size: int) -> Tensor:
    """As `bincount`, which would make the host wait for the device to find the largest owner."""
    return segment_sum(torch.ones_like(owner, dtype=torch.float32), owner, size)


def segment_max(x: Tensor, owner: Tensor, size: int) -> Tensor:
    x = x.float()
    return x.new_zeros(size).scatter_reduce(0, owner, x, "amax", include_self=False)


def segment_log_softmax(logits: Tensor, owner: Tensor, size: int) -> Tensor:
    shifted = logits - segment_max(logits.detach(), owner, size).index_select(0, owner)
    return shifted - segment_sum(shifted.exp(), owner, size).index_select(0, owner).log()


def weighted_sums(table: Tensor, rows: Tensor, weights: Tensor | None, owner: Tensor, size: int) -> Tensor:
    """Σ weight × table[row] for each segment, with no row per term in memory. `owner` must be sorted."""
    if not len(rows):
        return table.float().new_zeros(size, table.shape[1])
    starts = torch.searchsorted(owner, torch.arange(size, device=owner.device))
    return torch.nn.functional.embedding_bag(rows, table.float(), starts, mode="sum", per_sample_weights=weights)
