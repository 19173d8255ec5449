"""The flow that trains a model of numerical correlation in text, and repeats that paper's experiments."""

from typing import Annotated

from prefect import flow

from numkb.config.settings import Settings
from numkb.engine.context import stop
from numkb.engine.runner import Outcomes
from numkb.flows.parameters import DEFAULTS, STORE, choices, open_store
from numkb.flows.steps import run_tasks
from numkb.flows.unattended import result, skipped, turn
from numkb.runs.correlation import PREPARING, adapted_to_store, check, record, selected
from numkb.tasks.correlate.dag import STEPS

__all__ = ["correlate"]

StepName = Annotated[str, choices([*PREPARING, *STEPS])]


@flow(name="correlate", persist_result=False)
def correlate(
    settings: Settings = DEFAULTS, store: str = STORE, until: StepName | None = None, only: StepName | None = None
) -> Outcomes:
    """Run what is out of date, from the labelled sentences to the scores.

    Args:
        settings: Every setting of the run.
        store: The store's folder or s3:// URL.
        until: Stop after this step.
        only: Rerun this step, and stop after it.
    """
    opened = open_store(store)
    with turn(opened) as ours, opened.leasing():
        if not ours:
            return skipped()  # type: ignore[no-any-return]
        settings = adapted_to_store(settings, opened)
        selection = selected(settings, until, only)
        check(settings, opened, selection)
        stop.clear()
        # One step runs at a time, since most of them hold a whole language model.
        done = run_tasks(settings, opened, selection, {}, side_by_side=False)
        record(settings, opened, done)
    return result(done)  # type: ignore[no-any-return]
