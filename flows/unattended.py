"""What a flow does otherwise when a worker runs it for a deployment."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from prefect.client.schemas.objects import FlowRun
from prefect.context import FlowRunContext
from prefect.states import Completed

from numkb.engine.runner import Outcomes
from numkb.storage.backend import Busy
from numkb.storage.files import digest_of
from numkb.storage.store import Store


def deployed_run() -> FlowRun | None:
    """The flow run that this is, if it is a deployment's."""
    context = FlowRunContext.get()
    return context.flow_run if context and context.flow_run and context.flow_run.deployment_id else None


@contextmanager
def turn(store: Store) -> Iterator[bool]:
    """A deployment's runs with the same parameters go one after another. A scheduled one does not wait, so that they
    cannot pile up behind a long run; this then gives False.
    """
    with ExitStack() as stack:
        try:
            if run := deployed_run():
                name = f"run-{digest_of([str(run.deployment_id), run.parameters])[:16]}"
                stack.enter_context(store.backend.lock(name, wait=not run.auto_scheduled))
        except Busy:
            yield False
        else:
            yield True


def skipped() -> Any:
    return Completed(name="Skipped", message="Another run with the same parameters is at work.")


def result(outcomes: Outcomes) -> Any:
    """In the UI's list of runs, those with nothing to do stand out."""
    if deployed_run() and all(each.reused for each in outcomes.values()):
        return Completed(name="Unchanged", message=f"Nothing to do: all {len(outcomes)} steps are up to date.")
    return outcomes
