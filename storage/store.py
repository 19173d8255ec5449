"""The store: immutable versions of each step's output, found by a key. `docs/store.md` gives the layout."""

import logging
import re
import shutil
import sys
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout
from pydantic import ValidationError

from numkb.errors import NumkbError, suggest
from numkb.storage.files import digest_of, read_json, sha256_of, write_json
from numkb.storage.manifest import FORMAT, Manifest, Report, Run, StoredFile, Version

log = logging.getLogger(__name__)

MANIFEST = "manifest.json"
LIBRARIES = ("numkb", "polars", "pyarrow", "numpy", "numba", "pint", "torch", "transformers")
Record = TypeVar("Record", Manifest, Run)


@dataclass(frozen=True)
class Recipe:
    """All that decides a step's output."""

    step: str
    revision: int
    settings: dict[str, Any]
    inputs: Mapping[str, Version]

    @property
    def key(self) -> str:
        digests = {name: version.manifest.digest for name, version in self.inputs.items()}
        return digest_of([self.step, self.revision, self.settings, digests])


@dataclass(frozen=True)
class Draft:
    """A version in the making. It outlives a crash, so that a step can resume from its finished shards."""

    recipe: Recipe
    root: Path
    started: float = field(default_factory=time.monotonic)

    @property
    def out(self) -> Path:
        return self.root / "out"

    @property
    def scratch(self) -> Path:
        return self.root / "scratch"

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.started


class Store:
    def __init__(self, root: str | Path) -> None:
        if re.match(r"[a-z][a-z0-9+]+://", str(root).removeprefix("file://")):
            raise NumkbError("The store must be a folder on a local or mounted disk, not a URL.")
        self.root = Path(str(root).removeprefix("file://")).expanduser().resolve()
        if self.root.exists() and not self.root.is_dir():
            raise NumkbError(f"{self.root} is a file, but a store is a folder. Give --store another path.")

    def find(self, recipe: Recipe) -> Version | None:
        """The version most recently made from this recipe, unless one of its files is gone or cut."""
        pointer = self._pointer(recipe)
        version = self._load(recipe.step, read_json(pointer)) if pointer.exists() else None
        return version if version and _is_whole(version) else None

    def get(self, step: str, version: str) -> Version:
        """A version by its id, or by the start of it."""
        if re.fullmatch("[0-9a-f]+", version) and (exact := self._load(step, version)):
            return exact
        known = self.versions(step)
        matches = [each for each in known if each.manifest.version.startswith(version)]
        if len(matches) == 1:
            return matches[0]
        hint = suggest(version, (each.manifest.version for each in known)) if known else "Start with `numkb run`."
        raise NumkbError(f"{self.root} has {'several versions' if matches else 'no version'} {step}@{version}. {hint}")

    def versions(self, step: str) -> list[Version]:
        """A step's versions, oldest first."""
        found = (self._load(step, folder.name) for folder in (self.root / "versions" / step).glob("*"))
        return sorted((version for version in found if version), key=lambda version: version.manifest.created)

    def lineage(self, version: Version) -> dict[str, Version]:
        """A version and all that it was made from, by step."""
        found = {version.manifest.step: version}
        queue = [version]
        for current in queue:
            for step, id_ in current.manifest.inputs.items():
                if step not in found:
                    found[step] = self.get(step, id_)
                    queue.append(found[step])
        return found

    @contextmanager
    def draft(self, recipe: Recipe) -> Iterator[Draft]:
        """The sole right to build this recipe. A second process waits for it."""
        name = f"{recipe.step}-{recipe.key[:16]}"
        with self.lock(name):
            yield Draft(recipe, self.root / "work" / name)

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        (self.root / "locks").mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.root / "locks" / name)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            log.info("waiting for another run, which is working on %s", name)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def commit(self, draft: Draft, report: Report) -> Version:
        """Turn a draft into a version. The manifest is written last: without it the version does not exist."""
        recipe = draft.recipe
        files = {
            path.relative_to(draft.out).as_posix(): StoredFile(size=path.stat().st_size, sha256=sha256_of(path))
            for path in sorted(draft.out.rglob("*"))
            if path.is_file()
        }
        digest = digest_of({name: file.sha256 for name, file in files.items()})
        id_ = digest_of([recipe.key, digest])[:12]
        version = self._load(recipe.step, id_)
        if draft.scratch.exists():  # Set aside in one move, so that a crash from here on is not resumed from.
            draft.scratch.rename(draft.root / "spent")
        if version is None or not _is_whole(version, checksums=True):
            manifest = Manifest(
                **dict(report),
                step=recipe.step,
                version=id_,
                key=recipe.key,
                digest=digest,
                revision=recipe.revision,
                settings=recipe.settings,
                inputs={name: each.manifest.version for name, each in recipe.inputs.items()},
                files=files,
                created=datetime.now(UTC),
                seconds=round(draft.elapsed, 2),
                libraries=_libraries(),
            )
            version = Version(path=self.root / "versions" / recipe.step / id_, manifest=manifest)
            shutil.rmtree(version.path, ignore_errors=True)
            version.path.parent.mkdir(parents=True, exist_ok=True)
            draft.out.rename(version.path)
            write_json(version / MANIFEST, manifest.model_dump(mode="json"))
        write_json(self._pointer(recipe), id_)
        shutil.rmtree(draft.root)
        return version

    def record_run(self, settings: dict[str, Any], versions: dict[str, str]) -> None:
        run = Run(finished=datetime.now(UTC), settings=settings, versions=versions)
        name = f"{run.finished:%Y%m%dT%H%M%S.%f}-{uuid.uuid4().hex[:6]}.json"
        write_json(self.root / "runs" / name, run.model_dump(mode="json"))

    def runs(self) -> Iterator[Run]:
        """Finished runs, newest first."""
        return (_read(Run, path) for path in sorted((self.root / "runs").glob("*.json"), reverse=True))

    def current(self, step: str) -> Version:
        """The version used by the last finished run that reached this step, or else the newest."""
        for run in self.runs():
            if step in run.versions:
                return self.get(step, run.versions[step])
        if versions := self.versions(step):
            return versions[-1]
        raise NumkbError(f"{self.root} has no version of {step} yet. Make one with `numkb run`, or give --store.")

    def _pointer(self, recipe: Recipe) -> Path:
        return self.root / "keys" / recipe.step / f"{recipe.key}.json"

    def _load(self, step: str, version: str) -> Version | None:
        path = self.root / "versions" / step / version
        return Version(path=path, manifest=_read(Manifest, path / MANIFEST)) if (path / MANIFEST).exists() else None


def _read(kind: type[Record], path: Path) -> Record:
    try:
        record = read_json(path)
        if record["format"] > FORMAT:
            raise NumkbError(
                f"{path} has store format {record['format']}, and this numkb reads up to {FORMAT}. Upgrade numkb."
            )
        return kind.model_validate(record)
    except (ValueError, KeyError, TypeError, ValidationError) as error:
        raise NumkbError(f"{path} is damaged. Delete it, and `numkb run` makes it again.") from error


def _is_whole(version: Version, checksums: bool = False) -> bool:
    for name, stored in version.manifest.files.items():
        path = version / name
        if not path.exists() or path.stat().st_size != stored.size or (checksums and sha256_of(path) != stored.sha256):
            log.warning("%s is missing or damaged, so %s is out of date", path, version)
            return False
    return True


@cache
def _libraries() -> dict[str, str]:
    return {"python": sys.version.split()[0]} | {name: metadata.version(name) for name in LIBRARIES}
