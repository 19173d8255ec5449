"""The `features-MODEL` and `probe-MODEL` steps: section 3.1's linear probing, on features that are computed once."""

from typing import Any

import numpy as np
import polars as pl
import torch
from torch import Tensor

from numkb.correlation.scores import f1_scores, macro_f1, numbered
from numkb.correlation.step_names import KB
from numkb.engine.context import Context
from numkb.models.correlation.classifier import PairClassifier, balanced, weighted_loss, zeroed
from numkb.models.device import pick_device
from numkb.models.trainer import Objective, Session, fit
from numkb.models.training_state import best_epoch
from numkb.storage.arrays import Array
from numkb.storage.files import read_json, write_json
from numkb.storage.manifest import Report
from numkb.tasks.correlate import backbones, features
from numkb.tasks.correlate.paper import sweep
from numkb.tasks.correlate.tables import sentences_of


def extract(context: Context, name: str) -> Report:
    backbone, title = backbones.compared(context, name)
    model = PairClassifier(backbone).to(pick_device(context.settings.runtime.device)).eval()
    training, labelled = sweep.largest_set(context, context.settings.probing.percents)
    from_kb = sentences_of(context, KB).filter(split="train").with_columns(split=pl.lit("kb"))
    sentences = pl.concat([training, from_kb, sweep.scored_on(context, "dev"), sweep.scored_on(context, "test")])
    write_json(context.out / "config.json", {"title": title, "labelled": labelled})
    return features.save(context, model, sentences)


def probe(context: Context, name: str) -> Report:
    """Every trial is run twice if there are KB labels: without them, and with them."""
    sentences, found = features.cached(context, f"features-{name}", where=pl.lit(True))
    vectors = torch.cat(found)
    config = read_json(context.inputs[f"features-{name}"] / "config.json")
    labels = numbered(sentences["label"])
    rows = {split: np.flatnonzero(sentences["split"] == split) for split in ("train", "kb", "dev", "test")}
    methods = {sweep.PROBING: rows["kb"][:0]} | ({sweep.WITH_KB: rows["kb"]} if len(rows["kb"]) else {})
    trials: list[dict[str, Any]] = []
    for method, added in methods.items():
        for trial, drawn in sweep.draws(context.settings.probing, len(rows["train"]), config["labelled"]):
            context.progress(f"{method}, {trial['percent']} %")
            training = np.concatenate([rows["train"][drawn], added])
            scores = _trial(context, vectors, labels, rows | {"train": training}, context.settings.seed + trial["seed"])
            trials.append({"method": method, "model": config["title"], **trial, "sentences": len(training), **scores})
    return sweep.finish(context, trials)


def _trial(context: Context, vectors: Tensor, labels: Array, rows: dict[str, Array], seed: int) -> dict[str, float]:
    """Features are standardised, which keeps the classifier linear and lets one rate suit all four models."""
    seen = vectors[rows["train"]]
    x = {split: (vectors[own] - seen.mean(0)) / seen.std(0).clamp(min=1e-6) for split, own in rows.items()}
    gold, head = torch.from_numpy(labels[rows["train"]]), zeroed(vectors.shape[1])
    weights = balanced(gold)

    def predicted(split: str) -> Array:
        chosen: Array = head(x[split]).argmax(1).numpy()
        return chosen

    objective: Objective[tuple[Tensor, Tensor, Tensor]] = Objective(
        len(gold),
        lambda numbers, rng: (x["train"][numbers], gold[numbers], weights[numbers]),
        lambda batch: weighted_loss(head(batch[0]), *batch[1:]),
        lambda: macro_f1(labels[rows["dev"]], predicted("dev")) / 100,
        weight_decay=backbones.WEIGHT_DECAY,
    )
    history = fit(head, objective, context.settings.probing, Session(seed, lambda *_: context.progress()))
    return {"dev": 100 * best_epoch(history).dev} | f1_scores(labels[rows["test"]], predicted("test"))
