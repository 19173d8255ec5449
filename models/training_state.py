"""How far a training has come, and the checkpoint from which it can go on."""

import json
import logging
from dataclasses import astuple, dataclass, field
from pathlib import Path

import torch
from torch import Tensor, nn

log = logging.getLogger("numkb")
MOST_PENDING = 100


@dataclass(frozen=True)
class Epoch:
    epoch: int
    loss: float
    dev: float


def best_epoch(history: list[Epoch]) -> Epoch:
    return max(reversed(history), key=lambda epoch: epoch.dev)


@dataclass
class State:
    model: nn.Module
    optimiser: torch.optim.Optimizer
    scaler: torch.GradScaler
    updates: int = 0
    loss: float = 0.0
    """Summed over this epoch's updates, but for the `pending` ones."""
    pending: list[Tensor] = field(default_factory=list)
    """The latest losses, still on the device: to read one, the host has to wait for it."""
    history: list[Epoch] = field(default_factory=list)
    best: dict[str, Tensor] = field(default_factory=dict)

    @property
    def stale(self) -> int:
        """Epochs since the dev score last rose."""
        return len(self.history) - max(self.history, key=lambda epoch: epoch.dev).epoch if self.history else 0

    def end_update(self, loss: Tensor) -> None:
        self.updates += 1
        self.pending.append(loss.detach())
        if len(self.pending) == MOST_PENDING:
            self.summed_loss()

    def summed_loss(self) -> float:
        for each in torch.stack(self.pending).tolist() if self.pending else ():
            self.loss += each
        self.pending.clear()
        return self.loss

    def end_epoch(self, epoch: Epoch) -> None:
        self.history.append(epoch)
        self.loss = 0.0
        if best_epoch(self.history) is epoch:
            self.best = {name: tensor.to("cpu", copy=True) for name, tensor in self.model.state_dict().items()}

    def save(self, path: Path) -> None:
        from safetensors.torch import save_file  # Training with no checkpoint needs only torch and numpy.

        parts = {"model": self.model.state_dict(), "best": self.best, **self.optimiser.state_dict()["state"]}
        tensors = {f"{part}/{name}": each.cpu().clone() for part, held in parts.items() for name, each in held.items()}
        facts = [self.updates, self.summed_loss(), [astuple(each) for each in self.history], self.scaler.state_dict()]
        save_file(tensors, draft := path.with_suffix(".part"), {"facts": json.dumps(facts)})
        draft.replace(path)

    def load(self, path: Path) -> bool:
        from safetensors import SafetensorError, safe_open

        parts: dict[str, dict[str, Tensor]] = {"best": {}}
        try:
            with safe_open(path, "pt") as file:
                for key in file.keys():  # noqa: SIM118 (it is no mapping)
                    part, _, name = key.partition("/")
                    parts.setdefault(part, {})[name] = file.get_tensor(key).clone()
                self.updates, self.loss, history, scaler = json.loads(file.metadata()["facts"])
        except FileNotFoundError:
            return False
        except SafetensorError:
            log.warning("%s is damaged, so training starts afresh", path)
            return False
        self.history, self.best = [Epoch(*each) for each in history], parts.pop("best")
        self.model.load_state_dict(parts.pop("model"))
        moments = {int(index): held for index, held in parts.items()}
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": moments})
        if scaler:
            self.scaler.load_state_dict(scaler)
        return True
