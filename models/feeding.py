"""Brings batches to the device. For a GPU, the next is made and pinned while the last is in use."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import torch
from torch import Tensor

Item = TypeVar("Item")


def feed(batches: Iterator[Any], device: torch.device) -> Iterator[Any]:
    if device.type == "cpu":
        return batches
    pinned = device.type == "cuda"
    if pinned:
        batches = (_mapped(lambda tensor: _pinned(tensor, device), batch) for batch in batches)
    return (_mapped(lambda tensor: tensor.to(device, non_blocking=pinned), batch) for batch in prefetched(batches))


def prefetched(items: Iterator[Item]) -> Iterator[Item]:
    """The same items, each drawn in another thread while the one before it is in use."""
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = thread.submit(next, items, None)
            yield item


def _pinned(tensor: Tensor, device: torch.device) -> Tensor:
    with torch.cuda.device(device):  # A new thread would otherwise open the first GPU.
        return tensor.pin_memory()


def _mapped(change: Callable[[Tensor], Tensor], value: Any) -> Any:
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)(_mapped(change, each) for each in value)
    return change(value) if isinstance(value, Tensor) else value
