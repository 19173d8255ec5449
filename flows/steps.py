"""Makes each step a task. The store decides whether it has work to do."""

import logging
import os
from collections.abc import Callable
from typing import Any

from prefect import task
from prefect.cache_policies import NO_CACHE
from prefect.context import FlowRunContext, TaskRunContext
from prefect.logging.handlers import APILogHandler
from prefect.runtime import task_run

from numkb.config.settings import Settings
from numkb.engine.context import stop
from numkb.engine.dag import Selection
from numkb.engine.memory import release_memory
from numkb.engine.runner import Outcome, Outcomes, run_step, versions_of
from numkb.engine.scheduler import run_selection
from numkb.engine.step import Step
from numkb.errors import Retryable
from numkb.flows.artifacts import publish
from numkb.flows.cluster import shard_pool
from numkb.flows.progress import progress_bar
from numkb.storage.store import Store
from numkb.tasks.dag import DAG

PAUSES = [5.0, 60.0, 600.0]
"""Seconds before each further try of a step that a worker runs. At a terminal, the user decides."""

log = logging.getLogger("numkb")
_to_ui = APILogHandler()
_to_ui.addFilter(lambda record: bool(TaskRunContext.get() or FlowRunContext.get()))
log.addHandler(_to_ui)
log.setLevel(logging.INFO)


def _may_pass(_task: Any, _run: Any, state: Any) -> bool:
    return isinstance(state.data, Retryable) and not stop.is_set()


@task(cache_policy=NO_CACHE, persist_result=False, retry_delay_seconds=PAUSES, retry_condition_fn=_may_pass)
def _step(name: str, settings: Settings, store: str, inputs: Outcomes, force: bool) -> Outcome:
    """Prefect draws an edge from each task whose outcome is among `inputs`."""
    step, opened = DAG.under(settings)[name], Store(store)
    try:
        with progress_bar(name):
            outcome = run_step(step, settings, opened, versions_of(inputs), force, shard_pool, beside_others=True)
    except BaseException as error:
        if isinstance(error, Retryable) and task_run.run_count <= _retries():
            log.warning("%s: %s It is tried again in %.0f s.", name, error, PAUSES[task_run.run_count - 1])
        else:
            stop.set()
        raise
    publish(opened, opened.get(name, outcome.version), outcome.reused)
    if not outcome.reused:
        release_memory()
    return outcome


def _retries() -> int:
    return len(PAUSES) if "PREFECT__FLOW_RUN_ID" in os.environ else 0


def patiently(check: Callable[[], object]) -> None:
    """The checks before a run fetch the questions and the encoder, so a worker tries them again as it does a step."""
    for pause in PAUSES[: _retries()]:
        try:
            check()
            return
        except Retryable as error:
            log.warning("%s It is tried again in %.0f s.", error, pause)
            if stop.wait(pause):
                raise
    check()


def run_tasks(
    settings: Settings, store: Store, selection: Selection, earlier: Outcomes, side_by_side: bool = True
) -> Outcomes:
    def run(step: Step, done: Outcomes) -> Outcome:
        named = _step.with_options(name=step.name, task_run_name=step.name, retries=_retries())
        inputs = {need: done[need] for need in step.needs}
        return named(step.name, settings, store.address, inputs, step.name in selection.forced)

    return run_selection(settings, store, selection, run, earlier, side_by_side)
