"""Reads every file of a version against its checksum, and looks for every version that is named anywhere."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from numkb.storage.aliases import read_alias
from numkb.storage.integrity import flaws
from numkb.storage.manifest import LABEL, MANIFEST, Label, Run, place_of
from numkb.storage.records import Damaged, read_record
from numkb.storage.store import Store


@dataclass
class Findings:
    versions: int = 0
    files: int = 0
    size: int = 0
    problems: list[str] = field(default_factory=list)


def verify(store: Store, progress: Callable[[str], None] = lambda message: None) -> Findings:
    """A damaged version then counts as out of date, even if its files look untouched."""
    findings = Findings()
    known, references = set(), list(_references(store, findings))
    for step in store.steps():
        for id_ in store.ids(step):
            if store.backend.read(name := f"{place_of(step, id_)}/{MANIFEST}") is None:
                continue
            known.add(f"{step}@{id_}")
            if (version := store.load(step, id_, quiet=True)) is None:
                findings.problems.append(f"{store.backend.where(name)} is damaged")
                continue
            manifest = version.manifest
            references += [(str(version), f"{need}@{each}") for need, each in manifest.inputs.items()]
            if str(version) in store.label.bare:
                continue
            progress(f"{findings.size / 1e9:,.1f} GB read, now {version}")
            found = flaws(store.backend, manifest, thorough=True)
            findings.problems += [f"{store.backend.where(file)} {flaw}" for file, flaw in found.items()]
            findings.versions += 1
            findings.files += len(manifest.files)
            findings.size += manifest.size
    lost = {version: user for user, version in references if version not in known}
    findings.problems += [f"{version} is missing, and {user} refers to it" for version, user in lost.items()]
    return findings


def _references(store: Store, findings: Findings) -> Iterator[tuple[str, str]]:
    """Each run and alias, with each version that it names."""
    try:
        read_record(store.backend, Label, LABEL, "A run that makes a version writes it again.")
    except Damaged as error:
        findings.problems.append(str(error))
    for folder in ("runs", "aliases"):
        for file in store.backend.names(folder):
            name = f"{folder}/{file}"
            try:
                if folder == "aliases":
                    named = list(filter(None, [read_alias(store, file.removesuffix(".json")).model]))
                else:
                    run = read_record(store.backend, Run, name)
                    named = [f"{step}@{id_}" for step, id_ in run.versions.items()] if run else []
            except Damaged as error:
                findings.problems.append(str(error))
            else:
                yield from ((name, version) for version in named)
