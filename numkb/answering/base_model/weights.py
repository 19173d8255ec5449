"""The folder of a base model: its trained weights in 8 bits, and its configuration."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file

from numkb.answering.base_model.tensors import SIZES
from numkb.download import hub
from numkb.download.encoder import PATIENCE, EncoderSource, download, loading
from numkb.models.device import seeded
from numkb.models.encoder import load_pretrained
from numkb.models.query_model import QueryModel
from numkb.storage.files import read_json, write_json

SHIPPED = Path(__file__).with_name("shipped")
WEIGHTS, CONFIG = "model.safetensors", "config.json"
_SCALE = ".scale"
_SMALL = 1 << 14
"""Tensors of fewer numbers keep 32 bits."""


@dataclass(frozen=True)
class Config:
    encoder: str
    """On the Hub. It gives the tokenizer and the frozen table of word pieces."""
    ranking: tuple[float, ...] = ()
    calibration: tuple[float, ...] = ()
    """These two weigh the features in `decision.py`."""
    threshold: float = 0.0
    """The least confidence at which an answer is given."""


def untrained(encoder: str) -> tuple[QueryModel, Any]:
    """With its tokenizer."""
    with loading(encoder):
        source = EncoderSource(encoder, hub.commit_of(encoder, None, PATIENCE), "mean")
        download(source)
        pretrained, tokenizer = load_pretrained(encoder, source.commit)
    with seeded(0):
        return QueryModel(pretrained, SIZES), tokenizer


def save_weights(model: QueryModel, folder: Path) -> None:
    """Each row of a large matrix has a scale of its own."""
    tensors = {name: weight.cpu() for name, weight in model.trained().items()}
    for name in [name for name, weight in tensors.items() if weight.numel() >= _SMALL]:
        scale = tensors[name].abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
        tensors |= {name: (tensors[name] / scale).round().to(torch.int8), name + _SCALE: scale}
    save_file(tensors, folder / WEIGHTS)


def save_config(config: Config, folder: Path) -> None:
    write_json(folder / CONFIG, asdict(config))


def load(folder: Path) -> tuple[Config, QueryModel, Any]:
    config, tensors = Config(**read_json(folder / CONFIG)), load_file(folder / WEIGHTS)
    model, tokenizer = untrained(config.encoder)
    for name, weight in model.trained().items():
        weight.copy_(tensors[name] * tensors.get(name + _SCALE, 1))
    return config, model.eval(), tokenizer
