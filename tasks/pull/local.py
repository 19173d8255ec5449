"""Checksums of files on disk, remembered so that an unchanged file is never read again."""

import logging
from dataclasses import dataclass
from pathlib import Path

from numkb.errors import NumkbError
from numkb.storage.files import digest_of, read_json, sha256_of, write_json
from numkb.storage.store import Store

log = logging.getLogger("numkb")


@dataclass(frozen=True)
class SourceFile:
    name: str
    sha256: str
    path: Path | None
    """None for the GeoNames dump, which `pull` has yet to write."""


def checked(path: Path, store: Store, sha256: str | None = None) -> SourceFile:
    """Checksum a file, unless its size and time are as they were, and note where this content lies."""
    path = path.absolute()
    memo = store.root / "cache" / "checksums" / f"{digest_of(str(path))[:32]}.json"
    stat = path.stat()
    stamp = [stat.st_size, stat.st_mtime_ns]
    if memo.exists() and (known := read_json(memo))["stamp"] == stamp:
        sha256 = known["sha256"]
    else:
        if sha256 is None and stat.st_size > 1 << 30:
            log.info("checksumming %s (%.1f GB)", path.name, stat.st_size / 1e9)
        sha256 = sha256 or sha256_of(path)
        write_json(memo, {"stamp": stamp, "sha256": sha256})
    assert sha256 is not None
    note = _location_note(sha256, store)
    if not note.exists() or read_json(note) != str(path):
        write_json(note, str(path))
    return SourceFile(path.name, sha256, path)


def locate(name: str, sha256: str, store: Store) -> Path:
    """Where the file with this content was last seen. Dumps are too large to copy into the store."""
    note = _location_note(sha256, store)
    path = Path(read_json(note)) if note.exists() else None
    if path is None or not path.exists() or checked(path, store).sha256 != sha256:
        raise NumkbError(f"{path or name} has moved or changed since it was pulled. Start `numkb run` again.")
    return path


def _location_note(sha256: str, store: Store) -> Path:
    return store.root / "cache" / "locations" / f"{sha256}.json"
