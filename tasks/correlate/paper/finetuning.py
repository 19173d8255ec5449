"""The `finetune-MODEL` steps: section 3.1's full fine-tuning. Only the scores are kept."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import torch
from torch import Tensor

from numkb.correlation.scores import f1_scores, macro_f1, numbered
from numkb.engine.checkpoints import session_of
from numkb.engine.context import Context
from numkb.models.correlation.classifier import PairClassifier, balanced, weighted_loss
from numkb.models.correlation.pairs import Batch
from numkb.models.device import pick_device
from numkb.models.trainer import Objective, fit
from numkb.models.training_state import best_epoch
from numkb.storage.arrays import Array
from numkb.storage.files import read_json, write_json
from numkb.storage.manifest import Report
from numkb.tasks.correlate import backbones
from numkb.tasks.correlate.features import readings
from numkb.tasks.correlate.paper import sweep

CENTRED_ON = 64
HEAD_RATE = 50.0
"""The head starts from zero. At a rate that leaves the language model whole, a few dozen updates would not move it."""


def finetune(context: Context, name: str) -> Report:
    """An interrupted sweep keeps its finished trials, and the checkpoint of the one in progress."""
    settings, trials = context.settings.finetuning, []
    training, labelled = sweep.largest_set(context, settings.percents)
    for trial, rows in sweep.draws(settings, training.height, labelled):
        finished = context.scratch / f"{trial['percent']}-{trial['seed']}.json"
        if not finished.exists():
            context.progress(f"{trial['percent']} %, seed {trial['seed']}", True)
            checkpoint = finished.with_suffix(".safetensors")
            write_json(finished, trial | _trial(context, name, training[rows], trial["seed"], checkpoint))
            checkpoint.unlink(missing_ok=True)
        trials.append(read_json(finished))
    return sweep.finish(context, trials)


def _trial(context: Context, name: str, training: pl.DataFrame, seed: int, checkpoint: Path) -> dict[str, Any]:
    settings, (backbone, title) = context.settings, backbones.compared(context, name)
    model = PairClassifier(backbone).to(pick_device(settings.runtime.device))
    dev, test = sweep.scored_on(context, "dev", settings.finetuning.dev), sweep.scored_on(context, "test")
    examples, labels = readings(model, training["text"]), torch.from_numpy(numbered(training["label"]))
    weights = balanced(labels)
    model.centre[:] = torch.stack(model.features_of(examples[:CENTRED_ON], context.progress)).mean(0)

    def collate(rows: Array, rng: np.random.Generator) -> tuple[Batch, Tensor, Tensor]:
        return model.collate([examples[row] for row in rows]), labels[rows], weights[rows]

    def gold_and_predicted(sentences: pl.DataFrame) -> tuple[Array, Array]:
        logits = model(torch.stack(model.features_of(readings(model, sentences["text"]), context.progress)))
        return numbered(sentences["label"]), logits.argmax(1).cpu().numpy()

    objective = Objective(
        len(examples),
        collate,
        lambda batch: weighted_loss(model(model.features(batch[0])), *batch[1:]),
        lambda: macro_f1(*gold_and_predicted(dev)) / 100,
        np.array([len(each.ids) for each in examples]),
        backbones.WEIGHT_DECAY,
        (model.head, HEAD_RATE),
    )
    session = replace(session_of(context), seed=settings.seed + seed, checkpoint=checkpoint)
    history = fit(model, objective, settings.finetuning, session)
    scores = f1_scores(*gold_and_predicted(test))
    return {"method": sweep.FINETUNING, "model": title, "dev": 100 * best_epoch(history).dev, **scores}
