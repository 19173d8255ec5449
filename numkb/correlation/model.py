"""Loads the parts of the correlation model: its encoder, its head and its slope."""

from collections.abc import Sequence

from safetensors.torch import load_file
from torch import Tensor

from numkb.download.encoder import EncoderSource, about_base, download, loading
from numkb.engine import checkpoints
from numkb.errors import NumkbError
from numkb.models.correlation.backbone import Backbone
from numkb.models.correlation.frozen import MiddleLayers, PairHead
from numkb.models.device import pick_device
from numkb.storage.manifest import Version

SLOPE_FILE = "slope.safetensors"
"""Written only if the regression beats the constant guess on dev."""


def predicted(line: dict[str, Tensor], features: Tensor) -> Tensor:
    return features.flatten(1) @ line["weights"] + line["bias"]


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


def load_head(version: Version) -> PairHead:
    head = PairHead(checkpoints.config_of(version)["width"]).requires_grad_(False)
    head.load_state_dict(load_file(version / checkpoints.WEIGHTS))
    return head
