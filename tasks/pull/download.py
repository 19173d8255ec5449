"""Downloads that resume, are verified, and are not repeated while the remote file stays the same."""

import hashlib
import logging
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx

from numkb.errors import NumkbError
from numkb.storage.files import digest_of, read_json, write_json
from numkb.storage.store import Store
from numkb.tasks.context import Progress
from numkb.tasks.pull.http import Transient, Unreachable, connect, expect_success, retrying, shown
from numkb.tasks.pull.local import SourceFile, checked
from numkb.tasks.settings import PullSettings

log = logging.getLogger("numkb")

Stamp = dict[str, Any]
"""The size, time and ETag by which a server shows that a file is unchanged."""


class NotFetched(Exception):
    """A download is needed, and the caller only asked what would happen."""


@dataclass(frozen=True)
class Remote:
    url: str
    name: str
    checksum: str = ""
    """`algorithm:hex`, where one is published."""


def download(remote: Remote, settings: PullSettings, store: Store, fetch: bool = True) -> SourceFile:
    """The file under `downloads/<checksum>/`, fetched only if the store lacks its present content."""
    name = digest_of(remote.checksum or remote.url)[:32]
    record = store.root / "downloads" / "records" / f"{name}.json"
    with store.lock(f"download-{name}"), connect(settings) as client:
        if record.exists():
            known = read_json(record)
            path = _place(store, known["sha256"], remote.name)
            whole = path.exists() and checked(path, store).sha256 == known["sha256"]
            if whole and (remote.checksum or _unchanged(client, remote, known["stamp"])):
                return checked(path, store)
        if not fetch:
            raise NotFetched(f"{remote.name} is to be downloaded")
        transfer = _Transfer(client, remote, store.root / "downloads" / "partial" / name)
        sha256 = retrying(remote.url, transfer.attempt, settings, transfer.size)
        path = _place(store, sha256, remote.name)
        path.parent.mkdir(exist_ok=True)
        transfer.part.replace(path)
        write_json(record, {"sha256": sha256, "stamp": read_json(transfer.note)})
        transfer.note.unlink()
        return checked(path, store, sha256)


def checksums_of(path: Path, *algorithms: str) -> dict[str, str]:
    """Several hashes from one reading."""
    hashes = {name: hashlib.new(name) for name in algorithms}
    with path.open("rb") as file:
        while block := file.read(1 << 22):
            for each in hashes.values():
                each.update(block)
    return {name: each.hexdigest() for name, each in hashes.items()}


def _place(store: Store, sha256: str, name: str) -> Path:
    return store.root / "downloads" / sha256[:16] / name


def _stamp(response: httpx.Response) -> Stamp:
    headers = response.headers
    size = headers.get("Content-Range", "").rpartition("/")[2] or headers.get("Content-Length", "")
    return {
        "size": int(size) if size.isdecimal() else None,
        "time": headers.get("Last-Modified"),
        "etag": headers.get("ETag"),
    }


def _unchanged(client: httpx.Client, remote: Remote, before: Stamp) -> bool:
    try:
        response = client.head(remote.url)
        if response.status_code in (400, 403, 405, 501):  # Signed links and simple servers refuse HEAD.
            with client.stream("GET", remote.url) as response:
                pass
        expect_success(response)
    except (Transient, Unreachable, httpx.HTTPError):
        log.warning("%s does not answer, so the copy downloaded earlier is used", shown(remote.url))
        return True
    now = _stamp(response)
    shared = [name for name in now if now[name] is not None and before[name] is not None]
    return bool(shared) and all(now[name] == before[name] for name in shared)


class _Transfer:
    def __init__(self, client: httpx.Client, remote: Remote, part: Path) -> None:
        self.client, self.remote, self.part = client, remote, part
        self.note = part.with_suffix(".json")
        self.progress = Progress("pull", every=5)
        self.mismatches = 0
        part.parent.mkdir(parents=True, exist_ok=True)

    def size(self) -> int:
        return self.part.stat().st_size if self.part.exists() else 0

    def attempt(self) -> str:
        before: Stamp | None = read_json(self.note) if self.note.exists() and self.size() else None
        if not (before and before["size"] == self.size()):
            self._receive(before)
        return self._verify()

    def _receive(self, before: Stamp | None) -> None:
        headers = {"Range": f"bytes={self.size()}-"} if before else {}
        with self.client.stream("GET", self.remote.url, headers=headers) as response:
            stamp = _stamp(response)
            start = re.match(r"bytes (\d+)-", response.headers.get("Content-Range", ""))
            resumed = response.status_code == 206
            joins = start is not None and int(start[1]) == self.size() and stamp == before
            if response.status_code == 416 or (resumed and not joins):
                self.part.unlink(missing_ok=True)
                raise Transient("the file changed during the download")
            expect_success(response)
            if not resumed:
                self.part.unlink(missing_ok=True)
            done, total = self.size(), stamp["size"]
            self._check_disk((total or 0) - done)
            write_json(self.note, stamp)
            self._report(done, total, always=True)
            with self.part.open("ab") as file:
                for block in response.iter_raw():
                    done += file.write(block)
                    self._report(done, total)
        if total is not None and done != total:
            raise Transient(f"the reply ended after {done:,} of {total:,} bytes")

    def _report(self, done: int, total: int | None, always: bool = False) -> None:
        share = done / total if total else None
        whole = f" of {total / 1e6:,.1f} MB ({share:.0%})" if total else " MB"
        self.progress(f"downloading {self.remote.name}, {done / 1e6:,.1f}{whole}", always, share)

    def _check_disk(self, needed: int) -> None:
        if needed > (free := shutil.disk_usage(self.part.parent).free):
            raise NumkbError(
                f"{self.remote.name} needs {needed / 1e9:,.1f} GB more, but the disk of {self.part.parent} has "
                f"{free / 1e9:,.1f} GB free. Free some space, or give --store a larger disk."
            )

    def _verify(self) -> str:
        algorithm, _, expected = self.remote.checksum.partition(":")
        found = checksums_of(self.part, "sha256", algorithm or "sha256")
        if expected and found[algorithm] != expected:
            self.part.unlink()
            self.mismatches += 1
            cause = f"its {algorithm} checksum is {found[algorithm]}, not {expected}"
            if self.mismatches < 2:
                raise Transient(cause)
            raise NumkbError(f"{shown(self.remote.url)}: {cause}, twice over. Set pull.mirror or pull.checksums.")
        return found["sha256"]
