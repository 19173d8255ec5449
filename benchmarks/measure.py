"""Times a function, or a command with all its processes. As a script: python -m benchmarks.measure COMMAND..."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil


def seconds(action: Callable[[], object], repeats: int = 1) -> float:
    """The median."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


@dataclass(frozen=True)
class Usage:
    seconds: float
    memory: int
    """The highest sum of resident bytes over the processes, Prefect's server included, sampled ten times a second."""
    disk: int
    """The most bytes seen in the watched folder."""


def bytes_in(folder: Path) -> int:
    total = 0
    with suppress(FileNotFoundError):
        for path in folder.rglob("*"):
            with suppress(FileNotFoundError):
                total += path.stat().st_size
    return total


def usage(command: Sequence[object], watch: Path | None = None, quiet: bool = True) -> Usage:
    start, memory, disk, samples = time.perf_counter(), 0, 0, 0
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL if quiet else None)
    while process.poll() is None:
        with suppress(psutil.Error):
            memory = max(memory, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
        if watch and (samples := samples + 1) % 50 == 0:
            disk = max(disk, bytes_in(watch))
        time.sleep(0.1)
    if process.returncode:
        sys.exit(process.returncode)
    return Usage(time.perf_counter() - start, memory, disk)


if __name__ == "__main__":
    used = usage(sys.argv[1:], quiet=False)
    print(f"{used.seconds:.1f} s, peak memory {used.memory / 1e9:.2f} GB")
