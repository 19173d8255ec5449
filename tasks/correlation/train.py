"""The `train-correlation` step, and the fine-tuning that it shares with the paper's experiments."""

from collections.abc import Callable, Iterable

import numpy as np
import polars as pl
import torch
from safetensors.torch import load_file
from torch import Tensor

from numkb.models.correlation.classifier import Batch, PairClassifier, Reading, balanced_loss
from numkb.models.device import pick_device
from numkb.models.trainer import Objective, Schedule, Session, fit
from numkb.models.training_state import Epoch
from numkb.storage.arrays import Array
from numkb.storage.manifest import Report, Version
from numkb.tasks.context import Context
from numkb.tasks.correlation import backbones
from numkb.tasks.correlation.marked import LABELS, Marked
from numkb.tasks.correlation.scores import macro_f1, numbered
from numkb.tasks.correlation.steps import KB
from numkb.tasks.correlation.steps import LABELS as LABELLED
from numkb.tasks.correlation.tables import sentences_of
from numkb.tasks.training import checkpoints


def train(context: Context) -> Report:
    """Only the starter set and the user's files choose the epoch, so naming the Wikipedia sets changes no weight."""
    settings, model = context.settings.correlation, PairClassifier(backbones.base(context, "default"))
    model.backbone.freeze(settings.frozen)
    model.to(pick_device(context.settings.runtime.device))
    training = sentences_of(context, LABELLED, KB).filter(split="train")
    dev = sentences_of(context, LABELLED).filter(split="dev")
    history = tune(model, training, dev, settings, checkpoints.session_of(context))
    model.backbone.save(context.out / backbones.FOLDER)
    counts = {f"sentences, {source}": count for source, count in sorted(training["source"].value_counts().rows())}
    return checkpoints.save(context, model.head, {"labels": LABELS}, history, counts)


def load(version: Version, device: str) -> PairClassifier:
    model = PairClassifier(backbones.stored(version))
    model.head.load_state_dict(load_file(version / checkpoints.WEIGHTS))
    return model.to(pick_device(device)).eval()


def readings(model: PairClassifier, texts: Iterable[str]) -> list[Reading]:
    return [model.read(each.text, each.first, each.second) for each in map(Marked.parse, texts)]


@torch.no_grad()
def probabilities(model: PairClassifier, features: Tensor) -> Array:
    """(sentences, labels)"""
    return model.logits(features).softmax(1).cpu().numpy()


def judged(model: PairClassifier, texts: Iterable[str], say: Callable[[str], None]) -> Array:
    return probabilities(model, model.features_of(readings(model, texts), say))


def tune(
    model: PairClassifier, training: pl.DataFrame, dev: pl.DataFrame, schedule: Schedule, session: Session
) -> list[Epoch]:
    examples, labels = readings(model, training["text"]), torch.from_numpy(numbered(training["label"]))
    loss = balanced_loss(labels)

    def collate(numbers: Array, rng: np.random.Generator) -> tuple[Batch, Tensor]:
        return model.collate([examples[each] for each in numbers]), labels[numbers]

    def dev_score() -> float:
        predicted = judged(model, dev["text"], lambda message: session.progress(f"dev, {message}", False)).argmax(1)
        return macro_f1(numbered(dev["label"]), predicted) / 100

    lengths = np.array([len(each.ids) for each in examples])
    objective = Objective(
        len(examples),
        collate,
        lambda batch: loss(model(batch[0]), batch[1]),
        dev_score,
        lengths,
        backbones.WEIGHT_DECAY,
    )
    return fit(model, objective, schedule, session)
