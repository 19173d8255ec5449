"""How far a training has come, and the checkpoint from which it can go on."""

import json
import logging
from dataclasses import astuple, dataclass, field
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

log = logging.getLogger("numkb")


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
    """Summed over this epoch's updates."""
    history: list[Epoch] = field(default_factory=list)
    best: dict[str, Tensor] = field(default_factory=dict)

    @property
    def stale(self) -> int:
        """Epochs since the dev score last rose."""
        return len(self.history) - max(self.history, key=lambda epoch: epoch.dev).epoch if self.history else 0

    def end_epoch(self, epoch: Epoch) -> None:
        self.history.append(epoch)
        self.loss = 0.0
        if best_epoch(self.history) is epoch:
            self.best = {name: tensor.clone() for name, tensor in self.model.state_dict().items()}

    def save(self, path: Path) -> None:
        parts = {"model": self.model.state_dict(), "best": self.best, **self.optimiser.state_dict()["state"]}
        tensors = {f"{part}/{name}": each.cpu().clone() for part, held in parts.items() for name, each in held.items()}
        facts = [self.updates, self.loss, [astuple(each) for each in self.history], self.scaler.state_dict()]
        save_file(tensors, draft := path.with_suffix(".part"), {"facts": json.dumps(facts)})
        draft.replace(path)

    def load(self, path: Path) -> bool:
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
