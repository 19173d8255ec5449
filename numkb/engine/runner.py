"""Decides whether a step is up to date, and runs it if not."""

import logging
import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any

from numkb.config.settings import Settings
from numkb.engine.context import Context, Pool, Progress, Stopped, local_pool
from numkb.engine.processes import in_processes
from numkb.errors import NumkbError, Unavailable
from numkb.storage.drafts import Draft
from numkb.storage.files import digest_of, read_cached, write_cached
from numkb.storage.manifest import Version
from numkb.storage.source_files import stamps_of
from numkb.storage.stamps import Stamps, unchanged
from numkb.storage.store import Recipe, Store
from numkb.tasks.dag import Selection, Step, steps_under
from numkb.tasks.external_inputs import ExternalInput, NotFetched, resolve
from numkb.tasks.prepare.pull.step import pulled_files

log = logging.getLogger("numkb")


@dataclass(frozen=True)
class Outcome:
    """The small reference that passes between tasks."""

    step: str
    version: str
    reused: bool


def versions_of(outcomes: Mapping[str, Outcome]) -> dict[str, str]:
    return {name: each.version for name, each in outcomes.items()}


def _recipe(
    step: Step, settings: Settings, inputs: Mapping[str, Version], external: Mapping[str, ExternalInput]
) -> Recipe:
    everything: Any = settings.model_dump(mode="json")
    chosen = {path: reduce(lambda node, name: node[name], path.split("."), everything) for path in step.settings}
    return Recipe(step.name, step.revision, chosen | {name: each.identity for name, each in external.items()}, inputs)


def run_step(
    name: str,
    settings: Settings,
    store: Store,
    versions: Mapping[str, str],
    force: bool = False,
    pool: Pool = local_pool,
    quiet: bool = False,
    beside_others: bool = False,
) -> Outcome:
    """Make sure that the store holds this step's output for the given versions of its inputs. `quiet` hides reuse."""
    step = steps_under(settings)[name]
    inputs = {need: store.get(need, versions[need]) for need in step.needs}
    external = {each: resolve(each, settings, store) for each in step.external}
    recipe = _recipe(step, settings, inputs, external)
    with store.draft(recipe) as draft:
        if not force and (found := store.find(recipe)):
            log.log(logging.DEBUG if quiet else logging.INFO, "%s: up to date (%s)", name, found.manifest.version)
            return Outcome(name, found.manifest.version, reused=True)
        stamps = {path: stamp for each in external.values() for path, stamp in each.stamps.items()}
        if "pull" in inputs:  # A version of `pull` only lists the dumps, which stay where they lie.
            stamps |= stamps_of(pulled_files(inputs["pull"], store))
        resumed = _open_draft(draft, step, stamps)
        log.info("%s: started", name)
        values = {each: resolved.value for each, resolved in external.items()}
        context = Context(settings, store, inputs, values, draft.out, draft.scratch, Progress(name), pool)
        try:
            processes = settings.runtime.processes if step.trains else 1
            elsewhere = processes > 1 or (beside_others and step.loops)
            with unchanged(stamps):
                report = in_processes(step, context, processes) if elsewhere else step(context)
            manifest = store.commit(draft, report).manifest
        except BaseException as error:
            full = is_disk_full(error)
            starved = type(error).__name__.endswith("MemoryError")  # torch's is no subclass of Python's.
            cut_off = full or starved or isinstance(error, Stopped | Unavailable) or not isinstance(error, Exception)
            # Bad input would fail again, and so might shards that a crash has damaged.
            if not step.resumes or (not cut_off and (resumed or isinstance(error, NumkbError))):
                shutil.rmtree(draft.root, ignore_errors=True)
            if full:
                raise disk_full(store) from error
            raise
    log.info("%s: done in %.1f s (%s)", name, draft.elapsed, manifest.version)
    return Outcome(name, manifest.version, reused=False)


