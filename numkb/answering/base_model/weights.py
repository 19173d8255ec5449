"""The folder of a base model: its weights in 8 bits, its tokenizer and its configuration.

A tuned model's folder has only what tuning added to the weights of the model that it started from.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer

from numkb.answering.base_model.folder import CONFIG, PIECES, TOKENIZER, WEIGHTS
from numkb.answering.base_model.tensors import SIZES
from numkb.models.bert import Bert, BertShape
from numkb.models.device import seeded
from numkb.models.query_model import QueryModel
from numkb.storage.files import read_json, write_json

_PIECES = "encoder.pieces"
"""It is never trained, so it has a file of its own."""
_LATER = ("needed.", "cues.")
"""A stored model may lack these, and its ranking then has no weight for them."""
_CHANGES = "changes.safetensors"
_SCALE = ".scale"
_SMALL = 1 << 14
"""Tensors of fewer numbers keep 32 bits."""


@dataclass(frozen=True)
class Config:
    encoder: str
    """The model on the Hub that training started from."""
    shape: Sequence[int]
    ranking: tuple[float, ...] = ()
    calibration: tuple[float, ...] = ()
    """These two weigh the features in `ranking.py` and `decision.py`."""
    threshold: float = 0.0
    """The least confidence at which an answer is given."""
    start: str = ""
    """For a version that has no weights of its own, the digest of the one that has."""
    model: str = "base"
    known: Sequence[str] = ()
    """The words of the questions that it was tuned on and has a query for. The KB lacks none of them."""
    cutoffs: Mapping[str, float] = field(default_factory=dict)
    """By the IRI of a class, the size above which tuning found its members to be "major"."""


def save(model: QueryModel, tokenizer: Tokenizer, folder: Path) -> None:
    weights = model.state_dict()
    _save_in_8_bits({_PIECES: weights.pop(_PIECES)}, folder / PIECES)
    _save_in_8_bits(weights, folder / WEIGHTS)
    tokenizer.save(str(folder / TOKENIZER), pretty=False)


def save_tuned(model: QueryModel, start: Path, folder: Path) -> None:
    """The changes are far smaller than the weights, whose rounding would undo them."""
    before = load(start)[1].state_dict()
    changes = {name: weight.cpu() - before[name] for name, weight in model.named_parameters() if weight.requires_grad}
    _save_in_8_bits(changes, folder / _CHANGES)


def _save_in_8_bits(weights: Mapping[str, torch.Tensor], path: Path) -> None:
    """Each row of a large matrix has a scale of its own."""
    tensors = {name: weight.detach().cpu() for name, weight in weights.items()}
    for name in [name for name, weight in tensors.items() if weight.numel() >= _SMALL]:
        scale = tensors[name].abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
        tensors |= {name: (tensors[name] / scale).round().to(torch.int8), name + _SCALE: scale}
    save_file(tensors, path)


def save_config(config: Config, folder: Path) -> None:
    write_json(folder / CONFIG, asdict(config))


def load(*folders: Path) -> tuple[Config, QueryModel, Tokenizer]:
    """A base model, and perhaps a tuning of it."""
    config = Config(**read_json(folders[-1] / CONFIG))
    files = (load_file(path) for folder in folders for name in (PIECES, WEIGHTS) for path in folder.glob(name))
    tensors = {name: tensor for each in files for name, tensor in each.items()}
    changes = {name: tensor for path in folders[-1].glob(_CHANGES) for name, tensor in load_file(path).items()}
    with seeded(0):
        model = QueryModel(Bert(BertShape(*config.shape)), SIZES)
    for name, weight in model.state_dict().items():
        if name in tensors or not name.startswith(_LATER):
            torch.mul(tensors[name], tensors.get(name + _SCALE, 1), out=weight)
        if name in changes:
            weight += changes[name] * changes.get(name + _SCALE, 1)
    return config, model.eval(), Tokenizer.from_file(str(folders[0] / TOKENIZER))
