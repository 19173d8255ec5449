"""The `finetune-MODEL` steps: section 3.1's full fine-tuning. Only the scores are kept."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from numkb.models.correlation.classifier import PairClassifier
from numkb.models.device import pick_device
from numkb.models.training_state import best_epoch
from numkb.storage.files import read_json, write_json
from numkb.storage.manifest import Report
from numkb.tasks.context import Context
from numkb.tasks.correlation import backbones
from numkb.tasks.correlation.paper import sweep
from numkb.tasks.correlation.scores import f1_scores, numbered
from numkb.tasks.correlation.train import judged, tune
from numkb.tasks.training.checkpoints import session_of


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
    session = replace(session_of(context), seed=settings.seed + seed, checkpoint=checkpoint)
    history = tune(model, training, dev, settings.finetuning, session)
    scores = f1_scores(numbered(test["label"]), judged(model, test["text"], context.progress).argmax(1))
    return {"method": sweep.FINETUNING, "model": title, "dev": 100 * best_epoch(history).dev, **scores}
