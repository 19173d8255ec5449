"""The `train-correlation` step: the default model's head, on cached features."""

import shutil

import numpy as np
import polars as pl
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from numkb.correlation.marked import LABELS
from numkb.correlation.model import load_head
from numkb.correlation.scores import numbered
from numkb.correlation.shipped_head import SHIPPED
from numkb.correlation.step_names import FEATURES, KB_FEATURES, WIKIPEDIA_FEATURES
from numkb.engine import checkpoints
from numkb.engine.context import Context
from numkb.models.correlation.classifier import weighted_loss
from numkb.models.correlation.frozen import MARKS
from numkb.models.correlation.head import PairHead
from numkb.models.device import pick_device, seeded
from numkb.models.trainer import Objective, fit
from numkb.storage.manifest import Report
from numkb.tasks.correlate.features import cached
from numkb.tasks.correlate.labels import GIVEN, RANDOM

WEIGHT_DECAY = 0.1
PLAIN = ["starter-plain", "kb"]
"""The sources that are least like real text."""


def train(context: Context) -> Report:
    """The labels keep the shares that they have, so the probabilities suit such text."""
    settings, details = context.settings.correlation, context.inputs[FEATURES].manifest.details
    training, x = cached(context, FEATURES, WIKIPEDIA_FEATURES, KB_FEATURES, where=pl.col("split") == "train")
    if (shipped := context.external["shipped_head"]) and not x:
        for path in shipped:
            shutil.copyfile(path, context.out / path.name)
        context.progress("there is nothing new to learn from, so this is the shipped head", True)
        return Report(counts={"sentences": 0}, details=details)
    dev, dev_x = _dev(context)
    head = load_head(SHIPPED) if shipped else _fresh(x, settings.attending, context.settings.seed)
    head.to(pick_device(context.settings.runtime.device))
    labels, gold = (torch.from_numpy(numbered(each["label"])) for each in (training, dev))
    weights = torch.where(training["source"].is_in(PLAIN).to_torch(), settings.plain_weight, 1.0)
    start = head.linear.weight.detach().clone()

    def loss(batch: tuple[Tensor, Tensor, Tensor]) -> Tensor:
        penalty = settings.penalty / len(labels) * (head.linear.weight - start).square().sum()
        return torch.stack([weighted_loss(logits, *batch[1:]) for logits in head(batch[0])]).sum() + penalty

    objective = Objective(
        len(labels),
        lambda rows, rng: (pad_sequence([x[row] for row in rows], True), labels[rows], weights[rows]),
        loss,
        lambda: head.chances(dev_x).gather(1, gold[:, None]).log().mean().exp().item(),
        np.array(list(map(len, x))),
        WEIGHT_DECAY,
    )
    history = fit(head, objective, settings, checkpoints.session_of(context))
    head.soften(dev_x, gold)
    config = {"labels": LABELS, "width": head.mean.shape[1], "attending": len(head.attending)}
    config |= {"temperature": head.temperature, "layers": [settings.lowest, settings.highest]}
    counts = {f"sentences, {source}": count for source, count in sorted(training["source"].value_counts().rows())}
    report = checkpoints.save(context, head, config, history, counts)
    return report.model_copy(update={"details": details})


def _dev(context: Context) -> tuple[pl.DataFrame, list[Tensor]]:
    """What is most like the text to be judged: the user's sentences and Wikipedia's, or else the starter set's."""
    is_dev, real = pl.col("split") == "dev", pl.col("source").is_in([GIVEN, RANDOM])
    return cached(context, FEATURES, WIKIPEDIA_FEATURES, where=is_dev & (real | ~(is_dev & real).any()))


def _fresh(sentences: list[Tensor], attending: int, seed: int) -> PairHead:
    with seeded(seed):
        head = PairHead(sentences[0].shape[1] - MARKS, attending)
    head.standardise(sentences)
    return head
