"""Where the head that comes with numkb lies, and which encoder it needs. A plan reads this, so it has no torch."""

from pathlib import Path
from typing import Any

from numkb.storage.files import read_json

SHIPPED = Path(__file__).with_name("shipped")
FILES = ("config.json", "history.parquet", "model.safetensors")
"""Those of a version of `train-correlation`."""


def shipped_config() -> dict[str, Any]:
    """With the `encoder`, which a version has in its manifest."""
    return {**read_json(SHIPPED / "config.json"), "encoder": read_json(SHIPPED / "encoder.json")}
