"""A process worker that ends with its parent, however that ends, and takes its flow runs with it."""

import asyncio
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from numkb.engine.lifeline import lifeline, when_parent_ends

CPU, GPU = "cpu", "gpu"
GRACE_SECONDS = 10
"""The time that a flow run gets to save its state, before it is killed."""


@dataclass(frozen=True)
class Worker:
    pool: str
    name: str
    limit: int | None = None
    gpu: str | None = None
    """The one device that its runs may see."""


@contextmanager
def workers_running(workers: list[Worker], logs: Path) -> Iterator[list["subprocess.Popen[bytes]"]]:
    logs.mkdir(parents=True, exist_ok=True)
    processes = []
    with ExitStack() as stack, lifeline(logs) as line:  # It lets go first, and the stack then waits for them.
        for worker in workers:
            own = {"PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)])}
            own |= {} if worker.gpu is None else {"CUDA_VISIBLE_DEVICES": worker.gpu}
            log = stack.enter_context((logs / f"{worker.pool}.log").open("ab"))
            environment = (
                {"PREFECT_WORKER_QUERY_SECONDS": "2", "PREFECT_WORKER_PREFETCH_SECONDS": "1"} | os.environ | own
            )
            arguments = [worker.pool, worker.name, worker.limit or 0]
            processes.append(stack.enter_context(line.start(__name__, arguments, log, environment, shielded=True)))
        yield processes


def _end() -> None:
    runs = psutil.Process().children(recursive=True)
    for run in runs:
        with suppress(psutil.Error):
            run.terminate()
    for run in psutil.wait_procs(runs, GRACE_SECONDS)[1] + psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            run.kill()
    os._exit(0)


if __name__ == "__main__":
    when_parent_ends(_end)
    from prefect.workers.process import ProcessWorker

    asyncio.run(ProcessWorker(sys.argv[1], name=sys.argv[2], limit=int(sys.argv[3]) or None).start())
