"""Small published files that are needed unpacked, whether they come plain, gzipped or inside an archive."""

import gzip
import tarfile
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from numkb.config.settings import PullSettings
from numkb.download.converted import converted
from numkb.download.mirror import NotInMirror, obtain, places, verified
from numkb.download.transfer import Remote
from numkb.errors import NotFetched, NumkbError
from numkb.storage.source_files import SourceFile, checksummed
from numkb.storage.store import Store

MAX_PART = 1 << 30


@dataclass(frozen=True)
class Part:
    name: str
    checksum: str
    """Of the unpacked content, or empty."""
    home: str | Remote
    """The file's URL, or the zip or tar archive that it is published in."""

    def forms(self) -> list[Remote]:
        """A form that is not published has no address of its own: only a mirror can hold it."""
        plain = Remote(self.home if isinstance(self.home, str) else "", self.name, self.checksum)
        return [*([] if isinstance(self.home, str) else [self.home]), plain, Remote("", f"{self.name}.gz")]


WEBQSP = Remote(
    "https://download.microsoft.com/download/F/5/0/F5012144-A4FB-4084-897F-CFDA99C60BDF/WebQSP.zip",
    "WebQSP.zip",
    "sha256:95cb9cd2f6b4e1116ba4bec348f08a7f5ca2a5df4f223ea5af3f9b25a971b0ee",
)
WEBQSP_PARTS = {
    split: Part(f"WebQSP.{split}.json", f"sha256:{sha256}", WEBQSP)
    for split, sha256 in [
        ("train", "a01f87fa7808d2e90ccdf758b8eefbb882f3f92a8f386058ad6fd153c1589ed0"),
        ("test", "856f50eb1ede43b799b10ddd0a980e72c88475b1a2259491af57e5db410ded52"),
    ]
}


def part_files(parts: Sequence[Part], settings: PullSettings, store: Store, fetch: bool) -> list[SourceFile]:
    """Each part as a plain file, which is the same whatever form it came in."""
    files = obtain([part.forms() for part in parts], settings, store, fetch)
    return [
        file if file.name == part.name else _unpacked(part, file, settings, store)
        for part, file in zip(parts, files, strict=True)
    ]


def mirrored(part: Part, settings: PullSettings, store: Store, fetch: bool) -> SourceFile | None:
    """A part that a mirror may or may not hold. A damaged copy or a server's outage is still an error."""
    try:
        return part_files([part], settings, store, fetch)[0] if places(settings) else None
    except (NotFetched, NotInMirror):
        return None


def _unpacked(part: Part, packed: SourceFile, settings: PullSettings, store: Store) -> SourceFile:
    assert packed.path
    path = packed.path
    folder = converted(f"unpacked-{part.name}", [packed], lambda out: _unpack(path, out / part.name), store)
    # An archive's own checksum has vouched for all that it holds.
    vouched = isinstance(part.home, Remote) and part.home.name == packed.name and part.home.checksum
    checksum = settings.checksums.get(part.name, "" if vouched else part.checksum)
    return verified(checksummed(folder / part.name, store), checksum, store, f"{part.name} in {path}")


def _unpack(packed: Path, target: Path) -> None:
    try:
        with ExitStack() as stack, target.open("wb") as file:
            content = _open(packed, target.name, stack)
            while block := content.read(1 << 22):
                if file.tell() + file.write(block) > MAX_PART:
                    raise NumkbError(f"{target.name} in {packed} is larger than the limit of {MAX_PART >> 30} GiB.")
    except (EOFError, gzip.BadGzipFile, zlib.error, tarfile.TarError, zipfile.BadZipFile) as error:
        raise NumkbError(f"{packed} is cut short or damaged ({error}). Download or copy it again.") from error


def _open(packed: Path, name: str, stack: ExitStack) -> IO[bytes] | gzip.GzipFile:
    """A member is only read, so the paths in an archive never reach the disk."""
    if packed.name == f"{name}.gz":
        return stack.enter_context(gzip.open(packed))
    if packed.suffix == ".zip":
        archive = stack.enter_context(zipfile.ZipFile(packed))
        return archive.open(_member(archive.namelist(), name, packed))
    tar = stack.enter_context(tarfile.open(packed))  # noqa: SIM115
    content = tar.extractfile(_member([each.name for each in tar if each.isfile()], name, packed))
    assert content
    return content


def _member(members: list[str], name: str, packed: Path) -> str:
    if not (found := [each for each in members if each.rpartition("/")[2] == name]):
        raise NumkbError(f"{packed} holds no {name}. Download or copy it again.")
    return min(found, key=lambda each: each.count("/"))
