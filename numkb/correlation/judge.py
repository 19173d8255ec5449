"""Judges pairs of numbers with a trained model."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from safetensors.torch import load_file

from numkb.correlation.marked import LABELS, Marked
from numkb.correlation.model import SLOPE_FILE, load_head, means_of, middle_layers, predicted
from numkb.correlation.shipped_head import SHIPPED, shipped_config
from numkb.correlation.step_names import SLOPE, TRAIN
from numkb.download.encoder import EncoderSource, encoder_of
from numkb.engine.checkpoints import config_of
from numkb.engine.context import Progress
from numkb.errors import NumkbError
from numkb.models.correlation.frozen import MiddleLayers
from numkb.storage.store import Store

AT_ONCE = 512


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
        """`name` is a version of `train-correlation`. With none, it is the last finished run's, or the shipped one."""
        name, self._line = name.removeprefix(TRAIN).removeprefix("@"), None
        if name == "shipped" or not (name or store.versions(TRAIN)):
            if not (name or store.exists() or store.root == Path(".numkb").resolve()):
                raise NumkbError(f"There is no store at {store.address}. Check --store, or leave it out.")
            self._reader, self._head = _shipped_reader(), load_head(SHIPPED)
            return
        version = store.get(TRAIN, name) if name else store.current(TRAIN)
        self._reader = middle_layers(encoder_of(store, version), config_of(version)["layers"], "auto")
        self._head = load_head(version)
        runs = (run.versions for run in store.runs() if run.versions.get(TRAIN) == version.manifest.version)
        fits = (store.get(SLOPE, versions[SLOPE]) for versions in runs if SLOPE in versions)
        self._line = next((load_file(each / SLOPE_FILE) for each in fits if SLOPE_FILE in each.manifest.files), None)

    def __call__(self, pairs: Sequence[Marked]) -> list[Judgement]:
        judged: list[Judgement] = []
        progress = Progress("correlate")
        for start in range(0, len(pairs), AT_ONCE):
            progress(f"judged {start:,} of {len(pairs):,} pairs")
            chunk = pairs[start : start + AT_ONCE]
            readings = [self._reader.read(each.text, each.first, each.second) for each in chunk]
            features = self._reader.features_of(readings, lambda _: progress())
            slopes = predicted(self._line, means_of(features)).tolist() if self._line else [0] * len(chunk)
            judged += map(_judgement, chunk, self._head.chances(features).tolist(), slopes)
        return judged


def _shipped_reader() -> MiddleLayers:
    config = shipped_config()
    try:
        return middle_layers(EncoderSource(**config["encoder"]), config["layers"], "auto")
    except NumkbError as error:
        cause = str(error).partition(" Check bases.default")[0]
        remedy = "The shipped model needs it. To train one on another encoder: numkb correlate run"
        raise type(error)(f"{cause} {remedy}") from error


def _judgement(pair: Marked, chances: list[float], slope: float) -> Judgement:
    best = chances.index(max(chances))
    return Judgement(
        str(pair),
        (pair.text[slice(*pair.first)], pair.text[slice(*pair.second)]),
        LABELS[best],
        {label: round(chance, 4) for label, chance in zip(LABELS, chances, strict=True)},
        round(slope, 2) if slope * (best - LABELS.index("neutral")) > 0 else None,
    )
