"""Makes each step a task. The store decides whether it has work to do."""

import logging
import os
from collections.abc import Callable, Collection, Mapping
from typing import Any

from prefect import task
from prefect.cache_policies import NO_CACHE
from prefect.context import FlowRunContext, TaskRunContext
from prefect.futures import wait
from prefect.logging.handlers import APILogHandler
from prefect.runtime import task_run

from numkb.config.settings import Settings
from numkb.engine.context import Stopped, stop
from numkb.engine.memory import release_memory
from numkb.engine.runner import Outcome, run_step
from numkb.errors import NumkbError, Retryable
from numkb.flows.artifacts import publish
from numkb.flows.cluster import shard_pool
from numkb.flows.progress import progress_bar
from numkb.storage.store import Store
from numkb.tasks.dag import steps_under

Outcomes = dict[str, Outcome]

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
def _step(name: str, settings: Settings, store: str, inputs: dict[str, Any], force: bool) -> Outcome:
    versions = {need: each.version if isinstance(each, Outcome) else each for need, each in inputs.items()}
    try:
        with progress_bar(name):
            outcome = run_step(name, settings, opened := Store(store), versions, force, shard_pool, beside_others=True)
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
    settings: Settings, store: str, names: list[str], rerun: Collection[str], versions: Mapping[str, str]
) -> Outcomes:
    futures: dict[str, Any] = {}
    if lacking := {need for name in names for need in steps_under(settings)[name].needs} - {*names, *versions}:
        raise NumkbError(f"`versions` has none of {', '.join(sorted(lacking))}. Add them, or leave it empty.")
    with Store(store).leasing():
        try:
            for name in names:
                needs = steps_under(settings)[name].needs
                inputs = {need: futures[need] if need in futures else versions[need] for need in needs}
                step = _step.with_options(name=name, task_run_name=name, retries=_retries())
                futures[name] = step.submit(name, settings, store, inputs, name in rerun)
            wait(list(futures.values()))
        except BaseException:
            stop.set()
            raise
    ended = [future for future in futures.values() if future.state.is_final()]
    raise_cause([future.result(raise_on_failure=False) for future in ended])
    return {name: future.result() for name, future in futures.items()}


def raise_cause(results: list[Any]) -> None:
    """Raise the failure that came first, not that of a step which stopped because of it."""
    errors = [result for result in results if isinstance(result, BaseException)]
    if errors:
        raise min(errors, key=lambda error: isinstance(error, Stopped))
