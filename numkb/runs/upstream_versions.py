"""The versions that steps start from when they are run without those before them."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace

from numkb.answering.base_model.folder import is_base_model
from numkb.config.settings import Settings
from numkb.engine.dag import Selection
from numkb.engine.plan import plan, reusable, stored
from numkb.engine.runner import Outcomes, reused, run_step, versions_of
from numkb.errors import NumkbError
from numkb.runs.preflight import adapted_to_named, check_alone, refuse_stale
from numkb.storage.manifest import Run, Version
from numkb.storage.records import read_if_valid, write_record
from numkb.storage.store import Store
from numkb.tasks.dag import DAG, ON_REQUEST, STEPS, select

RUN_SETTINGS = ".run.json"
_PREPARATION = {"pull", "encoder"} | {
    path.partition(".")[0] for step in STEPS.values() if step.flow == "prepare" for path in step.settings
}
"""The sections of the settings that the steps of `prepare` read, two of them through their external inputs."""


def already_made(
    settings: Settings, store: Store, steps: Collection[str], versions: Mapping[str, str]
) -> dict[str, str]:
    """The version of each of these steps that is up to date, given the versions of the steps before them."""
    made: dict[str, str] = {}
    for step in DAG.select(steps).wired(settings):
        if found := stored(step, settings, store, {**versions, **made}):
            made[step.name] = found.manifest.version
    return made


def up_to_date(settings: Settings, store: Store, before: list[str]) -> Outcomes:
    """The versions that match the settings and the sources as they are now. It is an error if one is yet to be made."""
    check_alone(settings, store, before)
    earlier = DAG.upstream(*before, under=settings) - set(before)
    planned = plan(settings, store, DAG.select(DAG.upstream(*earlier, under=settings)))
    refuse_stale(planned, [name for name in planned if name in earlier and isinstance(planned[name], str)])
    return {name: each for name, each in reusable(planned).items() if name in earlier}


def as_last_run(store: Store, step: str) -> tuple[Settings, Outcomes]:
    """The settings and the upstream versions of the last run that reached a step. No source is looked at."""
    earlier, reaching = select(only=step).steps[:-1], {step, "train-planner"} if step in ON_REQUEST else {step}
    if (run := next((run for run in store.runs() if not reaching.isdisjoint(run.versions)), None)) is None:
        raise NumkbError(f"No finished run in {store.address} has reached {step}. Run the pipeline first.")
    settings = adapted_to_named(Settings.of_run(run.settings), [step])
    return settings, reused({name: id_ for name, id_ in run.versions.items() if name in earlier})


def requested(store: Store, step: str) -> Version:
    """The last run's version of a step that runs on request. It is made if that run went without it."""
    run = next((run for run in store.runs() if step in run.versions or "train-planner" in run.versions), None)
    if run is None or step in run.versions:
        return store.current(step)
    settings, earlier = as_last_run(store, step)
    with store.leasing():
        return store.get(step, run_step(DAG.under(settings)[step], settings, store, versions_of(earlier)).version)


def on_base_model(store: Store, selection: Selection, earlier: Outcomes) -> tuple[Selection, Outcomes]:
    """A planner of the first release is no longer tuned, so the base model takes its place."""
    start = earlier.get("pretrain-planner") if "train-planner" in selection.steps else None
    if start is None or is_base_model(store.get(start.step, start.version)):
        return selection, earlier
    steps = DAG.select([*selection.steps, start.step]).steps
    return replace(selection, steps=steps), {name: each for name, each in earlier.items() if name != start.step}


def note_settings(store: Store, version: Version, settings: Settings) -> None:
    """A manifest has only the settings that decide its files, and no path. A rerun needs them all."""
    name = f"{version.manifest.place}/{RUN_SETTINGS}"
    with suppress(OSError):  # The record of the run, if it finishes, has them too.
        if store.backend.read(name) is None:
            run = Run(finished=version.manifest.created, settings=settings.model_dump(mode="json"), versions={})
            write_record(store.backend, name, run)


def as_made(store: Store, step: str, id_: str) -> tuple[Settings, Outcomes]:
    """The settings and the upstream versions from which one version was made. No source is looked at."""
    version = store.get(DAG[step].name, id_)
    runs = (run for run in store.runs() if run.versions.get(step) == version.manifest.version)
    run = read_if_valid(store.backend, Run, f"{version.manifest.place}/{RUN_SETTINGS}") or next(runs, None)
    if run is None:
        raise NumkbError(f"{store.address} has no record of the settings that made {version}. Run the pipeline.")
    earlier = {name: each.manifest.version for name, each in store.lineage(version).items() if name != step}
    return Settings.of_run(run.settings), reused({name: earlier[name] for name in DAG.steps if name in earlier})


def as_prepared(settings: Settings, store: Store, steps: Collection[str]) -> Outcomes | None:
    """The last preparation with these settings, and what has been trained from it, or None if those do not suffice.

    This is for training on a machine that may not see the sources.
    """
    if any(STEPS[name].flow == "prepare" for name in steps):
        return None
    earlier = DAG.select(DAG.upstream(*steps, under=settings) - set(steps)).under(settings).steps
    prepared = [name for name in earlier if STEPS[name].flow == "prepare"]

    def fits(run: Run) -> bool:
        theirs, ours = (
            each.model_dump(mode="json", include=_PREPARATION, exclude={"compose": {"enabled"}})
            for each in (Settings.of_run(run.settings), settings)
        )
        return set(prepared) - DAG.implicit <= set(run.versions) and theirs == ours

    if (run := next(filter(fits, store.runs()), None)) is None:
        return None
    versions = {name: run.versions[name] for name in prepared if name in run.versions}
    versions |= already_made(settings, store, set(earlier) - set(prepared), versions)
    if stale := [name for name in earlier if name not in {*versions, *DAG.implicit}]:
        raise NumkbError(f"The earlier step {stale[0]} is out of date. Run pretrain, or the whole pipeline, first.")
    return reused(versions)
