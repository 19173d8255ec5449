"""Checks all that can be checked before any work, and reports every problem at once."""

import logging
import os
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from numkb.config.settings import PlannerSettings, Settings
from numkb.download.encoder import download, locate_encoder
from numkb.engine.context import log_once
from numkb.engine.dag import Selection
from numkb.engine.plan import Plan, plan, reusable
from numkb.errors import NotFetched, NumkbError, Retryable, raise_all
from numkb.storage.store import Store
from numkb.tasks.dag import DAG, ON_REQUEST, PLANNER, STEPS
from numkb.tasks.prepare.normalise.profile import load_profiles
from numkb.tasks.prepare.pull.question_sets import question_files
from numkb.tasks.prepare.pull.sources import path_problems
from numkb.tasks.prepare.subgraph_import.find import subgraph_files
from numkb.tasks.prepare.subgraph_import.imported import has_numbers, import_of

log = logging.getLogger("numkb")


def adapted_to_source(settings: Settings, store: Store, fetch: bool = True) -> Settings:
    """Ready-made subgraphs get no planner unless it is asked for, and no plug-in if they have no numbers."""
    if _source_problems(settings) or subgraph_files(settings) is None:
        return settings
    settings = settings.changed({"planner.enabled": bool(settings.planner.enabled)})
    if not settings.plugin.enabled or has_numbers(settings, store, fetch):
        return settings
    log.warning("the subgraphs have no numbers to rank, so the reasoner is trained without the plug-in")
    return settings.changed({"plugin.enabled": False})


def adapted_to_named(settings: Settings, named: Collection[str | None]) -> Settings:
    """To name a step that runs on request is to ask for it."""
    is_asked = not set(named).isdisjoint(ON_REQUEST)
    return settings.changed({"compose.enabled": True}) if is_asked and not settings.composes else settings


def adapted_to_steps(
    settings: Settings, store: Store, steps: Collection[str], versions: Collection[str] | None = None
) -> Settings:
    """Steps that are run alone leave the planner out if it was not asked for, and what it needs has not been made.

    `versions` are the steps that the caller has versions of. Without them, the store decides.
    """
    wired = DAG.under(settings)
    needed = {need for name in wired if name in steps for need in wired[name].needs if need in PLANNER} - set(steps)
    if not settings.plans or not needed or set(steps) <= set(PLANNER):
        return settings
    if versions is None and not _source_problems(settings):
        versions = reusable(plan(settings, store, DAG.select(DAG.upstream(*needed, under=settings))))
    lacking = needed - set(versions or ())
    if lacking == {"compose"} and not settings.tuning.composed:
        return settings.changed({"compose.enabled": False})
    if not lacking or settings.planner.enabled:
        return settings
    log.info("the planner's earlier steps are not up to date, so it is left out")
    return settings.changed({"planner.enabled": False})


def check(
    settings: Settings, store: Store, selection: Selection, load: bool = True, trains: bool = True, encoder: bool = True
) -> Plan:
    """Returns the plan. Without `load`, no question is fetched, and torch, the encoder and subgraphs are left alone.

    `trains` says whether the training steps are to run on this machine, and `encoder` whether to try loading that.
    """
    problems = list(map(NumkbError, _source_problems(settings)))

    def attempt(action: Callable[[], object]) -> None:
        try:
            action()
        except NumkbError as error:
            problems.append(error)

    attempt(lambda: load_profiles(settings.normalise))
    selection = selection.under(settings)
    if _need_encoder(settings, selection.steps):
        attempt(lambda: locate_encoder(settings.encoder, store, settings.pull))
    raise_together(problems)

    asks = "questions" in selection.steps and subgraph_files(settings) is None
    if load:
        import_of(settings, store)
    # The questions come before the dump, which may take hours. What is fetched here also decides the plan.
    files = _question_files(settings, store, fetch=load) if asks else []
    planned = plan(settings, store, selection)
    due = [name for name, state in planned.items() if isinstance(state, str)]
    if selection.only:
        refuse_stale(planned, [name for name in due if name != selection.only])
    if "questions" in due:
        attempt(lambda: _check_questions(files, settings))
    here = [name for name in due if trains or STEPS[name].flow == "prepare"]
    if load and encoder and (_need_encoder(settings, here) or any(STEPS[name].trains for name in here)):
        attempt(lambda: _load_encoder(settings, store))
    raise_together(problems)
    _mention_fallback(settings, store, selection.steps)
    if "pretrain-planner" in due and settings.planner != PlannerSettings(enabled=settings.planner.enabled):
        log_once("the planner comes trained, so of its settings only planner.enabled counts; tuning.* tunes it")
    return planned


def check_alone(settings: Settings, store: Store, steps: list[str]) -> None:
    """Check steps that are run without those before them."""
    raise_all(_source_problems(settings))
    if "questions" in steps and subgraph_files(settings) is None:
        _check_questions(_question_files(settings, store, fetch=True), settings)
    if _need_encoder(settings, steps) or any(STEPS[name].trains for name in steps):
        _load_encoder(settings, store)
    _mention_fallback(settings, store, steps)


def raise_together(errors: Sequence[NumkbError]) -> None:
    """Raise one error for them all, which is retryable if each of them is."""
    try:
        raise_all(list(dict.fromkeys(map(str, errors))))
    except NumkbError as joined:
        raise (Retryable if all(isinstance(each, Retryable) for each in errors) else NumkbError)(str(joined)) from None


def _source_problems(settings: Settings) -> list[str]:
    try:
        files = subgraph_files(settings)
    except NumkbError as error:
        return [str(error)]
    if files is None:
        return path_problems(settings.pull, settings.questions.path)
    return [f"{path} cannot be read. Check its permissions." for path in files.paths if not os.access(path, os.R_OK)]


def refuse_stale(planned: Plan, stale: list[str]) -> None:
    if stale := [name for name in stale if name not in DAG.implicit]:
        raise NumkbError(
            f"The earlier step {stale[0]} is out of date ({planned[stale[0]]}). "
            "Run the whole pipeline, or use --until, to bring it up to date."
        )


def _need_encoder(settings: Settings, steps: Collection[str]) -> bool:
    return any("encoder" in step.external for name, step in DAG.under(settings).items() if name in steps)


def _mention_fallback(settings: Settings, store: Store, steps: Collection[str]) -> None:
    asked = settings.encoder
    if _need_encoder(settings, steps) and asked.name != locate_encoder(asked, store).name == asked.fallback:
        log_once(f"the encoder {asked.name} cannot be had here, so {asked.fallback} stands in (encoder.fallback)")


def _question_files(settings: Settings, store: Store, fetch: bool) -> list[tuple[str | None, Path]]:
    try:
        files = question_files(settings.questions.path, settings.pull, store, fetch)
    except NotFetched:
        return []
    return [(split, file.path) for split, file in files if file.path]


def _check_questions(files: list[tuple[str | None, Path]], settings: Settings) -> None:
    if files:
        from numkb.tasks.prepare.questions.checks import check_questions

        for note in check_questions(files, settings):
            log_once(note)


def _load_encoder(settings: Settings, store: Store) -> None:
    from numkb.kb.embedder import load_encoder
    from numkb.models.device import pick_device

    pick_device(settings.runtime.device, settings.runtime.processes)
    download(source := locate_encoder(settings.encoder, store, settings.pull), settings.pull)
    load_encoder(source, settings.runtime.device)
