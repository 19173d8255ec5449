"""Sends shards to a Dask cluster when the settings name one."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from numkb.config.settings import Settings
from numkb.engine.context import Progress, local_pool
from numkb.errors import Retryable, Unavailable

CONNECT_SECONDS = 10


class _Shards(Executor):
    """Dask gives a lost worker's shards to the others."""

    def __init__(self, client: Any) -> None:
        self._executor = client.get_executor(pure=False)
        self.window = 2 * sum(client.nthreads().values())

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        # One opaque callable, so that Dask does not search the arguments for tasks of its own.
        future: Future[Any] = self._executor.submit(_call, partial(function, *args, **kwargs))
        return future


def _call(function: Callable[[], Any]) -> Any:
    return function()


@contextmanager
def shard_pool(settings: Settings, scratch: Path) -> Iterator[Executor]:
    if settings.runtime.dask is None:
        with local_pool(settings, scratch) as executor:
            yield executor
        return
    with connect(settings.runtime.dask) as client:
        from distributed import KilledWorker
        from distributed.comm.core import CommClosedError

        progress = Progress("dask")
        while not client.nthreads():
            progress("waiting for the cluster's first worker")
            try:
                client.wait_for_workers(1, timeout=1)
            except TimeoutError:
                continue
        seen = client.run(Path.is_dir, scratch, on_error="ignore")
        if blind := [worker for worker, sees in seen.items() if not sees]:
            raise Unavailable(f"The Dask worker {blind[0]} cannot see {scratch}. Put the store on a shared disk.")
        try:
            yield _Shards(client)
        except KilledWorker as error:
            raise Unavailable("A shard killed several Dask workers. Give them more memory, and run again.") from error
        except (CancelledError, CommClosedError) as error:
            raise Retryable("The Dask scheduler went away. Start it, and run again to resume.") from error


@contextmanager
def connect(address: str) -> Iterator[Any]:
    try:
        import dask
        from prefect_dask import PrefectDaskClient
    except ImportError as error:
        raise Unavailable("runtime.dask needs an extra. Install it with: pip install 'numkb[dask]'") from error
    logging.getLogger("distributed").setLevel(logging.ERROR)
    dask.config.set({"distributed.admin.large-graph-warning-threshold": "1GB"})  # A shard of `parse` carries its lines.
    try:
        client = PrefectDaskClient(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise Unavailable(f"runtime.dask: no Dask scheduler answers at {address}. Start it, or unset this.") from error
    try:
        yield client
    finally:
        client.close()
