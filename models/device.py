"""Chooses the device and the precision, and keeps randomness apart between models that train side by side."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import torch
from torch import Tensor, nn

from numkb.errors import NumkbError
from numkb.models.nvidia import cuda_problem as cuda_problem
from numkb.models.nvidia import cuda_works

log = logging.getLogger("numkb")
MOST_THREADS = 8
_all_threads = torch.get_num_threads()
_global_generator = threading.RLock()


def pick_device(name: str = "auto", processes: int = 1) -> torch.device:
    """With `auto`, an NVIDIA card that torch cannot use is passed over with a warning, once in a process."""
    if name == "cpu":
        return torch.device(name)
    available = {"cuda": cuda_works(processes), "mps": torch.backends.mps.is_available(), "cpu": True}
    if name == "auto":
        name = next(each for each, present in available.items() if present)
        if name != "cuda":
            _warn_of_idle_card(processes)
    if not available[name]:
        if name == "cuda" and (problem := cuda_problem(processes)):
            raise NumkbError(f"runtime.device is cuda, but torch cannot use the card. {problem}")
        raise NumkbError(f"runtime.device is {name}, but torch finds no such device here. Set it to auto or cpu.")
    if name != "cpu" and processes > (count := torch.cuda.device_count() if name == "cuda" else 1):
        raise NumkbError(f"runtime.processes is {processes}, but each needs a GPU, and this machine has {count}.")
    return torch.device(name, torch.cuda.current_device()) if name == "cuda" else torch.device(name)


@cache
def _warn_of_idle_card(processes: int) -> None:
    if problem := cuda_problem(processes):
        log.warning("The GPU is not used. %s To stay on the CPU without this warning, set runtime.device=cpu.", problem)


def describe(device: torch.device) -> str:
    """Such as `cuda:0 (NVIDIA L4, 22 GiB)`, or `cpu`."""
    if device.type != "cuda":
        return str(device)
    card = torch.cuda.get_device_properties(device)
    return f"{device} ({card.name}, {card.total_memory / 2**30:.0f} GiB)"


def device_of(model: nn.Module) -> torch.device:
    return next(model.parameters()).device


def precision_for(device: torch.device, mixed: bool | None) -> torch.dtype | None:
    """The type that autocast uses, if any. Older GPUs have only float16, which needs its gradients scaled."""
    if not (device.type == "cuda" if mixed is None else mixed):
        return None
    old = device.type == "cuda" and not torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.float16 if old else torch.bfloat16


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Build modules inside this: they draw their first weights from a generator that all threads share."""
    with _global_generator, torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        yield


def share_threads(processes: int) -> None:
    """Leave cores to the other processes that train on this machine."""
    global _all_threads
    torch.set_num_threads(_all_threads := max(1, _all_threads // processes))


@contextmanager
def without_denormals() -> Iterator[None]:
    """The gradients of unlikely nodes underflow, and a CPU is many times slower on such numbers than on zeros."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@contextmanager
def using_threads(count: int | None) -> Iterator[None]:
    """By default half: two models may train at once, and OpenMP slows severalfold when threads outnumber cores."""
    torch.get_num_threads()  # A thread's first call resets its count, so it must come before ours.
    torch.set_num_threads(count or max(1, min(_all_threads // 2, MOST_THREADS)))
    try:
        yield
    finally:
        torch.set_num_threads(_all_threads)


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
