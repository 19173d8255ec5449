"""The `train-correlation` step: the default model's head, on cached features."""

import polars as pl
import torch
from torch import Tensor

from numkb.correlation.marked import LABELS
from numkb.correlation.scores import macro_f1, numbered
from numkb.correlation.step_names import FEATURES, KB_FEATURES
from numkb.engine import checkpoints
from numkb.engine.context import Context
from numkb.models.correlation.classifier import balanced, weighted_loss
from numkb.models.correlation.frozen import PairHead
from numkb.models.trainer import Objective, fit
from numkb.storage.manifest import Report
from numkb.tasks.correlate.features import cached

PLAIN = ["starter-plain", "kb"]
"""The sources that are least like real text."""


def train(context: Context) -> Report:
    """Only the starter set and the user's files choose the epoch, so naming the Wikipedia sets changes no weight."""
    settings = context.settings.correlation
    training, x = cached(context, FEATURES, KB_FEATURES, where=pl.col("split") == "train")
    dev, dev_x = cached(context, FEATURES, where=pl.col("split") == "dev")
    labels, head = torch.from_numpy(numbered(training["label"])), PairHead(x.shape[2])
    weights = balanced(labels, torch.where(training["source"].is_in(PLAIN).to_torch(), settings.plain_weight, 1.0))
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
    return report.model_copy(update={"details": context.inputs[FEATURES].manifest.details})
