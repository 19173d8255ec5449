"""Runs one step, unless the store already has its result."""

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
from numkb.engine.step import ExternalInput, Step
from numkb.errors import NumkbError, Unavailable
from numkb.storage.drafts import Draft
from numkb.storage.files import digest_of, read_cached, write_cached
from numkb.storage.stamps import Stamps, unchanged
from numkb.storage.store import Recipe, Store

log = logging.getLogger("numkb")

_DISK_FULL = "No space left|[Dd]isk quota exceeded|disk is full"
"""Arrow, polars, safetensors and SQLite each say so in their own kind of error."""


@dataclass(frozen=True)
class Outcome:
    """The small reference that passes between tasks."""

    step: str
    version: str
    reused: bool


Outcomes = dict[str, Outcome]


def versions_of(outcomes: Mapping[str, Outcome]) -> dict[str, str]:
    return {name: each.version for name, each in outcomes.items()}


def reused(versions: Mapping[str, str]) -> Outcomes:
    return {name: Outcome(name, version, reused=True) for name, version in versions.items()}


def recipe_of(
    step: Step, settings: Settings, store: Store, versions: Mapping[str, str], fetch: bool = True
) -> tuple[Recipe, dict[str, ExternalInput]]:
    """Returns the recipe, which decides the step's key, and the external inputs that went into it."""
    inputs = {need: store.get(need, versions[need]) for need in step.needs}
    external = step.external_inputs(settings, store, fetch)
    everything: Any = settings.model_dump(mode="json")
    chosen = {path: reduce(lambda node, name: node[name], path.split("."), everything) for path in step.settings}
    identities = {name: each.identity for name, each in external.items()}
    return Recipe(step.name, step.revision, chosen | identities, inputs), external


def run_step(
    step: Step,
    settings: Settings,
    store: Store,
    versions: Mapping[str, str],
    force: bool = False,
    pool: Pool = local_pool,
    quiet: bool = False,
    beside_others: bool = False,
) -> Outcome:
    """Make sure that the store holds this step's output for the given versions of its inputs. `quiet` hides reuse."""
    recipe, external = recipe_of(step, settings, store, versions)
    name, inputs = step.name, recipe.inputs
    with store.draft(recipe) as draft:
        if not force and (found := store.find(recipe)):
            log.log(logging.DEBUG if quiet else logging.INFO, "%s: up to date (%s)", name, found.manifest.version)
            return Outcome(name, found.manifest.version, reused=True)
        stamps = step.stamps(inputs, external, store)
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
            full = re.search(_DISK_FULL, str(error))
            out_of_memory = type(error).__name__.endswith("MemoryError")  # torch's is no subclass of Python's.
            interrupted = (
                full or out_of_memory or isinstance(error, Stopped | Unavailable) or not isinstance(error, Exception)
            )
            # Bad input would fail again, and so might shards that a crash has damaged.
            if not step.resumes or (not interrupted and (resumed or isinstance(error, NumkbError))):
                shutil.rmtree(draft.root, ignore_errors=True)
            if full:
                raise Unavailable(
                    f"The disk of {store.root} is full. Free some space, as with `numkb gc`, and run again."
                ) from error
            raise
    log.info("%s: done in %.1f s (%s)", name, draft.elapsed, manifest.version)
    return Outcome(name, manifest.version, reused=False)


def _open_draft(draft: Draft, step: Step, stamps: Stamps) -> bool:
    """Returns whether unfinished work is resumed. It is not if a source has been written to since it broke off."""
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
