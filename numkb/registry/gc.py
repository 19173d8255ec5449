"""Removes what no alias, recent run or running step needs."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from numkb.errors import NumkbError
from numkb.registry.names import model_version
from numkb.storage.aliases import aliases
from numkb.storage.backend import Backend
from numkb.storage.integrity import stamps_name
from numkb.storage.leases import COLLECTING, leases
from numkb.storage.lineage import evaluation_of
from numkb.storage.manifest import MANIFEST, Run, Version, place_of
from numkb.storage.records import read_record
from numkb.storage.store import Store, pointer_name

Versions = Mapping[str, Version]
"""By `STEP@VERSION`."""


class Garbage(NamedTuple):
    what: str
    size: int
    backend: Backend
    names: list[str]
    """To be removed in this order."""


def collect(store: Store, keep: int, dry_run: bool) -> list[tuple[str, int]]:
    """Each thing that is removed, with its size. Steps that start meanwhile wait."""
    with store.backend.lock(COLLECTING, quiet=True):
        leased, dead = leases(store.backend)  # First: a run lets go of its lease only once its record is there.
        runs = _runs(store)
        everything = {str(version): version for step in store.steps() for version in store.versions(step)}
        kept = _with_lineage(_wanted(store, everything, list(runs.values()), leased, keep), everything)
        _refuse_unreadable(store, kept - set(everything))
        gone = sorted((each for name, each in everything.items() if name not in kept), key=_created, reverse=True)
        stale = [name for name, run in runs.items() if not _named(run) <= kept]
        garbage = [_version(store, each) for each in gone]
        if not leased:
            finished = max((run.finished for run in runs.values()), default=None)
            garbage += [*_leftovers(store, kept | set(everything), finished), *_downloads(store, everything, kept)]
            garbage += _copies(store, kept)
        if not dry_run:  # What refers to a version goes before it, so that a crash here leaves a sound store.
            for name in [*dead, *stale]:
                store.backend.remove(name)
            for each in garbage:
                for name in each.names:
                    each.backend.remove(name)
    return [(each.what, each.size) for each in garbage]


def _runs(store: Store) -> dict[str, Run]:
    """Newest first."""
    remedy = "Nothing was removed, since it may name what is needed. Delete it to go on."
    found = {name: read_record(store.backend, Run, f"runs/{name}", remedy) for name in store.backend.names("runs")}
    return {f"runs/{name}": run for name, run in reversed(found.items()) if run}


def _refuse_unreadable(store: Store, lacking: set[str]) -> None:
    for step, _, id_ in (name.partition("@") for name in sorted(lacking)):
        if id_ in store.ids(step):
            raise NumkbError(
                f"The manifest of {store.backend.where(place_of(step, id_))} cannot be read, so what it needs is not "
                "known, and nothing was removed. Rebuild it with `numkb run`, or delete that folder."
            )


def _wanted(store: Store, everything: Versions, runs: list[Run], leased: set[str], keep: int) -> set[str]:
    wanted = {name for name, version in everything.items() if version.manifest.key in leased}
    wanted |= {name for name, version in everything.items() if not runs or _created(version) > runs[0].finished}
    distinct = list(dict.fromkeys(frozenset(_named(run)) for run in runs))
    wanted = wanted.union(*distinct[:keep])
    for step in store.steps():  # What commands default to, in the company of its run.
        wanted |= next((_named(run) for run in runs if step in run.versions), set())
    models = {move.model for alias in aliases(store).values() for move in alias.moves[-2:]}
    with suppress(NumkbError):
        models.add(str(default := model_version(store)))
        wanted |= next((_named(run) for run in runs if str(default) in _named(run)), set())
    scored = (evaluation_of(store, everything[name]) for name in models if name in everything)
    return wanted | models | {str(each) for each in scored if each}


def _with_lineage(names: set[str], everything: Versions) -> set[str]:
    queue, found = list(names), set(names)
    for name in queue:
        inputs = everything[name].manifest.inputs if name in everything else {}
        queue += (fresh := {f"{step}@{id_}" for step, id_ in inputs.items()} - found)
        found |= fresh
    return found


def _version(store: Store, version: Version) -> Garbage:
    manifest = version.manifest
    pointer = pointer_name(manifest.step, manifest.key)
    names = [pointer] * (manifest.version.encode() in (store.backend.read(pointer) or b""))
    names += [f"{manifest.place}/{MANIFEST}", stamps_name(manifest.step, manifest.version), manifest.place]
    return Garbage(str(version), manifest.size, store.backend, names)


def _leftovers(store: Store, known: set[str], finished: datetime | None) -> Iterator[Garbage]:
    """Files with no sound manifest, and unfinished steps that a later run has done without."""
    for step in store.steps():
        for id_ in store.ids(step):
            if f"{step}@{id_}" not in known:
                yield _folder(f"remains of {step}@{id_}", store.backend, place_of(step, id_))
    for name in store.local.names("work"):
        times = [path.stat().st_mtime for path in (store.root / "work" / name).glob("**/")]
        if finished and times and max(times) < finished.timestamp():
            yield _folder(f"unfinished {name}", store.local, f"work/{name}")


def _downloads(store: Store, everything: Versions, kept: set[str]) -> Iterator[Garbage]:
    """Dumps that only removed versions were made from."""
    dumps = {
        name: {sha256[:16]: file for file, sha256 in version.manifest.settings.get("dumps", [])}
        for name, version in everything.items()
        if version.manifest.step == "pull"
    }
    needed = {folder for name in kept & set(dumps) for folder in dumps[name]}
    for folder, file in {folder: file for files in dumps.values() for folder, file in files.items()}.items():
        if folder not in needed and store.local.names(f"downloads/{folder}"):
            yield _folder(f"download of {file}", store.local, f"downloads/{folder}")


def _copies(store: Store, kept: set[str]) -> Iterator[Garbage]:
    """This machine's copies of the versions that a remote store does not keep."""
    for step in store.local.names("versions") if store.remote else ():
        for id_ in store.local.names(f"versions/{step}"):
            if f"{step}@{id_}" not in kept:
                yield _folder(f"local copy of {step}@{id_}", store.local, place_of(step, id_))


def _folder(what: str, backend: Backend, name: str) -> Garbage:
    return Garbage(what, sum(stamp.size for stamp in backend.stamps(name).values()), backend, [name])


def _named(run: Run) -> set[str]:
    return {f"{step}@{id_}" for step, id_ in run.versions.items()}


def _created(version: Version) -> datetime:
    return version.manifest.created
