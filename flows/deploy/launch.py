"""Runs a flow from the command line, on the user's Prefect server or on a local one."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from importlib import import_module
from typing import Any, Literal

import httpx

from numkb.config.settings import Settings
from numkb.download.http import redacted
from numkb.errors import NumkbError, Unavailable
from numkb.flows.deploy.server import QUIET, await_records, environment, free_port, local_server
from numkb.storage.store import Store


def launch(
    flow: Literal["pipeline", "reproduce", "correlate", "train_base"],
    settings: Settings,
    store: Store,
    **parameters: Any,
) -> Any:
    with prefect_server(store):
        if settings.runtime.dask:
            from numkb.flows.cluster import connect

            with connect(settings.runtime.dask):
                pass
        return getattr(import_module(f"numkb.flows.{flow}"), flow)(settings, store.address, **parameters)


@contextmanager
def prefect_server(
    store: Store, port: int | None = None, ui: bool = False
) -> Iterator["subprocess.Popen[bytes] | None"]:
    """Gives its process, if it is a local one. Prefect reads its settings on import, which must happen inside this."""
    server = None
    with ExitStack() as stack:
        if os.environ.get("PREFECT_API_URL"):
            os.environ.update(QUIET | dict(os.environ))
        else:
            port = port or free_port() or 0
            server = stack.enter_context(local_server(store, port, ui))
            stack.callback(await_records, port, datetime.now(UTC))
            settings = environment(store, port, ui)
            os.environ.clear()
            os.environ.update(settings)
        os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")  # The UI still gets every line.
        os.environ.setdefault("PREFECT_LOGGING_INTERNAL_LEVEL", "CRITICAL")
        _check_server(url := os.environ["PREFECT_API_URL"])
        stack.callback(_flush)
        try:
            yield server
        except httpx.HTTPError as error:
            raise Unavailable(
                f"The Prefect server at {redacted(url)} stopped answering ({type(error).__name__}). "
                "Finished steps are kept, and the same command goes on from them."
            ) from error


def _check_server(url: str) -> None:
    from prefect.client.orchestration import get_client

    try:
        with get_client(sync_client=True) as client:
            client.hello()
    except Exception as error:
        raise NumkbError(
            f"PREFECT_API_URL is {redacted(url)}, but no Prefect server answers there ({type(error).__name__}). "
            "Start it, or unset the variable to have a local one."
        ) from error


def _flush() -> None:
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    for worker in (EventsWorker, APILogWorker):
        worker.drain_all(timeout=10)
