"""Gets published files from their own addresses, or from the folders and URLs of `pull.mirror`."""

import errno
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from numkb.config.settings import PullSettings
from numkb.download.http import Absent, printable, redacted
from numkb.download.transfer import Remote, download
from numkb.errors import NotFetched, NumkbError, raise_all
from numkb.storage.paths import expanded
from numkb.storage.source_files import SourceFile, checksum_of, checksummed
from numkb.storage.store import Store

DEPTH = 2
"""How many levels of subfolders of a mirror are searched."""
LONGEST_NAME = 255

Forms = Sequence[Remote]
"""The forms in which a mirror may hold one file, best first. The first is the one that is published."""


class NotInMirror(NumkbError):
    """No place of `pull.mirror` holds the file."""


def is_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def as_path(text: str) -> Path:
    """The path that a user means. One that cannot be looked at is refused, so `exists` never raises on it."""
    try:
        path = expanded(unquote(urlsplit(text).path) if text.startswith("file://") else text)
        if any(len(part) > LONGEST_NAME for part in path.parts):
            raise OSError(errno.ENAMETOOLONG, os.strerror(errno.ENAMETOOLONG))
        with suppress(FileNotFoundError, NotADirectoryError):
            path.stat()
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise NumkbError(f"{printable(text)} cannot be used as a path ({cause}). Check it, or give another.") from error
    return path


def places(settings: PullSettings) -> list[str]:
    return [each for each in (settings.mirror if isinstance(settings.mirror, list) else [settings.mirror]) if each]


def obtain(wanted: Sequence[Forms | Path], settings: PullSettings, store: Store, fetch: bool) -> list[SourceFile]:
    """Each file on disk, with its checksum verified. One message names all that a mirror of folders lacks."""
    mirror = places(settings)
    urls = [each for each in mirror if is_url(each)]
    folders = [as_path(each) for each in mirror if not is_url(each)]
    held = [
        (each, settings.checksums.get(each.name, "")) if isinstance(each, Path) else _held(each, folders, settings)
        for each in wanted
    ]
    if folders and not urls:
        lacking = [each for each, found in zip(wanted, held, strict=True) if not found and not isinstance(each, Path)]
        raise_all([_lacks(forms, mirror) for forms in lacking], kind=NotInMirror)
    files = []
    for source, found in zip(wanted, held, strict=True):
        if found:
            files.append(verified(checksummed(found[0], store), found[1], store))
        elif not isinstance(source, Path):
            forms = [replace(form, checksum=_checksum(form, settings)) for form in source]
            files.append(
                _served(forms, urls, settings, store, fetch) if urls else download(forms[0], settings, store, fetch)
            )
    return files


def verified(file: SourceFile, checksum: str, store: Store, shown_as: str = "") -> SourceFile:
    if checksum and file.path:
        algorithm, _, expected = checksum.lower().partition(":")
        if (found := checksum_of(file, algorithm, store)) != expected:
            raise NumkbError(
                f"{shown_as or file.path}: its {algorithm} checksum is {found}, not {expected}. "
                "Copy it again, or set pull.checksums."
            )
    return file


def _checksum(form: Remote, settings: PullSettings) -> str:
    return settings.checksums.get(form.name, settings.checksums.get(form.url, form.checksum)).lower()


def _held(forms: Forms, folders: list[Path], settings: PullSettings) -> tuple[Path, str] | None:
    """The file that lies least deep in the folders, and the checksum that it must have."""
    for folder in with_subfolders(folders):
        for form in forms:
            if path := file_in(folder, form.name):
                return path, _checksum(form, settings)
    return None


def file_in(folder: Path, name: str) -> Path | None:
    """Some programs save a download under its name as the URL spells it, with `%3D` for `=`."""
    paths = (folder / each for each in (name, quote(name)))
    return next((path for path in paths if os.access(path, os.F_OK) and path.is_file()), None)


def with_subfolders(folders: list[Path], depth: int = DEPTH) -> Iterator[Path]:
    yield from folders
    for _ in range(depth):
        inner = [each for folder in folders for each in sorted(folder.glob("[!.]*/"))]
        folders = [each for each in inner if os.access(each, os.R_OK | os.X_OK)]
        yield from folders


def _served(forms: Forms, urls: list[str], settings: PullSettings, store: Store, fetch: bool) -> SourceFile:
    """The first form that a server holds. A copy that the store already has goes before any download."""
    remotes = [replace(form, url=_under(url, form.name)) for url in urls for form in forms]
    for remote in remotes:
        with suppress(NotFetched):
            return download(remote, settings, store, fetch=False)
    for remote in remotes:
        with suppress(Absent):
            return download(remote, settings, store, fetch)
    raise NotInMirror(_lacks(forms, places(settings)))


def _under(url: str, name: str) -> str:
    base, mark, query = url.partition("?")
    return f"{base.rstrip('/')}/{quote(name, safe='=')}{mark}{query}"


def _lacks(forms: Forms, mirror: list[str]) -> str:
    names = [form.name for form in forms[1:4]] + ["another spelling"] * (len(forms) > 4)
    others = f" (or {', or '.join(names)})" if names else ""
    where = ", ".join(redacted(each) if is_url(each) else each for each in mirror)
    return (
        f"pull.mirror: {where} lacks {forms[0].name}{others}. "
        "Copy it there, or add the place that holds it: --set 'pull.mirror=[FIRST, SECOND]'."
    )
