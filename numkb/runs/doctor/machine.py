"""Checks Python, memory, the disk and the store, and writes nothing."""

import os
import platform
import shutil
import sys
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

import psutil
from packaging.requirements import Requirement

from numkb.storage.store import Store

GB = 10**9
LEAST_MEMORY = 2.7 * GB
"""The peak of the default run, and a little for the system."""
LEAST_DISK = 2 * GB
"""The default run's store and its encoder, with room to work."""
CONTAINER_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))


class Finding(NamedTuple):
    found: str
    remedy: str | None = None
    """None if all is well."""


def check_python() -> Finding:
    found = f"{platform.python_version()} on {platform.system()} {platform.machine()}"
    if sys.maxsize < 1 << 32:
        return Finding(f"{found}, in 32 bits", "Install a 64-bit Python, 3.11 or later, and numkb in it.")
    if unmet := [str(each) for each in map(Requirement, metadata.requires("numkb") or []) if not _is_met(each)]:
        names = " ".join(f'"{each.partition(";")[0]}"' for each in unmet)
        return Finding(
            f"{found}, but a package is missing or of another version", f"Run: python -m pip install {names}"
        )
    return Finding(found)


def _is_met(requirement: Requirement) -> bool:
    """FAISS has a check of its own, since either build will do."""
    if requirement.name == "faiss-cpu" or (requirement.marker and not requirement.marker.evaluate({"extra": ""})):
        return True
    try:
        return requirement.specifier.contains(metadata.version(requirement.name), prereleases=True)
    except metadata.PackageNotFoundError:
        return False


def check_memory() -> Finding:
    memory = psutil.virtual_memory()
    total = memory.total
    for path in CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # There is no such file, or it says `max`.
            total = min(total, int(path.read_bytes()))
    limited = total < memory.total
    found = f"{total / GB:.1f} GB" + (" for this container" if limited else f", {memory.available / GB:.1f} GB free")
    if total >= LEAST_MEMORY:
        return Finding(found)
    return Finding(
        found,
        f"The default run needs {LEAST_MEMORY / GB:.1f} GB. "
        + ("Raise the container's limit" if limited else "Use a larger machine")
        + ", or train less at once, as with `numkb run --until train-planner --set runtime.workers=1`.",
    )


def check_disk(root: Path) -> Finding:
    folder = _nearest(root)
    free = shutil.disk_usage(folder).free
    found = f"{free / GB:,.1f} GB free at {folder}"
    if free >= LEAST_DISK:
        return Finding(found)
    return Finding(
        found,
        f"Even the default run needs {LEAST_DISK / GB:.0f} GB. Run `numkb gc`, or give --store a folder on another "
        "disk. For a store on S3, NUMKB_CACHE names that folder.",
    )


def check_store(store: Store) -> Finding:
    """Of the last run's files, only the sizes are looked at. `numkb verify` reads them all."""
    folder = _nearest(store.root)
    if not folder.is_dir() or not os.access(folder, os.R_OK | os.W_OK | os.X_OK):
        cause = "cannot be written" if folder.is_dir() else "is a file"
        return Finding(f"{folder} {cause}", "Give --store another folder, or change this one's permissions.")
    if not store.exists():
        return Finding(f"{store.address} has no version yet; `numkb run` makes the first")
    last = next(store.runs(), None)
    if damaged := [step for step, id_ in (last.versions if last else {}).items() if not _is_whole(store, step, id_)]:
        return Finding(
            f"{store.address} has missing or damaged files of {', '.join(damaged)}",
            "`numkb verify` names them. The run that made them, started again, rebuilds them.",
        )
    count = sum(len(store.ids(step)) for step in store.steps())
    return Finding(f"{store.address} has {count:,} version{'s' * (count != 1)}")


def _is_whole(store: Store, step: str, id_: str) -> bool:
    if (version := store.load(step, id_, quiet=True)) is None:
        return False
    sizes = {name: stamp.size for name, stamp in store.backend.stamps(version.manifest.place).items()}
    files = {} if f"{step}@{id_}" in store.label.bare else version.manifest.files
    return all(sizes.get(name) == file.size for name, file in files.items())


def _nearest(path: Path) -> Path:
    return next(each for each in (path, *path.parents) if os.path.exists(each))  # noqa: PTH110 (it never raises)
