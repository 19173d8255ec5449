"""Notices a file that changes between the taking of its checksum and the end of the work that reads it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from numkb.errors import NumkbError

Stamp = tuple[int, ...]
Stamps = Mapping[Path, Stamp]


class Changed(NumkbError):
    """What was read is not what the key describes, so nothing that was made from it may be kept."""


def stamp_of(path: Path) -> Stamp:
    """Empty if the file has gone. A copy can set the time of modification back, but not the time of change."""
    try:
        stat = path.stat()
    except OSError:
        return ()
    return stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns


def expect_unchanged(stamps: Stamps) -> None:
    for path, stamp in stamps.items():
        if stamp_of(path) != stamp:
            raise Changed(
                f"{path} changed while it was being read, so nothing that was made from it is stored. "
                "Wait until it is fully written, and run again."
            )


@contextmanager
def unchanged(stamps: Stamps) -> Iterator[None]:
    """A file that is half rewritten can cause any error, so the change is reported in that error's place."""
    expect_unchanged(stamps)
    try:
        yield
    except Exception:
        expect_unchanged(stamps)
        raise
    expect_unchanged(stamps)
