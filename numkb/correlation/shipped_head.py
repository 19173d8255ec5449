"""Where the head that comes with numkb lies, and which encoder it needs. A plan reads this, so it has no torch."""

from pathlib import Path

from numkb.download.encoder import EncoderSource
from numkb.storage.files import read_json

SHIPPED = Path(__file__).with_name("shipped")
FILES = ("config.json", "history.parquet", "model.safetensors")
"""Those of a version of `train-correlation`."""


def shipped_encoder() -> EncoderSource:
    return EncoderSource(**read_json(SHIPPED / "config.json")["encoder"])


def shipped_layers() -> list[float]:
    return list(read_json(SHIPPED / "config.json")["layers"])
