"""Loads the parts of the correlation model: its encoder, its head and its slope."""

from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor

from numkb.download.encoder import EncoderSource, about_base, download, loading
from numkb.engine import checkpoints
from numkb.errors import NumkbError
from numkb.models.correlation.backbone import Backbone
from numkb.models.correlation.frozen import MiddleLayers, pooled
from numkb.models.correlation.head import PairHead
from numkb.models.device import pick_device, seeded
from numkb.storage.files import read_json
from numkb.storage.manifest import Version

SLOPE_FILE = "slope.safetensors"
"""Written only if the regression beats the constant guess on dev."""


def means_of(sentences: Sequence[Tensor]) -> Tensor:
    """(sentences, 3 × width) What the slope is predicted from."""
    return torch.stack([pooled(each).flatten() for each in sentences])


def predicted(line: dict[str, Tensor], means: Tensor) -> Tensor:
    return means @ line["weights"] + line["bias"]


def load_base(source: EncoderSource, which: str) -> Backbone:
    """The model that a setting of `bases` names."""
    try:
        download(source)
        with loading(source.name):
            backbone = Backbone(source.name, source.revision)
            backbone.eval()(backbone.pad([backbone.tokens("a trial").ids, backbone.tokens("").ids]))
    except NumkbError as error:
        raise about_base(error, which) from error
    return backbone


def middle_layers(source: EncoderSource, layers: Sequence[float], device: str) -> MiddleLayers:
    backbone = load_base(source, "default")
    if backbone.config.is_encoder_decoder:
        raise NumkbError(f"bases.default is {source.name}, which has a decoder. Name an encoder, such as a RoBERTa.")
    return MiddleLayers(backbone, *layers).to(pick_device(device)).eval()


def load_head(folder: Version | Path) -> PairHead:
    config = read_json(folder / "config.json")
    with seeded(0):
        head = PairHead(config["width"], config.get("attending", 0), config.get("temperature", 1.0))
    head.load_state_dict(load_file(folder / checkpoints.WEIGHTS))
    return head.eval()
