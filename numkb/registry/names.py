"""Which version a name means."""

import re
from collections.abc import Mapping

from numkb.config.settings import Settings
from numkb.errors import NumkbError, suggest
from numkb.storage.aliases import PRODUCTION, aliases, is_alias_name, read_alias
from numkb.storage.manifest import Version
from numkb.storage.store import Store
from numkb.tasks.dag import ALL_STEPS, step_named

MODELS = {"train-planner": "planner", "train-plugin": "plugin", "train-reasoner": "reasoner"}
"""What answers, the best first, each with its name in the tables of `evaluate`."""


def version_named(store: Store, name: str) -> Version:
    """`STEP@VERSION`, either half of it, or an alias. A step alone means the last finished run's."""
    step, at, version = name.partition("@")
    if version:
        return store.get(step_named(step).name, version)
    if not at and is_alias_name(name) and (model := read_alias(store, name).model):
        return version_named(store, model)
    if name == PRODUCTION:
        raise NumkbError(f"No model in {store.address} is {name} yet. Finish `numkb run`, or use `numkb promote`.")
    if re.fullmatch("[0-9a-f]+", name):
        return store.get(_step_of(store, name, store.steps()), name)
    if not at and name not in ALL_STEPS and (hint := suggest(name, aliases(store))).startswith("Did"):
        raise NumkbError(f"There is no alias {name!r}. {hint}")
    return store.current(step_named(step).name)


def model_version(store: Store, name: str = "") -> Version:
    """As `version_named`, among the models. With no name, the last finished run's best."""
    if not name:
        return version_named(store, store.label.model) if store.label.model else _best_of_last_run(store)
    steps = (*MODELS, "pretrain-planner")
    if re.fullmatch("@?[0-9a-f]+", name):
        return store.get(_step_of(store, name.lstrip("@"), list(steps)), name.lstrip("@"))
    if (step := name.partition("@")[0]) not in steps and not is_alias_name(name):
        raise NumkbError(f"{name} is no model. Name an alias, or a version of {', '.join(steps[:-1])} or {steps[-1]}.")
    if step not in (*steps, PRODUCTION) and name not in (known := aliases(store)):
        raise NumkbError(f"{store.address} has no model or alias {name!r}. {suggest(name, [*known, *steps])}")
    return version_named(store, name)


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


def _step_of(store: Store, version: str, steps: list[str]) -> str:
    found = [step for step in steps if any(each.startswith(version) for each in store.ids(step))]
    if len(found) != 1:
        how_many = "several versions" if found else "no version"
        raise NumkbError(f"{store.address} has {how_many} {version}. `numkb ls` lists them.")
    return found[0]


def _best_of_last_run(store: Store) -> Version:
    """A rerun of the paper's models alone does not displace the planner for the same KB, unless that was turned off."""
    runs = (run for run in store.runs() if {"train-planner", "train-plugin", "evaluate"} & set(run.versions))
    if (last := next(runs, None)) is None:
        return store.current("train-plugin")
    if "train-planner" not in last.versions and "planner" in last.settings and Settings(**last.settings).plans:
        same = (run for run in runs if run.versions.get("normalise") == last.versions.get("normalise"))
        last = next((run for run in same if "train-planner" in run.versions), last)
    return best_model(store, last.versions)
