"""Reads what a Databus lists: an artifact's versions, and a version's files."""

import json
import logging
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any
from urllib.parse import quote, unquote

from numkb.config.settings import PullSettings
from numkb.download.http import Absent, Unreachable, check_url, connect, expect_success, redacted, retrying
from numkb.download.transfer import Remote
from numkb.errors import NumkbError
from numkb.storage.files import digest_of, read_cached, write_cached
from numkb.storage.store import Store

log = logging.getLogger("numkb")


class Databus:
    """An artifact is named by its path, as in `dbpedia/generic/labels`."""

    def __init__(self, settings: PullSettings, store: Store) -> None:
        check_url(settings.databus, "pull.databus")
        self.settings, self.store, self.url = settings, store, settings.databus.rstrip("/")

    def __str__(self) -> str:
        return redacted(self.url)

    def versions(self, artifact: str) -> set[str]:
        try:
            return _versions(self._page(artifact, lambda saved: False))
        except Absent as error:
            raise NumkbError(f"{self} has no artifact {artifact}. Check pull.databus, or set pull.mirror.") from error

    def file(self, artifact: str, version: str, names: Sequence[str]) -> Remote | None:
        """The first of these names that the version lists. A file, once it is listed, is taken not to change."""
        try:
            page = self._page(f"{artifact}/{quote(version)}", lambda saved: bool(_file(saved, names)))
        except Absent:
            return None
        return _file(page, names)

    def _page(self, path: str, suffices: Callable[[object], bool]) -> object:
        """A JSON-LD page, read as plain JSON so that no context is fetched."""
        url = f"{self.url}/{path}"
        place = self.store.root / "cache" / "databus" / f"{digest_of(url)[:32]}.json"
        saved = read_cached(place, object)
        if not (_versions(saved) or _files(saved)):
            saved = None
        elif suffices(saved):
            return saved
        with connect(self.settings) as client:

            def attempt() -> bytes:
                response = client.get(url, headers={"Accept": "application/ld+json"})
                expect_success(response)
                return response.content

            try:
                patience = self.settings.model_copy(update={"retries": 0}) if saved else self.settings
                page = json.loads(retrying(url, attempt, patience))
                write_cached(place, page)
            except Unreachable:
                if not saved:
                    raise
                log.warning("%s does not answer, so its earlier listing is used", redacted(url))
                return saved
            except ValueError as error:
                raise NumkbError(f"{redacted(url)} did not answer with JSON-LD. Check pull.databus.") from error
        return page


def _versions(page: object) -> set[str]:
    listed = [node.get("hasVersion", []) for node in _nodes(page)]
    ids = [each for value in listed for each in (value if isinstance(value, list) else [value])]
    return {_last_segment(_text(each)) for each in ids} - {""}


def _files(page: object) -> dict[str, Remote]:
    """By the name in their id, which may differ from the name on the server that holds them."""
    files = {}
    for node in _nodes(page):
        id_, address, checksum = (_text(node.get(key)) for key in ("file", "downloadURL", "sha256sum"))
        if name := _last_segment(id_ or address):
            files[name] = Remote(address or id_, name, checksum and f"sha256:{checksum.lower()}")
    return files


def _file(page: object, names: Sequence[str]) -> Remote | None:
    files = _files(page)
    return next((files[name] for name in names if name in files), None)


def _last_segment(url: str) -> str:
    return unquote(url.rpartition("/")[2])


def _nodes(value: Any) -> Iterator[dict[str, Any]]:
    """Every object in a document, with prefixes and namespaces cut from its keys."""
    if isinstance(value, dict):
        yield {re.split("[:#/]", key)[-1]: item for key, item in value.items()}
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _nodes(item)


def _text(value: Any) -> str:
    if isinstance(value, list) and value:
        return _text(value[0])
    if isinstance(value, dict):
        return _text(value.get("@id") or value.get("@value"))
    return value if isinstance(value, str) else ""
