"""Finds a run's best model, and the evaluation that scored a model."""

from collections.abc import Mapping

from numkb.storage.manifest import Version
from numkb.storage.store import Store

MODELS = {"train-planner": "planner", "train-plugin": "plugin", "train-reasoner": "reasoner"}
"""What answers, the best first, each with its name in the tables of `evaluate`."""


def best_model(store: Store, versions: Mapping[str, str]) -> Version:
    step = next(each for each in MODELS if each in versions)
    return store.get(step, versions[step])


def evaluation_of(store: Store, model: Version) -> Version | None:
    """The newest version of `evaluate` that scored these weights on their own KB."""
    step, id_ = model.manifest.step, model.manifest.version
    newest_first = store.versions("evaluate")[::-1]
    for evaluation in newest_first:
        if evaluation.manifest.inputs.get(step) == id_:
            return evaluation
    twins = {each.manifest.version for each in store.versions(step) if each.manifest.digest == model.manifest.digest}
    return next(
        (
            each
            for each in newest_first
            if each.manifest.inputs.get(step) in twins
            and each.manifest.inputs["normalise"] == model.manifest.inputs["normalise"]
        ),
        None,
    )
