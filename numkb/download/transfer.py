"""Downloads that resume, are verified, and are not repeated while the remote file stays the same."""

import logging
import re
import shutil
from dataclasses import asdict, astuple, dataclass
from pathlib import Path

import httpx

from numkb.config.settings import PullSettings
from numkb.download.http import Transient, Unreachable, check_url, connect, expect_success, redacted, retrying
from numkb.engine.context import Progress
from numkb.errors import NotFetched, NumkbError
from numkb.storage.files import digest_of, read_cached, write_cached
from numkb.storage.source_files import SourceFile, checksum_of, checksummed, checksums_of
from numkb.storage.store import Store

log = logging.getLogger("numkb")


@dataclass(frozen=True)
class Validators:
    """What a server shows of a file, by which a change can be told."""

    size: int | None = None
    time: str | None = None
    etag: str | None = None


@dataclass(frozen=True)
class _Record:
    sha256: str
    stamp: Validators


@dataclass(frozen=True)
class Remote:
    url: str
    name: str
    checksum: str = ""
    """`algorithm:hex`, where one is published."""


def download(remote: Remote, settings: PullSettings, store: Store, fetch: bool = True) -> SourceFile:
    """The file under `downloads/<checksum>/`, fetched only if the store lacks its present content."""
    check_url(remote.url)
    name = digest_of(remote.checksum or remote.url)[:32]
    record = store.root / "downloads" / "records" / f"{name}.json"
    with store.local.lock(f"download-{name}"):
        if file := _by_checksum(remote, store) if remote.checksum else _by_record(remote, record, settings, store):
            return file
        if not fetch:
            raise NotFetched(f"{remote.name} is to be downloaded")
        with connect(settings) as client:
            transfer = _Transfer(client, remote, store.root / "downloads" / "partial" / name)
            sha256 = retrying(remote.url, transfer.attempt, settings, transfer.size)
        path = _place(store, sha256, remote.name)
        path.parent.mkdir(exist_ok=True)
        transfer.part.replace(path)
        if not remote.checksum:
            write_cached(record, asdict(_Record(sha256, transfer.noted())))
        transfer.note.unlink(missing_ok=True)
        return checksummed(path, store, sha256)


def _by_checksum(remote: Remote, store: Store) -> SourceFile | None:
    """A published checksum tells the right copy, so it needs no record."""
    algorithm, _, expected = remote.checksum.partition(":")
    for folder in sorted(store.root.glob(f"downloads/{'[0-9a-f]' * 16}")):
        if (folder / remote.name).is_file():
            file = checksummed(folder / remote.name, store)
            if checksum_of(file, algorithm, store) == expected:
                return file
    return None


def _by_record(remote: Remote, record: Path, settings: PullSettings, store: Store) -> SourceFile | None:
    known = read_cached(record, _Record)
    if known is None or not (path := _place(store, known.sha256, remote.name)).is_file():
        return None
    if (file := checksummed(path, store)).sha256 != known.sha256:
        return None
    with connect(settings) as client:
        return file if _unchanged(client, remote, known.stamp) else None


def _place(store: Store, sha256: str, name: str) -> Path:
    return store.root / "downloads" / sha256[:16] / name


def _stamp(response: httpx.Response) -> Validators:
    headers = response.headers
    size = headers.get("Content-Range", "").rpartition("/")[2] or headers.get("Content-Length", "")
    return Validators(int(size) if size.isdecimal() else None, headers.get("Last-Modified"), headers.get("ETag"))


def _unchanged(client: httpx.Client, remote: Remote, before: Validators) -> bool:
    try:
        response = client.head(remote.url)
        if response.status_code in (400, 403, 405, 501):  # Signed links and simple servers refuse HEAD.
            with client.stream("GET", remote.url) as response:
                pass
        expect_success(response)
    except (Transient, Unreachable, httpx.HTTPError):
        log.warning("%s does not answer, so the copy downloaded earlier is used", redacted(remote.url))
        return True
    shared = [pair for pair in zip(astuple(_stamp(response)), astuple(before), strict=True) if None not in pair]
    return bool(shared) and all(now == then for now, then in shared)


class _Transfer:
    def __init__(self, client: httpx.Client, remote: Remote, part: Path) -> None:
        self.client, self.remote, self.part = client, remote, part
        self.note = part.with_suffix(".json")
        self.progress = Progress("pull", every=5)
        self.mismatches = 0
        part.parent.mkdir(parents=True, exist_ok=True)

    def size(self) -> int:
        return self.part.stat().st_size if self.part.exists() else 0

    def noted(self) -> Validators:
        return read_cached(self.note, Validators) or Validators()

    def attempt(self) -> str:
        if not self.size() or self.noted().size != self.size():
            self._receive()
        return self._verify()

    def _continues(self, stamp: Validators) -> bool:
        """A host's mirrors differ in ETag and time. Where there is a checksum, it will tell whether the parts fit."""
        before = self.noted()
        if self.remote.checksum:
            return None in (before.size, stamp.size) or before.size == stamp.size
        return before == stamp

    def _receive(self) -> None:
        resumable = self.size() and (self.remote.checksum or self.noted() != Validators())
        headers = {"Range": f"bytes={self.size()}-"} if resumable else {}
        with self.client.stream("GET", self.remote.url, headers=headers) as response:
            if response.status_code == 416 and headers and self.remote.checksum:
                return  # Nothing is left to send, so the part may be whole.
            stamp = _stamp(response)
            start = re.match(r"bytes (\d+)-", response.headers.get("Content-Range", ""))
            resumed = response.status_code == 206
            joins = start is not None and int(start[1]) == self.size() and self._continues(stamp)
            if response.status_code == 416 or (resumed and not joins):
                self.part.unlink(missing_ok=True)
                raise Transient("the file changed during the download")
            expect_success(response)
            if not resumed:
                self.part.unlink(missing_ok=True)
            done, total = self.size(), stamp.size
            self._check_disk((total or 0) - done)
            write_cached(self.note, asdict(stamp))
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
            raise NumkbError(f"{redacted(self.remote.url)}: {cause}, twice over. Set pull.mirror or pull.checksums.")
        return found["sha256"]
