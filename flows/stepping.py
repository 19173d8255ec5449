"""Makes each step a task. The store decides whether it has work to do."""

import logging
from typing import Any

from prefect import task
from prefect.cache_policies import NO_CACHE
from prefect.context import TaskRunContext
from prefect.futures import wait
from prefect.logging.handlers import APILogHandler

from numkb.flows.artifacts import publish
from numkb.flows.cluster import shard_pool
from numkb.storage.store import Store
from numkb.tasks.context import Stopped, stop
from numkb.tasks.runner import Outcome, run_step
from numkb.tasks.settings import Settings
from numkb.tasks.steps import steps_under

Outcomes = dict[str, Outcome]

_to_ui = APILogHandler()
_to_ui.addFilter(lambda record: TaskRunContext.get() is not None)
logging.getLogger("numkb").addHandler(_to_ui)
logging.getLogger("numkb").setLevel(logging.INFO)


@task(cache_policy=NO_CACHE, persist_result=False)
def _step(name: str, settings: Settings, store: str, inputs: dict[str, Any], force: bool) -> Outcome:
    versions = {need: each.version if isinstance(each, Outcome) else each for need, each in inputs.items()}
    try:
        outcome = run_step(name, settings, Store(store), versions, force, shard_pool, beside_others=True)
    except BaseException:
        stop.set()
        raise
    publish(Store(store), Store(store).get(name, outcome.version), outcome.reused)
    return outcome


def run_tasks(settings: Settings, store: str, names: list[str], rerun: list[str], versions: dict[str, str]) -> Outcomes:
    futures: dict[str, Any] = {}
    try:
        for name in names:
            needs = steps_under(settings)[name].needs
            inputs = {need: futures[need] if need in futures else versions[need] for need in needs}
            step = _step.with_options(name=name, task_run_name=name)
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
