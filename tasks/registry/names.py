"""Which model a name means."""

from numkb.errors import NumkbError
from numkb.storage.manifest import Version
from numkb.storage.store import Store
from numkb.tasks.settings import Settings

MODELS = ("train-planner", "train-plugin", "train-reasoner")
"""What answers, the best first."""


def model_version(store: Store, name: str = "") -> Version:
    """`STEP@VERSION`, either half of it, or with no name the last finished run's best model."""
    steps = (*MODELS, "pretrain-planner")
    step, _, version = name.rpartition("@") if name not in steps else (name, "", "")
    if step not in ("", *steps):
        raise NumkbError(f"{name} is no model. Name a version of {', '.join(steps[:-1])} or {steps[-1]}.")
    if version:
        known = [
            each for each in MODELS if any(found.manifest.version.startswith(version) for found in store.versions(each))
        ]
        return store.get(step or ("train-plugin" if "train-plugin" in known or not known else known[0]), version)
    return store.current(step) if step else _best_of_last_run(store)


def _best_of_last_run(store: Store) -> Version:
    """A rerun of the paper's models alone does not displace the planner for the same KB, unless that was turned off."""
    runs = [run for run in store.runs() if {*MODELS[:2], "evaluate"} & set(run.versions)]
    if not runs:
        return store.current("train-plugin")
    last = runs[0]
    if "planner" in last.settings and Settings.model_validate(last.settings).plans:
        same = (run for run in runs if run.versions.get("normalise") == last.versions.get("normalise"))
        last = next((run for run in same if "train-planner" in run.versions), last)
    step = next(each for each in MODELS if each in last.versions)
    return store.get(step, last.versions[step])
