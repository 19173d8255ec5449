"""Builds models from their JSON configuration, and stores them as safetensors beside it."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import pyarrow as pa
from safetensors.torch import load_file, save_file
from torch import nn

from numkb.engine.context import Context
from numkb.models.complex import ComplEx
from numkb.models.device import device_of, pick_device, seeded
from numkb.models.numgnn import NumGNN
from numkb.models.numtransformer import NumTransformer, Probe
from numkb.models.plugin.base import Plugin
from numkb.models.plugin.candidates import CandidatePlugin
from numkb.models.plugin.hops import HopPlugin
from numkb.models.plugin.ranker import Ranker
from numkb.models.reasoners import REASONERS
from numkb.models.reasoners.base import Shape
from numkb.models.trainer import Session
from numkb.models.training_state import Epoch, best_epoch
from numkb.storage.files import read_json, write_json
from numkb.storage.manifest import Report, Table, Version
from numkb.storage.tables import HISTORY, write_table

Config = dict[str, Any]
"""`model` names the class, `arguments` are its keywords, and `parts` configure the modules that it takes."""

MODELS: dict[str, Callable[..., nn.Module]] = {
    "numgnn": NumGNN,
    "numtransformer": NumTransformer,
    "probe": Probe,
    "ranker": Ranker,
    "complex": ComplEx,
    "plugin": Plugin,
    "candidate-plugin": CandidatePlugin,
    "hop-plugin": HopPlugin,
}
WEIGHTS = "model.safetensors"


def _construct(config: Config) -> nn.Module:
    if config["model"] in REASONERS:
        return REASONERS[config["model"]](Shape(**config["arguments"]))
    parts = {name: _construct(part) for name, part in config.get("parts", {}).items()}
    return MODELS[config["model"]](**parts, **config.get("arguments", {}))


def build(config: Config, seed: int, device: str) -> Any:
    with seeded(seed):
        return _construct(config).to(pick_device(device))


def config_of(version: Version) -> Config:
    config: Config = read_json(version / "config.json")
    return config


def load(version: Version, device: str) -> Any:
    model = build(config_of(version), 0, device)
    model.load_state_dict(load_file(version / WEIGHTS))
    return model.eval()


def session_of(context: Context) -> Session:
    runtime, checkpoint = context.settings.runtime, context.scratch / "checkpoint.safetensors"
    return Session(
        context.settings.seed, context.progress, checkpoint, runtime.checkpoint_seconds, runtime.mixed_precision
    )


def save(context: Context, model: nn.Module, config: Config, history: list[Epoch], counts: dict[str, float]) -> Report:
    save_file({name: each.cpu().clone() for name, each in model.state_dict().items()}, context.out / WEIGHTS)
    write_json(context.out / "config.json", config)
    return training_report(context, model, history, counts)


def training_report(context: Context, model: nn.Module, history: list[Epoch], counts: dict[str, float]) -> Report:
    write_table(context.out / "history.parquet", pa.Table.from_pylist([asdict(each) for each in history]), HISTORY)
    best = best_epoch(history)
    return Report(
        counts={"epochs": len(history), "best epoch": best.epoch, "dev %": round(100 * best.dev, 1), **counts},
        tables=[
            Table(
                title="Training",
                columns=["epoch", "loss", "dev %"],
                rows=[[each.epoch, round(each.loss, 4), round(100 * each.dev, 1)] for each in history],
            )
        ],
        details={"device": device_of(model).type},
    )
