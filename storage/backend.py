"""Where a store's files lie. This is a folder; `bucket.py` has the same methods for S3."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from numkb.storage.files import sha256_of, write_json

log = logging.getLogger(__name__)


class Stamp(NamedTuple):
    """What shows, without reading a file, that it is as it was."""

    size: int
    mark: str


class Busy(Exception):
    """Another process holds the lock."""


class Backend:
    """A name is a path within the store, with forward slashes."""

    def __init__(self, root: Path) -> None:
        self.root, self.address = root, str(root)

    def where(self, name: str) -> str:
        return str(self.root / name)

    def read(self, name: str) -> bytes | None:
        try:
            return (self.root / name).read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return None

    def write(self, name: str, value: Any) -> None:
        write_json(self.root / name, value)

    def names(self, folder: str) -> list[str]:
        """A folder's files and folders, in order, less the hidden ones."""
        return sorted(path.name for path in (self.root / folder).glob("[!.]*"))

    def stamps(self, folder: str) -> dict[str, Stamp]:
        """Of every file under a folder."""
        top = self.root / folder
        found = {path.relative_to(top).as_posix(): path.stat() for path in top.rglob("*") if path.is_file()}
        return {name: Stamp(stat.st_size, str(stat.st_mtime_ns)) for name, stat in found.items()}

    def sha256(self, name: str) -> str:
        return sha256_of(self.root / name)

    def remove(self, name: str) -> None:
        if (path := self.root / name).is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)

    def upload(self, path: Path, name: str) -> None:
        """A folder is its own copy on this machine, so nothing is sent."""

    def download(self, name: str) -> None:
        """Nor is anything fetched."""

    @contextmanager
    def lock(self, name: str, wait: bool = True, quiet: bool = False) -> Iterator[None]:
        """It ends with its process, however that ends. Without `wait`, raises `Busy`."""
        (self.root / "locks").mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.root / "locks" / name, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            self._await(name, wait, quiet)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def is_locked(self, name: str) -> bool:
        try:
            with self.lock(name, wait=False):
                return False
        except Busy:
            return True

    def _await(self, name: str, wait: bool, quiet: bool) -> None:
        if not wait:
            raise Busy(name) from None
        if not quiet:
            log.info("waiting for another run, which is working on %s", name)
