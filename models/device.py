"""Chooses the device, and keeps randomness apart between models that train side by side."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor, nn

from numkb.errors import NumkbError

MOST_THREADS = 8
_ALL_THREADS = torch.get_num_threads()
_global_generator = threading.RLock()


def pick_device(name: str = "auto") -> torch.device:
    available = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if name == "auto":
        name = next(each for each, present in available.items() if present)
    if not available[name]:
        raise NumkbError(f"runtime.device is {name}, but torch finds no such device here. Set it to auto or cpu.")
    return torch.device(name)


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Build modules inside this: they draw their first weights from a generator that all threads share."""
    with _global_generator, torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        yield


@contextmanager
def half_the_threads() -> Iterator[None]:
    """Two models may train at once, and OpenMP slows severalfold when its threads outnumber the cores."""
    torch.get_num_threads()  # A thread's first call resets its count, so it must come before ours.
    torch.set_num_threads(max(1, min(_ALL_THREADS // 2, MOST_THREADS)))
    try:
        yield
    finally:
        torch.set_num_threads(_ALL_THREADS)


class Dropout(nn.Module):
    """Dropout that draws from the generator given by the trainer, not from the shared one."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate
        self.generator: torch.Generator | None = None

    def forward(self, x: Tensor) -> Tensor:
        if not self.training or not self.rate:
            return x
        return x * (torch.rand(x.shape, generator=self.generator, device=x.device) >= self.rate) / (1 - self.rate)
