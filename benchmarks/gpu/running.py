"""One short training through the real trainer, with its losses, its speed and what it sends."""

import time
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch
from torch import Tensor

from benchmarks.gpu.cases import CASES
from benchmarks.gpu.data import Data
from numkb.models.device import Dropout, seeded
from numkb.models.prefetch import mapped
from numkb.models.trainer import Objective, Session, fit
from numkb.storage.arrays import Array

UNTIMED = 2
"""The first updates load kernels, copy tables and make the optimiser's state."""
LEARNING_RATE = 5e-4


@dataclass(frozen=True)
class Run:
    losses: Array
    gradients: dict[str, Tensor]
    """Those of the first update."""
    speed: float
    """Examples a second."""
    sent: int
    """The bytes of the largest batch."""
    collating: float
    """Its share of the training thread's time, which on the CPU is all that a step does outside the model."""
    memory: int | None
    """The most bytes that torch held on a CUDA device, tables included."""


def bytes_of(batch: Any) -> int:
    sizes: list[int] = []
    mapped(lambda tensor: sizes.append(tensor.nbytes) or tensor, batch)
    return sum(sizes)


def train(
    name: str, data: Data, device: torch.device, updates: int, threads: int, *, mixed: bool, dropout: bool
) -> Run:
    """Every training of a model starts from the same weights. Each device draws its own dropout."""
    with seeded(0):
        case = CASES[name](data)
    if device.type == "cuda":
        torch.cuda.reset_peak_memory_stats(device)
    for module in case.model.to(device).modules():
        if isinstance(module, Dropout) and not dropout:
            module.rate = 0.0
    losses, sent, collating, marks, gradients = [], [], [], [], {}

    def collate(numbers: Array, rng: np.random.Generator) -> Any:
        start = time.thread_time()
        batch = case.collate(numbers, rng)
        collating.append(time.thread_time() - start)
        sent.append(bytes_of(batch))
        return batch

    def loss(batch: Any) -> Tensor:
        if len(losses) == 1:
            taught = ((key, each.grad) for key, each in case.model.named_parameters() if each.grad is not None)
            gradients.update((key, each.to("cpu", copy=True)) for key, each in taught)
        if len(losses) in (UNTIMED, updates - 1):  # Whole steps lie between these two.
            torch.get_device_module(device).synchronize()
            marks.append((time.perf_counter(), time.thread_time()))
        losses.append((found := case.loss(batch)).detach())
        return found

    objective = Objective(updates * case.batch_size, collate, loss, lambda: 0.0)
    schedule = SimpleNamespace(epochs=1, patience=1, batch_size=case.batch_size, learning_rate=LEARNING_RATE)
    session = Session(0, lambda *_: None, mixed_precision=mixed and case.mixed_precision, threads=threads)
    fit(case.model, objective, schedule, session)
    seconds, own = np.subtract(marks[1], marks[0])
    return Run(
        np.array(torch.stack(losses).tolist()),
        gradients,
        (updates - 1 - UNTIMED) * case.batch_size / seconds,
        max(sent),
        sum(collating[UNTIMED + 1 :]) / max(own, 1e-9),
        torch.cuda.max_memory_allocated(device) if device.type == "cuda" else None,
    )
