"""What running steps need, so that `gc` leaves it alone. A lease ends with its process, however that ends."""

import threading
import uuid
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from numkb.errors import Unavailable
from numkb.storage.backend import Backend
from numkb.storage.manifest import Record
from numkb.storage.records import read_record, write_record

COLLECTING = "gc"
"""The lock under which leases grow and garbage is collected."""


class _Keys(Record):
    keys: set[str] = set()  # noqa: RUF012


class Lease:
    """A process has one on each store, for as long as anything in it is at work there."""

    def __init__(self, backend: Backend) -> None:
        self.backend, self.name, self.users = backend, f"claim-{uuid.uuid4().hex[:16]}", 0
        self._keys: set[str] = set()
        self._held = ExitStack()
        self._held.enter_context(backend.lock(self.name))

    def add(self, keys: Iterable[str]) -> None:
        """From now on, every version with one of these keys stays, with all that it was made from."""
        with self.backend.lock(COLLECTING, quiet=True):
            self._keys |= set(keys)
            write_record(self.backend, f"claims/{self.name}.json", _Keys(keys=self._keys))

    def close(self) -> None:
        with self._held, suppress(OSError, Unavailable):
            self.backend.remove(f"claims/{self.name}.json")
        (self.backend.root / "locks" / self.name).unlink(missing_ok=True)


_open: dict[str, Lease] = {}
_guard = threading.Lock()


@contextmanager
def leasing(backend: Backend) -> Iterator[Lease]:
    with _guard:
        lease = _open[backend.address] = _open.get(backend.address) or Lease(backend)
        lease.users += 1
    try:
        yield lease
    finally:
        with _guard:
            lease.users -= 1
            if not lease.users:
                _open.pop(backend.address).close()


def leases(backend: Backend) -> tuple[set[str], list[str]]:
    """The keys that live processes have leased, and the files of the dead ones' leases."""
    keys, dead = set(), []
    for name in backend.names("claims"):
        if not backend.is_locked(name.removesuffix(".json")):
            dead.append(f"claims/{name}")
        elif lease := read_record(backend, _Keys, f"claims/{name}"):
            keys |= lease.keys
    return keys, dead
