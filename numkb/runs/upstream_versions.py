"""The versions that steps start from when they are run without those before them."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from numkb.config.settings import Settings
from numkb.engine.runner import Outcome, plan, stored
from numkb.errors import NumkbError
from numkb.runs.preflight import check_alone, refuse_stale
from numkb.storage.manifest import Run, Version
from numkb.storage.store import Store
from numkb.tasks.dag import STEPS, Selection, steps_under, upstream

PREPARATION = (
    "pull",
    "parse",
    "normalise",
    "questions",
    "encoder",
    "subgraphs",
    "number_graphs",
    "question_graphs",
    "compose",
)
"""The sections of the settings that the steps of `prepare` read."""


class Work(NamedTuple):
    """Some steps, and the versions of those before them."""

    settings: Settings
    store: Store
    steps: list[str]
    rerun: Collection[str]
    versions: Mapping[str, str]

    def stored(self) -> dict[str, str]:
        """Those versions, and that of each of the steps that is up to date."""
        known = dict(self.versions)
        for name in self.steps:
            if found := stored(name, self.settings, self.store, known):
                known[name] = found.manifest.version
        return known

    def is_done(self) -> bool:
        return set(self.steps) <= set(self.stored()) - set(self.rerun)


def up_to_date(settings: Settings, store: Store, before: list[str]) -> dict[str, Outcome]:
    """Those that match the settings and the sources as they are now. It is an error if one has yet to be made."""
    check_alone(settings, store, before)
    earlier = set().union(*map(upstream, before)) - set(before)
    needed = set().union(*map(upstream, earlier))
    planned = plan(settings, store, Selection(tuple(name for name in STEPS if name in needed), frozenset()))
    refuse_stale(planned, [name for name in planned if name in earlier and isinstance(planned[name], str)])
    found = {name: each for name, each in planned.items() if isinstance(each, Version) and name in earlier}
    return _reused({name: version.manifest.version for name, version in found.items()})


def as_last_run(store: Store, step: str) -> tuple[Settings, dict[str, Outcome]]:
    """The settings and the earlier versions of the last run that reached a step. No source is looked at."""
    name = Selection.of(only=step).steps[-1]
    if (run := next((run for run in store.runs() if name in run.versions), None)) is None:
        raise NumkbError(f"No finished run in {store.address} has reached {name}. Run the pipeline first.")
    earlier = upstream(name) - {name}
    return Settings(**run.settings), _reused({each: id_ for each, id_ in run.versions.items() if each in earlier})


def as_prepared(settings: Settings, store: Store, steps: Collection[str]) -> dict[str, Outcome] | None:
    """For training on a machine that may not see the sources: the last preparation with these settings, and what has
    been trained from it. None if those do not suffice.
    """
    under = steps_under(settings)
    earlier = [name for name in under if name not in steps and any(name in upstream(each) for each in steps)]
    prepared = [name for name in earlier if under[name].flow == "prepare"]
    if any(STEPS[name].flow == "prepare" for name in steps):
        return None

    def fits(run: Run) -> bool:
        theirs, ours = (each.model_dump(mode="json") for each in (Settings(**run.settings), settings))
        return set(prepared) <= set(run.versions) and all(theirs[name] == ours[name] for name in PREPARATION)

    if (run := next(filter(fits, store.runs()), None)) is None:
        return None
    trained = [name for name in earlier if name not in prepared]
    versions = Work(settings, store, trained, (), {name: run.versions[name] for name in prepared}).stored()
    if stale := [name for name in trained if name not in versions]:
        raise NumkbError(f"The earlier step {stale[0]} is out of date. Run pretrain, or the whole pipeline, first.")
    return _reused(versions)


def _reused(versions: Mapping[str, str]) -> dict[str, Outcome]:
    return {name: Outcome(name, version, reused=True) for name, version in versions.items()}
