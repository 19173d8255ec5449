"""Runs a step in a process of its own, or in several as a torch process group. The first writes the result."""

import json
import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import asdict
from pathlib import Path
from pkgutil import resolve_name
from typing import IO, Any

import psutil

from numkb.config.settings import Settings
from numkb.engine.context import Context, Progress, listening
from numkb.engine.lifeline import lifeline, when_parent_ends
from numkb.engine.step import Step
from numkb.errors import NumkbError, Retryable, TooLarge, Unavailable
from numkb.storage.files import read_json, write_json
from numkb.storage.manifest import Report
from numkb.storage.store import Store

_KINDS = (Retryable, Unavailable, TooLarge, NumkbError)
"""An error's class decides whether the step is retried and keeps its checkpoint, so it is passed to the parent."""


def in_processes(step: Step, context: Context, processes: int) -> Report:
    folder = context.scratch / "processes"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    job = {
        "step": asdict(step),
        "settings": context.settings.model_dump(mode="json", exclude={"pull"}),
        "store": context.store.address,
        "inputs": {name: version.manifest.version for name, version in context.inputs.items()},
        "external": {name: [_class_of(value), vars(value)] for name, value in context.external.items()},
        "out": str(context.out),
        "processes": processes,
    }
    write_json(folder / "job.json", job)
    environment = (_on_loopback() if processes > 1 else {}) | dict(os.environ)
    with ExitStack() as stack:
        workers, line = [], stack.enter_context(lifeline(folder))
        for rank in range(processes):
            output = stack.enter_context((folder / f"{rank}.log").open("w"))
            worker = line.start(__name__, [folder, rank], output, environment)
            stack.enter_context(worker)
            stack.callback(worker.kill)
            workers.append(worker)
        messages = stack.enter_context((folder / "progress").open("a+"))
        while None in (codes := [worker.poll() for worker in workers]) and not any(codes):
            time.sleep(0.2)
            _relay(messages, context.progress)
        _relay(messages, context.progress)
    for refusal in folder.glob("*.error"):
        kind, message = read_json(refusal)
        raise _KINDS[kind](message)
    if any(codes):
        rank = min((rank for rank, code in enumerate(codes) if code), key=lambda rank: codes[rank] or 0)
        last = (folder / f"{rank}.log").read_text(errors="replace").strip().rpartition("\n")[2]
        which = f"training process {rank}" if processes > 1 else "its process"
        killed = min(code or 0 for code in codes) < 0
        raise (Retryable if killed else Unavailable)(
            f"{step.name}: {which} ended with status {codes[rank]} ({last or 'it said nothing'}). "
            "Run again to resume from the last checkpoint."
        )
    return Report.model_validate(read_json(folder / "report.json"))


def _class_of(value: object) -> str:
    """The external inputs of a step that runs here must be dataclasses of JSON values."""
    return f"{type(value).__module__}:{type(value).__qualname__}"


def _on_loopback() -> dict[str, str]:
    """Keeps a process group's traffic on this machine. Each system has its own name for that interface."""
    for name, addresses in psutil.net_if_addrs().items():
        if any(each.address == "127.0.0.1" for each in addresses):
            return {"GLOO_SOCKET_IFNAME": name, "NCCL_SOCKET_IFNAME": name}
    return {}


def _relay(messages: IO[str], progress: Progress) -> None:
    progress()
    for line in messages.readlines():
        with suppress(ValueError):  # A full disk may have cut the line.
            message, share = json.loads(line)
            progress(message, True, share)


@contextmanager
def _group(folder: Path, rank: int, processes: int, device: str) -> Iterator[None]:
    import torch
    import torch.distributed as dist

    from numkb.models.device import pick_device, share_threads

    if on_gpu := pick_device(device, processes).type == "cuda":
        torch.cuda.set_device(rank)
    share_threads(processes)
    meeting = dist.FileStore(str(folder / "group"), processes)  # type: ignore[attr-defined]
    backend = "nccl" if on_gpu and dist.is_nccl_available() else "gloo"  # Windows has no NCCL.
    dist.init_process_group(backend, store=meeting, world_size=processes, rank=rank)
    yield
    dist.destroy_process_group()


def _work(folder: Path, rank: int, job: dict[str, Any]) -> None:
    settings, store, processes = Settings.model_validate(job["settings"]), Store(job["store"]), job["processes"]
    out = folder / f"unused-{rank}" if rank else Path(job["out"])
    out.mkdir(exist_ok=True)

    def report_progress(message: str, share: float | None) -> None:
        with (folder / "progress").open("a") as file:
            print(json.dumps([message, share]), file=file)

    listening.set(None if rank else report_progress)
    inputs = {name: store.get(name, version) for name, version in job["inputs"].items()}
    external = {name: resolve_name(kind)(**fields) for name, (kind, fields) in job["external"].items()}
    step = Step(**job["step"])
    context = Context(settings, store, inputs, external, out, folder.parent, Progress(step.name))
    with _group(folder, rank, processes, settings.runtime.device) if processes > 1 else nullcontext():
        report = step(context)
        if not rank:
            write_json(folder / "report.json", report.model_dump(mode="json"))


if __name__ == "__main__":
    when_parent_ends(lambda: os._exit(1))
    try:
        _work(Path(sys.argv[1]), int(sys.argv[2]), read_json(Path(sys.argv[1]) / "job.json"))
    except NumkbError as error:
        kind = next(number for number, each in enumerate(_KINDS) if isinstance(error, each))
        write_json(Path(sys.argv[1]) / f"{sys.argv[2]}.error", [kind, str(error)])
        sys.exit(1)
