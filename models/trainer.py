"""The one training loop."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import torch
from torch import Tensor, nn

from numkb.errors import NumkbError
from numkb.models.device import Dropout, half_the_threads

Example = TypeVar("Example")
WARM_UP = 0.05
MAX_GRADIENT_NORM = 1.0


class Schedule(Protocol):
    @property
    def epochs(self) -> int: ...
    @property
    def patience(self) -> int: ...
    @property
    def batch_size(self) -> int: ...
    @property
    def learning_rate(self) -> float: ...


@dataclass(frozen=True)
class Objective(Generic[Example]):
    examples: Sequence[Example]
    loss: Callable[[list[Example]], Tensor]
    dev_score: Callable[[], float]
    """Higher is better."""


@dataclass(frozen=True)
class Epoch:
    epoch: int
    loss: float
    dev: float


@half_the_threads()
def fit(
    model: nn.Module,
    objective: Objective[Example],
    schedule: Schedule,
    seed: int,
    progress: Callable[[str, bool], None],
) -> list[Epoch]:
    """Train on the model's device, and leave it with the weights of the last epoch that scored best on dev."""
    order = torch.Generator().manual_seed(seed)
    noise = torch.Generator(next(model.parameters()).device).manual_seed(seed)
    for module in model.modules():
        if isinstance(module, Dropout):
            module.generator = noise
    parameters = [each for each in model.parameters() if each.requires_grad]
    optimiser = torch.optim.Adam(parameters, schedule.learning_rate, fused=True)
    updates = schedule.epochs * math.ceil(len(objective.examples) / schedule.batch_size)
    rate = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda done: min((done + 1) / (WARM_UP * updates), 1 - done / updates)
    )
    history: list[Epoch] = []
    best: dict[str, Tensor] = {}
    for epoch in range(1, schedule.epochs + 1):
        model.train()
        batches = torch.randperm(len(objective.examples), generator=order).split(schedule.batch_size)
        total = 0.0
        for number, indices in enumerate(batches):
            progress(f"epoch {epoch}/{schedule.epochs}, {number / len(batches):.0%}", False)
            loss = objective.loss([objective.examples[index] for index in indices.tolist()])
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(parameters, MAX_GRADIENT_NORM, foreach=True)
            optimiser.step()
            rate.step()
            total += loss.item()
        if not math.isfinite(total):
            raise NumkbError(f"Training diverged in epoch {epoch}. Lower the step's learning_rate.")
        model.eval()
        with torch.no_grad():
            history.append(Epoch(epoch, total / len(batches), objective.dev_score()))
        progress(f"epoch {epoch}/{schedule.epochs}, loss {history[-1].loss:.3f}, dev {history[-1].dev:.1%}", True)
        if best_epoch(history).epoch == epoch:
            best = {name: tensor.clone() for name, tensor in model.state_dict().items()}
        elif epoch - best_epoch(history).epoch >= schedule.patience:
            break
    model.load_state_dict(best)
    return history


def best_epoch(history: list[Epoch]) -> Epoch:
    return max(reversed(history), key=lambda epoch: epoch.dev)
