"""Finds the files and the language models that the correlation steps read from outside the store."""

import os
from collections.abc import Callable
from pathlib import Path

from numkb.config.correlation import BaseSettings, LabelSettings
from numkb.config.settings import EncoderSettings, Settings
from numkb.correlation.shipped_head import shipped_config
from numkb.download.encoder import EncoderSource, about_base, locate
from numkb.engine.context import log_once
from numkb.errors import NumkbError, raise_all
from numkb.storage.paths import expanded
from numkb.storage.store import Store
from numkb.tasks.correlate.dag import STEPS

DATA = Path(__file__).parent / "data"
STAND_INS = {
    ("bart", BaseSettings().bart): ["facebook/bart-large-mnli"],
    ("default", BaseSettings().default): ["cross-encoder/nli-deberta-v3-base", "FacebookAI/roberta-base"],
}
"""What is tried in turn where a default cannot be had, as behind a mirror that lacks it."""
POOL = "*.jsonl.gz"


def locate_base(which: str, settings: Settings, store: Store) -> EncoderSource:
    def in_use() -> str | None:
        users = [name for name, step in STEPS.items() if f"{which}_base" in step.external]
        made = [version.manifest for name in users for version in store.versions(name)]
        return max(made, key=lambda each: each.created).settings.get(f"{which}_base") if made else None

    asked = getattr(settings.bases, which)
    stand_ins = STAND_INS.get((which, asked), [])
    try:
        source = locate(EncoderSettings(name=asked), stand_ins, store, settings.pull, in_use)
    except NumkbError as error:
        raise about_base(error, which) from error
    if source.name in stand_ins:
        log_once(f"{asked} cannot be had here, so {source.name} stands in (bases.{which})")
    return source


def starts_from_shipped(settings: Settings, store: Store) -> bool:
    """With the Wikipedia text, or without the starter set, a head is trained from nothing."""
    if settings.labels.wikipedia or not settings.labels.starter:
        return False
    own, shipped = settings.correlation, shipped_config()
    fits = {
        "bases.default": locate_base("default", settings, store).name == shipped["encoder"]["name"],
        "correlation.lowest or highest": [own.lowest, own.highest] == shipped["layers"],
        "correlation.attending": own.attending == shipped["attending"],
        "labels.held_out": settings.labels.held_out == LabelSettings().held_out,
    }
    if other := [name for name, same in fits.items() if not same]:
        log_once(f"{other[0]} is not the shipped head's, so a new head is trained, without Wikipedia's sentences")
    return not other


def _readable(setting: str, names: list[str]) -> list[Path]:
    paths = list(map(expanded, names))
    lost = [path for path in paths if not (path.is_file() and os.access(path, os.R_OK))]
    raise_all([f"{setting}: {path} is not a file that can be read." for path in lost])
    return paths


def _labelled_files(settings: Settings) -> list[Path]:
    starter = sorted(DATA.glob("starter-*.jsonl")) if settings.labels.starter else []
    if not starter and not settings.labels.files:
        raise NumkbError("There is nothing to learn from: labels.starter is false, and labels.files is empty.")
    return [*starter, *_readable("labels.files", settings.labels.files)]


def _wikipedia_text(settings: Settings) -> list[Path]:
    folder = expanded(settings.labels.wikipedia or "")
    if paths := sorted(folder.glob(POOL)):
        return paths
    raise NumkbError(f"labels.wikipedia: {folder} is not a folder with files named {POOL}.")


def _pretraining_text(settings: Settings) -> list[Path]:
    if settings.pretraining.text:
        return _readable("pretraining.text", settings.pretraining.text)
    if not settings.labels.wikipedia:
        raise NumkbError("GeMM and GenBERT need text to pretrain on. Set pretraining.text or labels.wikipedia.")
    return _wikipedia_text(settings)


FILES: dict[str, Callable[[Settings], list[Path]]] = {
    "labelled_files": _labelled_files,
    "test_files": lambda settings: _readable("labels.tests", settings.labels.tests),
    "wikipedia_labels": lambda settings: sorted(DATA.glob("wikipedia*.csv")),
    "wikipedia_text": _wikipedia_text,
    "pretraining_text": _pretraining_text,
}
