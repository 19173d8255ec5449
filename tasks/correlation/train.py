"""The `correlation-features` and `train-correlation` steps, which make the default model."""

from collections.abc import Callable, Iterable
from dataclasses import asdict

import polars as pl
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from numkb.errors import NumkbError
from numkb.models.correlation.classifier import balanced, weighted_loss
from numkb.models.correlation.frozen import MiddleLayers, PairHead
from numkb.models.correlation.pairs import PairReader, Reading
from numkb.models.device import pick_device
from numkb.models.trainer import Objective, fit
from numkb.storage.manifest import Report, Version
from numkb.tasks.context import Context
from numkb.tasks.correlation import backbones, steps
from numkb.tasks.correlation.marked import LABELS, Marked
from numkb.tasks.correlation.scores import macro_f1, numbered
from numkb.tasks.correlation.tables import FEATURES_FILE, sentences_of
from numkb.tasks.embed.source import EncoderSource
from numkb.tasks.training import checkpoints

PLAIN = "starter-plain"


def readings(model: PairReader, texts: Iterable[str]) -> list[Reading]:
    return [model.read(each.text, each.first, each.second) for each in map(Marked.parse, texts)]


def features_of(model: PairReader, texts: Iterable[str], say: Callable[[str], None]) -> Tensor:
    return model.features_of(readings(model, texts), say)


def features(context: Context) -> Report:
    """Nearly all of a run's time, so it is a step of its own: another seed or penalty then takes seconds."""
    sentences = sentences_of(context, steps.LABELS).filter(pl.col("split") != "test")
    vectors = features_of(_reader_for(context), sentences["text"], context.progress)
    save_file({"features": vectors}, context.out / FEATURES_FILE)
    return Report(counts={"sentences": len(vectors), "width": vectors.shape[2]})


def train(context: Context) -> Report:
    """Only the starter set and the user's files choose the epoch, so naming the Wikipedia sets changes no weight."""
    settings, sentences = context.settings.correlation, sentences_of(context, steps.LABELS)
    sentences = sentences.filter(pl.col("split") != "test")
    vectors = load_file(context.inputs[steps.FEATURES] / FEATURES_FILE)["features"]
    if (from_kb := sentences_of(context, steps.KB).filter(split="train")).height:
        vectors = torch.cat([vectors, features_of(_reader_for(context), from_kb["text"], context.progress)])
        sentences = pl.concat([sentences, from_kb])
    training, dev = (sentences.filter(split=split) for split in ("train", "dev"))
    x, dev_x = (vectors[(sentences["split"] == split).to_torch()] for split in ("train", "dev"))
    labels, head = torch.from_numpy(numbered(training["label"])), PairHead(vectors.shape[2])
    plain = training["source"].is_in([PLAIN, "kb"]).to_torch()
    weights = balanced(labels, torch.where(plain, settings.plain_weight, 1.0))
    head.standardise(x)

    def loss(batch: tuple[Tensor, Tensor, Tensor]) -> Tensor:
        penalty = settings.penalty / len(labels) * head.linear.weight.square().sum()
        return weighted_loss(head(batch[0]), *batch[1:]) + penalty

    objective = Objective(
        len(labels),
        lambda rows, rng: (x[rows], labels[rows], weights[rows]),
        loss,
        lambda: macro_f1(numbered(dev["label"]), head(dev_x).argmax(1).numpy()) / 100,
    )
    history = fit(head, objective, settings, checkpoints.session_of(context))
    config = {"labels": LABELS, "width": x.shape[2], "layers": [settings.lowest, settings.highest]}
    counts = {f"sentences, {source}": count for source, count in sorted(training["source"].value_counts().rows())}
    report = checkpoints.save(context, head, config, history, counts)
    return report.model_copy(update={"details": {"encoder": asdict(context.outside["default_base"])}})


def load(version: Version, device: str) -> tuple[MiddleLayers, PairHead]:
    """The store holds the head. The encoder is read from where it was found, at the same commit."""
    config = checkpoints.config_of(version)
    head = PairHead(config["width"]).requires_grad_(False)
    head.load_state_dict(load_file(version / checkpoints.WEIGHTS))
    return _reader(EncoderSource(**version.manifest.details["encoder"]), config["layers"], device), head


def _reader_for(context: Context) -> MiddleLayers:
    settings = context.settings.correlation
    return _reader(
        context.outside["default_base"], [settings.lowest, settings.highest], context.settings.runtime.device
    )


def _reader(source: EncoderSource, layers: list[float], device: str) -> MiddleLayers:
    backbone = backbones.base(source, "default")
    if backbone.config.is_encoder_decoder:
        raise NumkbError(f"bases.default is {source.name}, which has a decoder. Name an encoder, such as a RoBERTa.")
    return MiddleLayers(backbone, *layers).to(pick_device(device)).eval()
