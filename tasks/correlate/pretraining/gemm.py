"""The `pretrain-gemm` step: masked measurement prediction.

GeMM's authors train on seven dimensions. This takes every physical one in the text, with time and shares among them,
since the unsupervised probe asks about any number.
"""

import math
from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import polars as pl
import torch
from safetensors.torch import load_file
from torch import Tensor

from numkb.correlation.model import load_base
from numkb.correlation.step_names import TEXT
from numkb.engine import checkpoints
from numkb.engine.context import Context
from numkb.errors import NumkbError
from numkb.models.correlation.backbone import Backbone, Padded, by_length
from numkb.models.correlation.gemm import GeMM, MeasurementHeads, add_masks
from numkb.models.device import pick_device, seeded
from numkb.models.trainer import Objective, fit
from numkb.storage.arrays import Array
from numkb.storage.manifest import Report, Version
from numkb.storage.tables import read_table
from numkb.tasks.correlate import backbones
from numkb.tasks.correlate.pretraining.text import FILE

FULL_SIZE = 500_000
"""With fewer measurements than this, the model is called reduced."""
MAX_TOKENS = 256
HEAD_RATE = 10.0
"""The heads start from nothing, so they learn so many times faster than the language model."""


class Examples(NamedTuple):
    ids: list[list[int]]
    table: pl.DataFrame


def pretrain(context: Context) -> Report:
    settings, backbone = context.settings.gemm, load_base(context.external["roberta_base"], "roberta")
    with seeded(context.settings.seed):
        add_masks(backbone)
    table = read_table(context.inputs[TEXT] / FILE).with_columns(log=pl.col("value").log())
    train = _short(backbone, table.filter(split="train"), settings.train, settings.max_tokens)
    units = train.table.group_by("unit").agg(pl.col("dimension").first(), pl.col("log").median()).sort("unit")
    names, medians = units["unit"].to_list(), units["log"].to_list()
    dev = _short(backbone, table.filter(pl.col("unit").is_in(names), split="dev"), settings.dev, settings.max_tokens)
    heads = {"dimension_of": (units["dimension"].rank("dense") - 1).to_list(), "medians": medians}
    with seeded(context.settings.seed):
        model = GeMM(backbone, MeasurementHeads(backbone.width, **heads))
    model.to(pick_device(context.settings.runtime.device))

    def targets(examples: Examples) -> tuple[Tensor, Tensor]:
        return torch.tensor(list(map(names.index, examples.table["unit"]))), examples.table["log"].to_torch().float()

    (train_units, train_logs), (dev_units, dev_logs) = targets(train), targets(dev)
    dimension_of = torch.tensor(heads["dimension_of"])

    def collate(numbers: Array, rng: np.random.Generator) -> tuple[Padded, Tensor, Tensor]:
        return backbone.pad([train.ids[each] for each in numbers]), train_units[numbers], train_logs[numbers]

    def on_dev() -> tuple[Tensor, Tensor]:
        """Whether each dimension is right, and the logarithm of each value under its true unit."""
        best, locations = predict(model, dev.ids, context.progress)
        return dimension_of[best] == dimension_of[dev_units], locations[range(len(dev.ids)), dev_units]

    def dev_score() -> float:
        """The share with the right dimension, and a value within a factor of ten."""
        right, logs = on_dev()
        return (right & ((logs - dev_logs).abs() < math.log(10))).float().mean().item()

    def log10_error(guess: Tensor) -> float:
        return round((guess - dev_logs).abs().mean().item() / math.log(10), 3)

    objective: Objective[tuple[Padded, Tensor, Tensor]] = Objective(
        len(train.ids),
        collate,
        lambda inputs: model.heads.loss(model(inputs[0]), *inputs[1:]),
        dev_score,
        np.array(list(map(len, train.ids))),
        backbones.WEIGHT_DECAY,
        (model.heads, HEAD_RATE),
    )
    history = fit(model, objective, settings, checkpoints.session_of(context))
    right, logs = on_dev()
    counts = {
        "measurements": len(train.ids),
        "dimension right in dev %": round(100 * right.float().mean().item(), 1),
        "commonest dimension in dev %": round(100 * int(dimension_of[dev_units].bincount().max()) / len(dev.ids), 1),
        "error in log10, dev": log10_error(logs),
        "error in log10, the unit's median": log10_error(torch.tensor(medians)[dev_units]),
    }
    backbone.save(context.out / backbones.FOLDER)
    config = {"title": "GeMM" if len(train.ids) >= FULL_SIZE else "GeMM (reduced)", "units": names, "heads": heads}
    return checkpoints.save(context, model.heads, config, history, counts)


def load(version: Version, device: str) -> tuple[GeMM, list[str]]:
    """The model, and the names of its units."""
    config, backbone = checkpoints.config_of(version), backbones.stored(version)
    with seeded(0):
        heads = MeasurementHeads(backbone.width, **config["heads"])
    heads.load_state_dict(load_file(version / checkpoints.WEIGHTS))
    return GeMM(backbone, heads).to(pick_device(device)).eval(), config["units"]


def predict(model: GeMM, ids: Sequence[list[int]], say: Callable[[str], None]) -> tuple[Tensor, Tensor]:
    """For each masked sentence, the best unit and the logarithm of the value under every unit."""

    def compute(rows: list[int]) -> Tensor:
        guess = model(model.backbone.pad([ids[row] for row in rows]))
        return torch.column_stack([model.heads.best_units(guess), guess.locations])

    found = torch.stack(by_length(compute, list(map(len, ids)), say))
    return found[:, 0].long(), found[:, 1:]


def _short(backbone: Backbone, table: pl.DataFrame, most: int, max_tokens: int) -> Examples:
    every = enumerate(backbone.tokens(text).ids for text in table["masked"])
    kept = dict(islice(((row, ids) for row, ids in every if len(ids) <= max_tokens), most))
    if not kept:
        raise NumkbError("Too few measurements for GeMM. Add to pretraining.text, or raise gemm.max_tokens.")
    return Examples(list(kept.values()), table[list(kept)])
