"""What running steps need, so that `gc` leaves it alone. A claim ends with its process, however that ends."""

import threading
import uuid
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from numkb.errors import Unavailable
from numkb.storage.backend import Shelf
from numkb.storage.manifest import Record
from numkb.storage.records import read_record, write_record

COLLECTING = "gc"
"""The lock under which claims grow and garbage is collected."""


class _Keys(Record):
    keys: set[str] = set()  # noqa: RUF012


class Claim:
    """A process has one on each store, for as long as anything in it is at work there."""

    def __init__(self, shelf: Shelf) -> None:
        self.shelf, self.name, self.users = shelf, f"claim-{uuid.uuid4().hex[:16]}", 0
        self._keys: set[str] = set()
        self._held = ExitStack()
        self._held.enter_context(shelf.lock(self.name))

    def add(self, keys: Iterable[str]) -> None:
        """From now on, every version with one of these keys stays, with all that it was made from."""
        with self.shelf.lock(COLLECTING, quiet=True):
            self._keys |= set(keys)
            write_record(self.shelf, f"claims/{self.name}.json", _Keys(keys=self._keys))

    def close(self) -> None:
        with self._held, suppress(OSError, Unavailable):
            self.shelf.remove(f"claims/{self.name}.json")
        (self.shelf.root / "locks" / self.name).unlink(missing_ok=True)


_open: dict[str, Claim] = {}
_guard = threading.Lock()


@contextmanager
def claiming(shelf: Shelf) -> Iterator[Claim]:
    with _guard:
        claim = _open[shelf.address] = _open.get(shelf.address) or Claim(shelf)
        claim.users += 1
    try:
        yield claim
    finally:
        with _guard:
            claim.users -= 1
            if not claim.users:
                _open.pop(shelf.address).close()


def claims(shelf: Shelf) -> tuple[set[str], list[str]]:
    """The keys that live processes have claimed, and the files of the dead ones' claims."""
    keys, dead = set(), []
    for name in shelf.names("claims"):
        if not shelf.is_locked(name.removesuffix(".json")):
            dead.append(f"claims/{name}")
        elif claim := read_record(shelf, _Keys, f"claims/{name}"):
            keys |= claim.keys
    return keys, dead
