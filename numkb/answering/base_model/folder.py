"""The files of a base model, apart from the code that reads them, so that a plan needs no torch."""

from pathlib import Path

from numkb.storage.files import read_json
from numkb.storage.manifest import Version

SHIPPED = Path(__file__).with_name("shipped")
CONFIG, WEIGHTS, PIECES, TOKENIZER, CARD = FILES = (
    "config.json",
    "model.safetensors",
    "pieces.safetensors",
    "tokenizer.json",
    "CARD.md",
)


def is_base_model(version: Version) -> bool:
    """For a version of `pretrain-planner` or `train-planner`."""
    return bool(read_json(version / CONFIG)["model"] == "base")