def _open_draft(draft: Draft, step: Step, stamps: Stamps) -> bool:
    """Whether earlier work is resumed. It is not if a source has been written to since, even to put it back."""
    note, sources = draft.root / "sources.json", digest_of(sorted(stamps.values()))
    resumed = step.resumes and draft.scratch.exists()
    if resumed and stamps and read_cached(note, str) != sources:
        log.info("%s: a file that it reads has been written to since it broke off, so it starts anew", step.name)
        resumed = False
    if not resumed:
        shutil.rmtree(draft.root, ignore_errors=True)
    draft.out.mkdir(parents=True, exist_ok=True)
    draft.scratch.mkdir(exist_ok=True)
    if stamps and step.resumes and not resumed:
        write_cached(note, sources)
    return resumed


def is_disk_full(error: BaseException) -> bool:
    """Arrow, polars, safetensors and SQLite each say so in their own kind of error."""
    return bool(re.search("No space left|[Dd]isk quota exceeded|disk is full", str(error)))


def disk_full(store: Store) -> NumkbError:
    return Unavailable(f"The disk of {store.root} is full. Free some space, as with `numkb gc`, and run again.")


def stored(name: str, settings: Settings, store: Store, versions: Mapping[str, str]) -> Version | None:
    """What `run_step` would reuse, if the versions of all its inputs are known."""
    step = steps_under(settings)[name]
    if not set(step.needs) <= set(versions):
        return None
    inputs = {need: store.get(need, versions[need]) for need in step.needs}
    recipe = _recipe(step, settings, inputs, {each: resolve(each, settings, store) for each in step.external})
    with store.leasing() as lease:
        lease.add([recipe.key])
        return store.find(recipe)


def run_steps(settings: Settings, store: Store, selection: Selection, pool: Pool = local_pool) -> dict[str, Outcome]:
    """Run the selected steps one after another, without Prefect."""
    outcomes: dict[str, Outcome] = {}
    with store.leasing():
        for name in selection.under(settings).steps:
            outcomes[name] = run_step(name, settings, store, versions_of(outcomes), name in selection.forced, pool)
        record(settings, store, outcomes)
    return outcomes


def record(settings: Settings, store: Store, outcomes: Mapping[str, Outcome]) -> None:
    """Note a finished run, so that commands default to its versions."""
    store.record_run(settings.model_dump(mode="json"), versions_of(outcomes))


def plan(settings: Settings, store: Store, selection: Selection) -> dict[str, Version | str]:
    """For each selected step, the version that will be reused, or the reason why it will run. Downloads no dump."""
    found: dict[str, Version] = {}
    result: dict[str, Version | str] = {}
    for name in selection.under(settings).steps:
        step = steps_under(settings)[name]
        if name in selection.forced:
            result[name] = "asked for"
        elif waiting := [need for need in step.needs if need not in found]:
            result[name] = f"after {', '.join(waiting)}"
        else:
            try:
                external = {each: resolve(each, settings, store, fetch=False) for each in step.external}
            except NotFetched as reason:
                result[name] = str(reason)
                continue
            recipe = _recipe(step, settings, {need: found[need] for need in step.needs}, external)
            if version := store.find(recipe):
                found[name] = version
            result[name] = version or _what_changed(store, recipe)
    return result


def _what_changed(store: Store, recipe: Recipe) -> str:
    if not store.versions(recipe.step):
        return "never run"
    if store.made_from(recipe):
        return "a file of it is damaged"
    last = store.current(recipe.step).manifest
    changed = [name for name, version in recipe.inputs.items() if last.inputs.get(name) != version.manifest.version]
    for name, value in recipe.settings.items():
        before = last.settings.get(name)
        if isinstance(value, dict) and isinstance(before, dict):
            changed += [f"{name}.{key}" for key in value if value[key] != before.get(key)]
        elif value != before:
            changed.append(name)
    return f"{', '.join(changed)} changed" if changed else "its code changed, or its record is lost"
