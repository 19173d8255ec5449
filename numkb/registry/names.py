"""Which version a name means."""

import re

from numkb.config.settings import Settings
from numkb.errors import NumkbError, suggest
from numkb.storage.aliases import PRODUCTION, aliases, read_alias
from numkb.storage.lineage import MODELS, best_model
from numkb.storage.manifest import Version
from numkb.storage.store import Store
from numkb.tasks.dag import DAG


def version_named(store: Store, name: str) -> Version:
    """`STEP@VERSION`, either half of it, or an alias. A step alone means the last finished run's."""
    step, at, version = name.partition("@")
    if version:
        return store.get(DAG[step].name, version)
    if not at and is_alias_name(name) and (model := read_alias(store, name).model):
        return version_named(store, model)
    if name == PRODUCTION:
        raise NumkbError(f"No model in {store.address} is {name} yet. Finish `numkb run`, or use `numkb promote`.")
    if re.fullmatch("[0-9a-f]+", name):
        return store.get(_step_of(store, name, store.steps()), name)
    if not at and name not in DAG.steps and (hint := suggest(name, aliases(store))).startswith("Did"):
        raise NumkbError(f"There is no alias {name!r}. {hint}")
    return store.current(DAG[step].name)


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


def kb_version(store: Store, name: str = "") -> Version:
    """The version of `normalise` that is named, or that the named version was made from."""
    named = version_named(store, name or "normalise")
    if (kb := store.lineage(named).get("normalise")) is None:
        raise NumkbError(f"{named} was not made from a KB. Name a version of normalise, or of a later step.")
    return kb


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
    if "train-planner" not in last.versions and "planner" in last.settings and Settings.of_run(last.settings).plans:
        same = (run for run in runs if run.versions.get("normalise") == last.versions.get("normalise"))
        last = next((run for run in same if "train-planner" in run.versions), last)
    return best_model(store, last.versions)


def is_alias_name(name: str) -> bool:
    return bool(re.fullmatch("(?![0-9a-f]+$)[a-z][a-z0-9_-]{0,63}", name)) and name not in DAG.steps


def check_alias_name(name: str) -> str:
    if not is_alias_name(name):
        raise NumkbError(
            f"{name!r} cannot be an alias. Use up to 64 small letters, digits and dashes, "
            "starting with a letter, that spell neither a step nor a version."
        )
    return name


def check_alias_option(name: str) -> None:
    """A run's alias may also be empty, and then moves none."""
    if name:
        check_alias_name(name)
