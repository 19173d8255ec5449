"""The sources that have a name, and where their files are published."""

import json
import logging
import re
from collections.abc import Iterator
from typing import Any

from numkb.errors import NumkbError
from numkb.storage.files import digest_of, read_json, write_json
from numkb.storage.store import Store
from numkb.tasks.pull.download import Remote
from numkb.tasks.pull.http import Unreachable, connect, expect_success, retrying, shown
from numkb.tasks.pull.mirror import places
from numkb.tasks.settings import PullSettings

log = logging.getLogger("numkb")

FREEBASE = Remote(
    "https://archive.org/download/freebase-rdf-latest/freebase-rdf-latest.gz",
    "freebase-rdf-latest.gz",
    "sha1:d1950f3c966932358a79a02cd1d56ae3165b26f4",
)
DBPEDIA = (
    ("generic", "labels", ""),
    ("mappings", "instance-types", "_specific"),
    ("mappings", "mappingbased-objects", ""),
    ("mappings", "mappingbased-literals", ""),
    ("mappings", "specific-mappingbased-properties", ""),
)
"""The Databus group, artifact and variant of each file of `dbpedia`."""


def dbpedia(settings: PullSettings, store: Store) -> list[Remote]:
    """The files of one language and version, with the checksums that the Databus gives.

    A mirror holds one version under the files' own names, so with a mirror the Databus is not asked.
    """
    remotes = []
    for group, artifact, variant in DBPEDIA:
        stem = f"{artifact}_lang={settings.dbpedia_language}{variant}.ttl"
        address = f"{settings.databus.rstrip('/')}/dbpedia/{group}/{artifact}"
        if places(settings):
            remotes.append(Remote(f"{address}/{settings.dbpedia_version}/{stem}.bz2", f"{stem}.bz2"))
            continue
        version = settings.dbpedia_version
        if version == "latest":
            version = _latest(address, _document(address, settings, store, changes=True))
        document = _document(f"{address}/{version}", settings, store, changes=False)
        for node in _nodes(document):
            file = _text(node.get("file")) or _text(node.get("downloadURL"))
            if re.search(rf"/{re.escape(stem)}\.(bz2|bzip2)$", file.replace("%3D", "=")):
                checksum = _text(node.get("sha256sum")).lower()
                url = _text(node.get("downloadURL")) or file
                remotes.append(Remote(url, f"{stem}.bz2", checksum and f"sha256:{checksum}"))
                break
        else:
            raise NumkbError(
                f"{shown(address)}/{version} lists no {stem}.bz2. Check pull.dbpedia_language and pull.dbpedia_version."
            )
    return remotes


def _latest(address: str, document: Any) -> str:
    versions: list[str] = []
    for node in _nodes(document):
        listed = node.get("hasVersion", [])
        versions += [_text(each).rpartition("/")[2] for each in (listed if isinstance(listed, list) else [listed])]
    if not versions:
        raise NumkbError(f"{shown(address)} lists no version. Name one with pull.dbpedia_version.")
    return max(versions, key=lambda version: [int(number) for number in re.findall(r"\d+", version)])


def _document(url: str, settings: PullSettings, store: Store, changes: bool) -> Any:
    """A JSON-LD page, read as plain JSON so that no context is fetched. A version's page never changes."""
    saved = store.root / "cache" / "databus" / f"{digest_of(url)[:32]}.json"
    if saved.exists() and not changes:
        return read_json(saved)
    with connect(settings) as client:

        def attempt() -> bytes:
            response = client.get(url, headers={"Accept": "application/ld+json"})
            expect_success(response)
            return response.content

        try:
            patience = settings.model_copy(update={"retries": 0}) if saved.exists() else settings
            write_json(saved, json.loads(retrying(url, attempt, patience)))
        except Unreachable:
            if not saved.exists():
                raise
            log.warning("%s does not answer, so its earlier list of versions is used", shown(url))
        except ValueError as error:
            raise NumkbError(f"{shown(url)} did not answer with JSON-LD. Check pull.databus.") from error
    return read_json(saved)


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
