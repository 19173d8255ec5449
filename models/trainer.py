"""The one training loop. In a torch process group, the processes share each batch."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

import numpy as np
import torch
import torch.distributed as dist
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from numkb.errors import NumkbError
from numkb.models.device import Dropout, describe, device_of, precision_for, using_threads, without_denormals
from numkb.models.prefetch import on_device
from numkb.models.training_state import Epoch, State

Inputs = TypeVar("Inputs")
WARM_UP = 0.05
MAX_GRADIENT_NORM = 1.0
SORTED_BATCHES = 12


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
class Objective(Generic[Inputs]):
    examples: int
    collate: Callable[[NDArray[np.int64], np.random.Generator], Inputs]
    """From the numbers of some examples to tensors on the CPU, which may be nested in tuples."""
    loss: Callable[[Inputs], Tensor]
    """The mean over those examples, once the tensors are on the model's device."""
    dev_score: Callable[[], float]
    """Higher is better."""
    lengths: NDArray[np.int64] | None = None
    """Given each example's length, a batch holds examples of like length, so that little of it is padding."""
    weight_decay: float = 0.0
    """Decoupled, as in AdamW."""
    apart: tuple[nn.Module, float] | None = None
    """A part of the model that learns at its own pace, and the factor on its learning rate."""


@dataclass(frozen=True)
class Session:
    """How one training is run."""

    seed: int
    progress: Callable[[str, bool, float], None]
    """Takes a message, whether it must be shown, and the share of the updates that are done."""
    checkpoint: Path | None = None
    checkpoint_seconds: float = 60.0
    mixed_precision: bool | None = None
    """None means on CUDA only."""
    threads: int | None = None
    """None means half of torch's."""


class _Loss(nn.Module):
    """DistributedDataParallel sees only what goes through `forward`."""

    def __init__(self, model: nn.Module, loss: Callable[[Any], Tensor]) -> None:
        super().__init__()
        self.model, self.loss = model, loss

    def forward(self, inputs: Any) -> Tensor:
        return self.loss(inputs)


def fit(model: nn.Module, objective: Objective[Any], schedule: Schedule, session: Session) -> list[Epoch]:
    """Train on the model's device, and leave it with the weights of the last epoch that scored best on dev.

    All randomness is drawn from the seed and the update's number, so a resumed run ends with the same weights.
    """
    try:
        with using_threads(session.threads), without_denormals():
            return _fit(model, objective, schedule, session)
    except torch.OutOfMemoryError as error:
        raise NumkbError(
            f"{describe(device_of(model))} ran out of memory. Stop other programs that use it, or lower the step's "
            "batch_size."
        ) from error


