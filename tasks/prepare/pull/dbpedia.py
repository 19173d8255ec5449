"""Chooses the files of `dbpedia`: each by its set of variants, and all from one release."""

import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from itertools import permutations
from pathlib import Path

from numkb.config.settings import PullSettings
from numkb.download.mirror import DEPTH, Forms, as_path, file_in, is_url, places, with_subfolders
from numkb.download.transfer import Remote
from numkb.engine.context import log_once
from numkb.errors import NumkbError
from numkb.storage.store import Store
from numkb.tasks.prepare.pull.databus import Databus

LABELS, TYPES = "dbpedia/generic/labels", "dbpedia/mappings/instance-types"
ARTIFACTS = (
    LABELS,
    TYPES,
    "dbpedia/mappings/mappingbased-objects",
    "dbpedia/mappings/mappingbased-literals",
    "dbpedia/mappings/specific-mappingbased-properties",
)
SPECIFIC = ("inference=specific", "specific", "tag=specific")
"""The spellings of the variant that has only each entity's own class. Until 2019 that file had no such variant."""
ENDINGS = (".ttl.bz2", ".ttl.bzip2", ".ttl.gz", ".ttl")
LABELS_APART = 20
"""Days. The labels come from another extraction than the rest, which in early releases has a date of its own."""


def file_names(artifact: str, language: str) -> list[str]:
    """Every name of the wanted file, best first: its variants in any order, and no other variant beside them."""
    lang = f"lang={language}"
    sets = [*([each, lang] for each in SPECIFIC if artifact == TYPES), [lang]]
    stems = ["_".join([artifact.rpartition("/")[2], *order]) for each in sets for order in permutations(each)]
    return [stem + ending for stem in stems for ending in ENDINGS]


class Folders:
    """The folders of a mirror that are named after a release, as on DBpedia's download server."""

    def __init__(self, folders: list[Path], language: str) -> None:
        self.dated = [each for each in with_subfolders(folders, DEPTH + 1) if _day(each.name)]
        self.language = language

    def __str__(self) -> str:
        return "pull.mirror"

    def versions(self, artifact: str) -> set[str]:
        names = file_names(artifact, self.language)
        return {each.name for each in self.dated if self.file(artifact, each.name, names)}

    def file(self, artifact: str, version: str, names: Sequence[str]) -> Path | None:
        found = (file_in(each, name) for name in names for each in self.dated if each.name == version)
        return next(filter(None, found), None)


def dbpedia(settings: PullSettings, store: Store) -> list[Forms | Path]:
    """The files of one language and release. With a mirror, the Databus is not asked."""
    language, version = settings.dbpedia_language, settings.dbpedia_version
    if not (mirror := places(settings)):
        return _release(Databus(settings, store), version, language)
    tops = [as_path(each) for each in mirror if not is_url(each)]
    folders = Folders(tops, language)
    held = set().union(*map(folders.versions, ARTIFACTS))
    names = [file_names(artifact, language) for artifact in ARTIFACTS]
    loose = all(any(file_in(top, name) for top in tops if not _day(top.name) for name in each) for each in names)
    if held and not (loose and version not in held):
        try:
            return _release(folders, version, language)
        except NumkbError:
            if len(held) > 1 or version not in ("latest", *held):
                raise
    return [[Remote("", name) for name in each] for each in names]


def _release(source: Databus | Folders, version: str, language: str) -> list[Forms | Path]:
    files = _latest(source, language) if version == "latest" else _named(source, version, language)
    return [file if isinstance(file, Path) else [file] for file in files]


def _latest(source: Databus | Folders, language: str) -> list[Remote | Path]:
    """An artifact's newest version may be one that the others lack, or one without this language."""
    for version in _newest_first(set.intersection(*map(source.versions, ARTIFACTS))):
        files: list[Remote | Path] = []
        for artifact in ARTIFACTS:
            if not (file := source.file(artifact, version, file_names(artifact, language))):
                break
            files.append(file)
        else:
            log_once(f"the latest release of DBpedia that has all the files is {version}", logging.INFO)
            return files
    raise NumkbError(
        f"{source} has no release of DBpedia with all {len(ARTIFACTS)} files for lang={language}. "
        "Check pull.dbpedia_language, or name a release with pull.dbpedia_version to see what it lacks."
    )


def _named(source: Databus | Folders, version: str, language: str) -> list[Remote | Path]:
    files = []
    for artifact in ARTIFACTS:
        names = file_names(artifact, language)
        file = source.file(artifact, version, names)
        near = _nearest(source.versions(artifact), version) if not file and artifact == LABELS else None
        if near and near != version and (file := source.file(artifact, near, names)):
            log_once(f"DBpedia has no labels dated {version}, so those of {near} are used")
        if not file:
            known = ", ".join(_newest_first(source.versions(artifact))[:8]) or "none"
            raise NumkbError(
                f"{source} lists no {names[0]} in {artifact}/{version}. Check pull.dbpedia_language and "
                f"pull.dbpedia_version. The newest versions of that artifact: {known}."
            )
        files.append(file)
    return files


def _newest_first(versions: set[str]) -> list[str]:
    return sorted(versions, key=lambda each: ([int(part) for part in re.findall(r"\d+", each)], each), reverse=True)


def _nearest(versions: set[str], version: str) -> str | None:
    wanted = _day(version)
    gaps = [(abs((day - wanted).days), each) for each in versions if wanted and (day := _day(each))]
    return min(gaps)[1] if gaps and min(gaps)[0] <= LABELS_APART else None


def _day(version: str) -> date | None:
    if re.fullmatch(r"\d{4}\.\d\d\.\d\d", version):
        with suppress(ValueError):
            return date(*map(int, version.split(".")))
    return None
