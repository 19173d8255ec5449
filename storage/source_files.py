"""Checksums of files on disk, remembered so that an unchanged file is never read again."""

import hashlib
import logging
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from numkb.storage.files import digest_of, read_cached, sha256_of, write_cached
from numkb.storage.stamps import Changed, Stamp, Stamps, stamp_of, unchanged
from numkb.storage.store import Store

log = logging.getLogger("numkb")


@dataclass(frozen=True)
class SourceFile:
    name: str
    sha256: str
    path: Path | None
    """None for the GeoNames dump, which `pull` has yet to write."""
    stamp: Stamp = field(default=(), compare=False)
    """As it was when the file had this checksum. It is empty for a file that the store itself guards."""


@dataclass(frozen=True)
class _Memo:
    stamp: Stamp
    sha256: str


def stamps_of(files: Iterable[SourceFile]) -> Stamps:
    return {file.path: file.stamp for file in files if file.path and file.stamp}


def checksummed(path: Path, store: Store, sha256: str | None = None) -> SourceFile:
    """Checksum a file, unless its size and times are as they were, and note where this content lies."""
    path = path.absolute()
    memo = store.root / "cache" / "checksums" / f"{digest_of(str(path))[:32]}.json"
    stamp = stamp_of(path)
    if (known := read_cached(memo, _Memo)) and known.stamp == stamp:
        sha256 = known.sha256
    else:
        if sha256 is None and (size := path.stat().st_size) > 1 << 30:
            log.info("checksumming %s (%.1f GB)", path.name, size / 1e9)
        with unchanged({path: stamp}):
            sha256 = sha256 or sha256_of(path)
        write_cached(memo, {"stamp": stamp, "sha256": sha256})
    note = _location_note(sha256, store)
    if read_cached(note, str) != str(path):
        write_cached(note, str(path))
    return SourceFile(legible(path.name), sha256, path, stamp)


def legible(name: str) -> str:
    """A file's name may have bytes that are not UTF-8, which no manifest or table can hold."""
    return name.encode(errors="replace").decode()


def checksum_of(file: SourceFile, algorithm: str, store: Store) -> str:
    if algorithm == "sha256":
        return file.sha256
    assert file.path
    memo = store.root / "cache" / "checksums" / f"{file.sha256}.{algorithm}.json"
    if not (found := read_cached(memo, str)):
        with unchanged(stamps_of([file])):
            found = checksums_of(file.path, algorithm)[algorithm]
        write_cached(memo, found)
    return found


def checksums_of(path: Path, *algorithms: str) -> dict[str, str]:
    """Several hashes from one reading."""
    hashes = {name: hashlib.new(name) for name in algorithms}
    with path.open("rb") as file:
        while block := file.read(1 << 22):
            for each in hashes.values():
                each.update(block)
    return {name: each.hexdigest() for name, each in hashes.items()}


def locate(name: str, sha256: str, store: Store, pulled_from: str | None = None) -> SourceFile:
    """The file with this content, where it was last seen or first pulled. Dumps are too large to copy to the store."""
    places = [each for each in (read_cached(_location_note(sha256, store), str), pulled_from) if each]
    for place in places:
        if os.access(place, os.R_OK) and (file := checksummed(Path(place), store)).sha256 == sha256:
            return SourceFile(name, sha256, file.path, file.stamp)
    raise Changed(
        f"{next(iter(places), name)} has moved or changed since it was pulled, so nothing is stored. "
        "Start `numkb run` again."
    )


def _location_note(sha256: str, store: Store) -> Path:
    return store.root / "cache" / "locations" / f"{sha256}.json"
