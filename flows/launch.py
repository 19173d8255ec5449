"""Runs a flow from the command line, on the user's Prefect server or on a local one."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from importlib import import_module
from typing import Any, Literal

from numkb.errors import NumkbError
from numkb.flows.server import QUIET, await_records, environment, free_port, local_server
from numkb.storage.store import Store
from numkb.tasks.pull.http import shown
from numkb.tasks.settings import Settings


def launch(
    flow: Literal["pipeline", "reproduce", "correlate"], settings: Settings, store: Store, **parameters: Any
) -> Any:
    with _server(store):
        if settings.runtime.dask:
            from numkb.flows.cluster import connect

            with connect(settings.runtime.dask):
                pass
        return getattr(import_module(f"numkb.flows.{flow}"), flow)(settings, str(store.root), **parameters)


@contextmanager
def _server(store: Store) -> Iterator[None]:
    """Prefect reads its settings when it is imported, so that must happen inside this."""
    own = os.environ.get("PREFECT_API_URL")
    with ExitStack() as stack:
        if own:
            os.environ.update(QUIET | dict(os.environ))
        else:
            port = free_port() or 0
            stack.enter_context(local_server(store, port))
            stack.callback(await_records, port, datetime.now(UTC))
            settings = environment(store, port, ui=False)
            os.environ.clear()
            os.environ.update(settings)
        os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")  # The UI still gets every line.
        os.environ.setdefault("PREFECT_LOGGING_INTERNAL_LEVEL", "CRITICAL")
        _check_server(os.environ["PREFECT_API_URL"])
        stack.callback(_flush)
        yield


def _check_server(url: str) -> None:
    from prefect.client.orchestration import get_client

    try:
        with get_client(sync_client=True) as client:
            client.hello()
    except Exception as error:
        raise NumkbError(
            f"PREFECT_API_URL is {shown(url)}, but no Prefect server answers there ({type(error).__name__}). "
            "Start it, or unset the variable to have a local one."
        ) from error


def _flush() -> None:
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    for worker in (EventsWorker, APILogWorker):
        worker.drain_all(timeout=10)
