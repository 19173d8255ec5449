"""The store: immutable versions of each step's output, found by a key. `docs/store.md` gives the layout."""

import logging
import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from numkb.errors import NumkbError, suggest
from numkb.storage.backend import Backend
from numkb.storage.drafts import Draft, identity
from numkb.storage.drafts import Recipe as Recipe
from numkb.storage.integrity import flaws, mark_verified
from numkb.storage.leases import Lease, leasing
from numkb.storage.manifest import LABEL, MANIFEST, Label, Manifest, Report, Run, Version, place_of
from numkb.storage.paths import expanded
from numkb.storage.records import Damaged, read_if_valid, read_record, write_record
from numkb.storage.s3 import S3Backend

log = logging.getLogger(__name__)


class Store:
    def __init__(self, root: str | Path) -> None:
        self.backend = _backend_at(str(root))
        self.address, self.root = self.backend.address, self.backend.root
        """The store's folder or URL, and its folder on this machine."""
        self.local = Backend(self.root)
        self.remote = self.address != self.local.address
        label = read_if_valid(self.backend, Label, LABEL)
        self.label, self._labelled = label or Label(), label is not None

    def exists(self) -> bool:
        """Whether numkb has written here. An older release left no label."""
        return self._labelled or bool(set(self.backend.names("keys")) & set(self.steps()))

    def find(self, recipe: Recipe) -> Version | None:
        """The version most recently made from this recipe, unless one of its files is damaged."""
        version = self.made_from(recipe)
        return version if version and self._is_whole(version.manifest) else None

    def made_from(self, recipe: Recipe) -> Version | None:
        id_ = re.search(rb"[0-9a-f]+", self.backend.read(pointer_name(recipe.step, recipe.key)) or b"")
        return self.load(recipe.step, id_[0].decode()) if id_ else None

    def load(self, step: str, version: str, quiet: bool = False) -> Version | None:
        """None if its manifest is missing or damaged."""
        place = place_of(step, version)
        name = f"{place}/{MANIFEST}"
        try:
            manifest = read_record(self.backend, Manifest, name)
            if manifest is None:
                return None
            if identity(manifest.key, manifest.files) == (manifest.digest, version):
                return Version(manifest, self.backend.where(place), self._fetch)
        except Damaged:
            pass
        log.log(logging.DEBUG if quiet else logging.WARNING, "%s is damaged", self.backend.where(name))
        return None

    def get(self, step: str, version: str) -> Version:
        """A version by its id, or by the start of it."""
        if re.fullmatch("[0-9a-f]+", version) and (exact := self.load(step, version)):
            return exact
        known = self.versions(step)
        matches = [each for each in known if each.manifest.version.startswith(version)]
        if len(matches) == 1:
            return matches[0]
        hint = suggest(version, (each.manifest.version for each in known)) if known else "Start with `numkb run`."
        raise NumkbError(
            f"{self.address} has {'several versions' if matches else 'no version'} {step}@{version}. {hint}"
        )

    def steps(self) -> list[str]:
        return self.backend.names("versions")

    def ids(self, step: str) -> list[str]:
        """Of the step's folders, whether they have a sound manifest or not."""
        return [name for name in self.backend.names(f"versions/{step}") if re.fullmatch("[0-9a-f]{12}", name)]

    def versions(self, step: str) -> list[Version]:
        """A step's versions, oldest first."""
        found = (self.load(step, name) for name in self.ids(step))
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

    def leasing(self) -> AbstractContextManager[Lease]:
        return leasing(self.backend)

    @contextmanager
    def draft(self, recipe: Recipe) -> Iterator[Draft]:
        """The sole right to build this recipe. A second process waits for it."""
        name = f"{recipe.step}-{recipe.key[:16]}"
        with self.leasing() as lease:
            lease.add([recipe.key, *(each.manifest.key for each in recipe.inputs.values())])
            with self.backend.lock(name):
                yield Draft(recipe, self.root / "work" / name)

    def commit(self, draft: Draft, report: Report) -> Version:
        """Turn a draft into a version. The manifest is written last: without it the version does not exist."""
        manifest = draft.manifest(report)
        known = self.load(manifest.step, manifest.version)
        if fresh := known is None or bool(flaws(self.backend, known.manifest, thorough=True)):
            manifest = known.manifest if known else manifest
            for name in manifest.files:
                self.backend.upload(draft.out / name, f"{manifest.place}/{name}")
        if draft.scratch.exists():  # Set aside in one move, so that a crash from here on is not resumed from.
            draft.scratch.rename(draft.root / "spent")
        if fresh:
            self._publish(draft, manifest)
        self.backend.write(pointer_name(manifest.step, manifest.key), manifest.version)
        shutil.rmtree(draft.root)
        return self.get(manifest.step, manifest.version)

    def record_run(self, settings: dict[str, Any], versions: dict[str, str]) -> None:
        """A run that repeats the last one leaves no record. Its versions are leased until the record protects them."""
        last = next(self.runs(), None)
        if last is None or (last.settings, last.versions) != (settings, versions):
            with self.leasing() as lease:
                lease.add([self.get(step, id_).manifest.key for step, id_ in versions.items()])
                run = Run(finished=datetime.now(UTC), settings=settings, versions=versions)
                write_record(self.backend, f"runs/{run.finished:%Y%m%dT%H%M%S.%f}-{uuid.uuid4().hex[:6]}.json", run)

    def runs(self) -> Iterator[Run]:
        """Finished runs, newest first."""
        names = reversed(self.backend.names("runs"))
        return (run for name in names if (run := read_if_valid(self.backend, Run, f"runs/{name}")))

    def current(self, step: str) -> Version:
        """The version used by the last finished run that reached this step, or else the newest."""
        for run in self.runs():
            if step in run.versions:
                return self.get(step, run.versions[step])
        if versions := self.versions(step):
            return versions[-1]
        raise NumkbError(f"{self.address} has no version of {step} yet. Make one with `numkb run`, or give --store.")

    def _publish(self, draft: Draft, manifest: Manifest) -> None:
        """Files replace damaged ones one by one, so that what was made from a version never loses its manifest."""
        if not self._labelled:
            write_record(self.backend, LABEL, self.label)
        for name in manifest.files:
            (target := self.root / manifest.place / name).parent.mkdir(parents=True, exist_ok=True)
            (draft.out / name).replace(target)
        for backend in (self.local, self.backend) if self.remote else (self.backend,):
            mark_verified(backend, manifest)
        write_record(self.backend, f"{manifest.place}/{MANIFEST}", manifest)

    def _is_whole(self, manifest: Manifest) -> bool:
        for name, flaw in (found := flaws(self.backend, manifest)).items():
            log.warning("%s %s, so %s is out of date", self.backend.where(name), flaw, manifest.step)
        return not found

    def _fetch(self, manifest: Manifest) -> Path:
        if (found := flaws(self.local, manifest)) and self.remote:
            with self.local.lock(f"fetch-{manifest.step}-{manifest.version}", quiet=True):
                log.info("fetching %s@%s (%.1f MB)", manifest.step, manifest.version, manifest.size / 1e6)
                for name in flaws(self.local, manifest):
                    self.backend.download(name)
            if found := flaws(self.local, manifest):
                flaws(self.backend, manifest, thorough=True)  # So that the next run knows of it.
        for name, flaw in found.items():
            if f"{manifest.step}@{manifest.version}" in self.label.bare:
                raise NumkbError(f"{self.address} is an exported model, which has no files of {manifest.step}.")
            raise Damaged(f"{self.backend.where(name)} {flaw}. The run that made it, started again, rebuilds it.")
        return self.root / manifest.place


def pointer_name(step: str, key: str) -> str:
    return f"keys/{step}/{key}.json"


def _backend_at(address: str) -> Backend:
    if address.startswith("s3://"):
        return S3Backend(address)
    if re.match(r"[a-z][a-z0-9+]+://", address := address.removeprefix("file://")):
        raise NumkbError("The store must be a folder on a local or mounted disk, or a URL like s3://BUCKET/PREFIX.")
    root = Path(os.path.realpath(expanded(address)))  # `resolve` would raise on a loop of links.
    if root.exists() and not root.is_dir():
        raise NumkbError(f"{root} is a file, but a store is a folder. Give --store another path.")
    return Backend(root)
