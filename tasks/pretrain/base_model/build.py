"""Builds a base model: translate, train, save and calibrate. Run again with the same folders, it resumes."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from numkb.answering.base_model.parser import Parser
from numkb.answering.base_model.tensors import Tensoriser
from numkb.answering.base_model.weights import Config, save_config, save_weights, untrained
from numkb.models.device import pick_device
from numkb.models.trainer import Session, fit
from numkb.tasks.pretrain.base_model.calibration import calibrated
from numkb.tasks.pretrain.base_model.corpus import kbs_of, translated
from numkb.tasks.pretrain.base_model.training import Batches, Schedule, objective

ENCODER = "sentence-transformers/all-MiniLM-L12-v2"


def build(
    data: Path, work: Path, out: Path, encoder: str, schedule: Schedule, session: Session, say: Callable[[str], None]
) -> None:
    """It learns from the split `train`, and is chosen and calibrated on `dev`."""
    train, dev = (list(translated(data, split, work)) for split in ("train", "dev"))
    say(f"{sum(map(bool, train)):,} of {len(train):,} training questions have a query that gives their answer")
    model, tokenizer = untrained(encoder)
    goal = objective(
        model, Batches(Tensoriser(tokenizer)), list(filter(None, train)), [each[0] for each in dev if each]
    )
    fit(model.to(pick_device()), goal, schedule, replace(session, checkpoint=work / "checkpoint.safetensors"))
    out.mkdir(parents=True, exist_ok=True)
    save_weights(model, out)
    save_config(Config(encoder), out)
    save_config(calibrated(Parser(out), kbs_of(data, "dev", work)), out)
