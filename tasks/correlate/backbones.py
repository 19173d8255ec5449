"""Loads language models from the Hub and from the store, and stores them."""

from pathlib import Path

from numkb.correlation.model import load_base
from numkb.correlation.step_names import PRETRAINED
from numkb.engine.context import Context
from numkb.errors import NumkbError
from numkb.models.correlation.backbone import Backbone
from numkb.storage.files import read_json
from numkb.storage.manifest import Version

FOLDER = "encoder"
"""In a version: the language model and its tokenizer, as transformers saves them."""
WEIGHT_DECAY = 0.01


def stored(version: Version) -> Backbone:
    try:
        return Backbone(str(version / FOLDER))
    except Exception as error:
        remedy = f"numkb correlate run --only {version.manifest.step}"
        raise NumkbError(f"The model in {version} cannot be loaded. Make it again with `{remedy}`.") from error


def compared(context: Context, model: str) -> tuple[Backbone, str]:
    """One of the paper's four models, and what the tables call it."""
    if model in PRETRAINED:
        version = context.inputs[PRETRAINED[model]]
        return stored(version), read_json(version / "config.json")["title"]
    source = context.external[f"{model}_base"]
    return load_base(source, model), Path(source.name).name
