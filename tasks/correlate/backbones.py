"""Loads language models from the Hub and from the store, and stores them."""

from pathlib import Path

from numkb.download.encoder import EncoderSource, download, loading
from numkb.engine.context import Context
from numkb.errors import NumkbError
from numkb.models.correlation.backbone import Backbone
from numkb.storage.files import read_json
from numkb.storage.manifest import Version
from numkb.tasks.correlate.dag import PRETRAINED
from numkb.tasks.correlate.sources import about_base

FOLDER = "encoder"
"""In a version: the language model and its tokenizer, as transformers saves them."""
WEIGHT_DECAY = 0.01


def base(source: EncoderSource, which: str) -> Backbone:
    """The model that a setting of `bases` names."""
    try:
        download(source)
        with loading(source.name):
            backbone = Backbone(source.name, source.revision)
            backbone.eval()(backbone.pad([backbone.tokens("a trial").ids, backbone.tokens("").ids]))
    except NumkbError as error:
        raise about_base(error, which) from error
    return backbone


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
    source = context.outside[f"{model}_base"]
    return base(source, model), Path(source.name).name