def _fit(model: nn.Module, objective: Objective[Any], schedule: Schedule, session: Session) -> list[Epoch]:
    device, rank = device_of(model), dist.get_rank() if dist.is_initialized() else 0
    noise, precision = torch.Generator(device), precision_for(device, session.mixed_precision)
    for module in model.modules():
        if isinstance(module, Dropout):
            module.generator = noise
    parameters = [each for each in model.parameters() if each.requires_grad]
    groups = _groups(parameters, objective.apart)
    optimiser = torch.optim.AdamW(groups, schedule.learning_rate, weight_decay=objective.weight_decay, fused=True)
    state = State(model, optimiser, torch.GradScaler(device.type, enabled=precision == torch.float16))
    per_epoch = math.ceil(objective.examples / schedule.batch_size)

    def report(message: str, always: bool = True) -> None:
        session.progress(message, always, state.updates / max(schedule.epochs * per_epoch, 1))

    if session.checkpoint and state.load(session.checkpoint):
        report(f"resuming from a checkpoint after {state.updates:,} updates")
    report(f"training on {describe(device)}, in {str(precision or torch.float32).removeprefix('torch.')}")
    loss_of: nn.Module = _Loss(model, objective.loss)
    if dist.is_initialized():
        loss_of = DistributedDataParallel(loss_of, find_unused_parameters=True)

    saved = time.monotonic()
    while (epoch := len(state.history) + 1) <= schedule.epochs and state.stale < schedule.patience:
        model.train()
        batches = _batches(objective, schedule, session.seed, epoch, start=state.updates - (epoch - 1) * per_epoch)
        for inputs, weight in on_device(batches, device):
            report(f"epoch {epoch}/{schedule.epochs}, {state.updates % per_epoch / per_epoch:.0%}", always=False)
            if time.monotonic() - saved >= session.checkpoint_seconds and session.checkpoint and not rank:
                state.save(session.checkpoint)
                saved = time.monotonic()
            noise.manual_seed(int(np.random.SeedSequence([session.seed, state.updates, rank]).generate_state(1)[0]))
            with torch.autocast(device.type, precision, enabled=precision is not None):
                loss = weight * loss_of(inputs)
            _update(state, parameters, loss, schedule.learning_rate * _rate(state.updates, schedule.epochs * per_epoch))
        if not math.isfinite(mean_loss := _agreed(state.summed_loss() / per_epoch, device)):
            raise NumkbError(f"Training diverged in epoch {epoch}. Lower the step's learning_rate.")
        model.eval()
        with torch.no_grad():
            state.end_epoch(Epoch(epoch, mean_loss, dev := _agreed(objective.dev_score(), device)))
        report(f"epoch {epoch}/{schedule.epochs}, loss {mean_loss:.3f}, dev {dev:.1%}")
    model.load_state_dict(state.best)
    return state.history


def _groups(parameters: list[nn.Parameter], apart: tuple[nn.Module, float] | None) -> list[dict[str, Any]]:
    if apart is None:
        return [{"params": parameters, "share": 1.0}]
    part = set(apart[0].parameters())
    return [
        {"params": [each for each in parameters if each not in part], "share": 1.0},
        {"params": [each for each in parameters if each in part], "share": apart[1]},
    ]


def _batches(objective: Objective[Any], schedule: Schedule, seed: int, epoch: int, start: int) -> Iterator[Any]:
    """This process's part of each batch, and the weight that makes the processes' mean that of the whole batch."""
    rank, processes = (dist.get_rank(), dist.get_world_size()) if dist.is_initialized() else (0, 1)
    order = _order(objective, schedule.batch_size, np.random.default_rng([seed, epoch]))
    for first in range(start * schedule.batch_size, len(order), schedule.batch_size):
        whole = order[first : first + schedule.batch_size]
        own = whole[rank::processes]  # Even with no example, a process must take part in the update.
        inputs = objective.collate(own if len(own) else whole[:1], np.random.default_rng([seed, epoch, first, rank]))
        yield inputs, len(own) * processes / len(whole)


def _order(objective: Objective[Any], size: int, rng: np.random.Generator) -> NDArray[np.int64]:
    order = rng.permutation(objective.examples)
    if objective.lengths is not None:
        whole = order[: len(order) // size * size]
        by_length = np.lexsort((objective.lengths[whole], np.arange(len(whole)) // (SORTED_BATCHES * size)))
        whole[:] = rng.permutation(whole[by_length].reshape(-1, size)).ravel()
    return order


def _rate(done: int, updates: int) -> float:
    return min((done + 1) / (WARM_UP * updates), 1 - done / updates)


def _update(state: State, parameters: list[nn.Parameter], loss: Tensor, rate: float) -> None:
    for group in state.optimiser.param_groups:
        group["lr"] = rate * group["share"]
    state.optimiser.zero_grad()
    state.scaler.scale(loss).backward()
    state.scaler.unscale_(state.optimiser)
    nn.utils.clip_grad_norm_(parameters, MAX_GRADIENT_NORM)
    state.scaler.step(state.optimiser)
    state.scaler.update()
    state.end_update(loss)


def _agreed(number: float, device: torch.device) -> float:
    """The mean over the processes, so that all take the same decisions."""
    if not dist.is_initialized():
        return number
    dist.all_reduce(total := torch.tensor(number, dtype=torch.float64, device=device))
    return total.item() / dist.get_world_size()
