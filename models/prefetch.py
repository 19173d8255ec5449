"""Brings batches to the device. For a GPU, the next is made and pinned while the last is in use."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar, cast

import torch
from torch import Tensor

from numkb.models.lookup import Lookup

Item = TypeVar("Item")


def on_device(batches: Iterator[Any], device: torch.device) -> Iterator[Any]:
    if device.type == "cpu":
        return batches
    if device.type == "cuda":
        batches = (_pinned(batch, device) for batch in batches)
    return (moved(batch, device) for batch in prefetched(batches))


def moved(batch: Item, device: torch.device | str) -> Item:
    """The host waits for no pinned tensor."""
    return mapped(lambda tensor: tensor.to(device, non_blocking=tensor.is_pinned()), batch)


def prefetched(items: Iterator[Item]) -> Iterator[Item]:
    """The same items, each drawn in another thread while the one before it is in use."""
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = thread.submit(next, items, None)
            yield item


def _pinned(batch: Item, device: torch.device) -> Item:
    with torch.cuda.device(device):  # A new thread would otherwise open the first GPU.
        return mapped(lambda tensor: tensor.pin_memory(), batch)


def mapped(change: Callable[[Tensor], Tensor], batch: Item) -> Item:
    """Changes each tensor that travels with a batch, however it is nested in tuples."""
    changed: Any = batch
    if isinstance(batch, tuple):
        held = tuple.__iter__(batch)  # A `Batch` would look its vectors up.
        changed = getattr(batch, "_make", tuple)(mapped(change, each) for each in held)
    elif isinstance(batch, Lookup):
        changed = batch.carrying(change(batch.payload))
    elif isinstance(batch, Tensor):
        changed = change(batch)
    return cast(Item, changed)
