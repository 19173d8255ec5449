"""The flow that trains a model of numerical correlation in text, and repeats that paper's experiments."""

from prefect import flow
from prefect.task_runners import ThreadPoolTaskRunner

from numkb.flows.pipeline import DEFAULTS, STORE
from numkb.flows.stepping import Outcomes, run_tasks
from numkb.storage.store import Store
from numkb.tasks.context import stop
from numkb.tasks.correlation.run import check, fitted_to_store, record, selected
from numkb.tasks.settings import Settings

__all__ = ["correlate"]


# One step at a time, since most of them hold a whole language model.
@flow(name="correlate", persist_result=False, task_runner=ThreadPoolTaskRunner(max_workers=1))
def correlate(
    settings: Settings = DEFAULTS, store: str = STORE, until: str | None = None, only: str | None = None
) -> Outcomes:
    """Run what is out of date, from the labelled sentences to the scores.

    Args:
        settings: Every setting of the run.
        store: The store's folder or URL.
        until: Stop after this step.
        only: Rerun this step, and stop after it.
    """
    settings = fitted_to_store(settings, opened := Store(store))
    selection = selected(settings, until, only)
    check(settings, opened, selection)
    stop.clear()
    done = run_tasks(settings, store, list(selection.steps), sorted(selection.forced), {})
    record(settings, opened, done)
    return done
