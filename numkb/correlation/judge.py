"""Judges pairs of numbers with a trained model."""

from collections.abc import Sequence
from dataclasses import dataclass

from safetensors.torch import load_file

from numkb.correlation.marked import LABELS, Marked
from numkb.correlation.model import SLOPE_FILE, load_head, middle_layers, predicted
from numkb.correlation.step_names import SLOPE, TRAIN
from numkb.download.encoder import encoder_of
from numkb.engine.checkpoints import config_of
from numkb.engine.context import Progress
from numkb.errors import NumkbError
from numkb.storage.manifest import Version
from numkb.storage.store import Store


@dataclass(frozen=True)
class Judgement:
    text: str
    """The sentence, with the two numbers between `**`."""
    numbers: tuple[str, str]
    label: str
    """`positive`, `negative` or `neutral`."""
    probabilities: dict[str, float]
    slope: float | None
    """By how many % the second number changes when the first rises by 1 %.

    None unless a KB has taught the model slopes, and the slope's sign agrees with the label.
    """


class Judge:
    def __init__(self, store: Store, name: str = "") -> None:
        """`name` is a version of `train-correlation`. With none, it is the last finished run's."""
        version = _trained(store, name.removeprefix(TRAIN).removeprefix("@"))
        self._reader = middle_layers(encoder_of(store, version), config_of(version)["layers"], "auto")
        self._head = load_head(version)
        runs = (run.versions for run in store.runs() if run.versions.get(TRAIN) == version.manifest.version)
        fits = (store.get(SLOPE, versions[SLOPE]) for versions in runs if SLOPE in versions)
        self._line = next((load_file(each / SLOPE_FILE) for each in fits if SLOPE_FILE in each.manifest.files), None)

    def __call__(self, pairs: Sequence[Marked]) -> list[Judgement]:
        readings = [self._reader.read(each.text, each.first, each.second) for each in pairs]
        features = self._reader.features_of(readings, Progress("correlate"))
        slopes = predicted(self._line, features).tolist() if self._line else [0] * len(pairs)
        return list(map(_judgement, pairs, self._head(features).softmax(1).tolist(), slopes))


def _trained(store: Store, version: str) -> Version:
    if not store.versions(TRAIN):
        raise NumkbError(
            "The store has no correlation model yet. Train one with `numkb correlate run`, or give --store."
        )
    return store.get(TRAIN, version) if version else store.current(TRAIN)


def _judgement(pair: Marked, chances: list[float], slope: float) -> Judgement:
    best = chances.index(max(chances))
    return Judgement(
        str(pair),
        (pair.text[slice(*pair.first)], pair.text[slice(*pair.second)]),
        LABELS[best],
        {label: round(chance, 4) for label, chance in zip(LABELS, chances, strict=True)},
        round(slope, 2) if slope * (best - LABELS.index("neutral")) > 0 else None,
    )
