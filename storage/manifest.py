"""What the store records about a version and about a run."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import BaseModel

FORMAT = 1
MANIFEST = "manifest.json"
LABEL = "store.json"
NOT_UNDERSTOOD = "Not understood"
"""The title of the table, in any step's report, that a run ends with."""

Cell = str | int | float | None


class Table(BaseModel):
    """A small table for people, shown by `numkb show` and in the Prefect UI."""

    title: str
    columns: list[str]
    rows: Sequence[Sequence[Cell]]


class Report(BaseModel):
    """What a step says about its own output."""

    counts: Mapping[str, int | float] = {}
    tables: list[Table] = []
    details: dict[str, Any] = {}
    """Facts that are no part of the version's identity, such as where a source was found."""


class StoredFile(BaseModel):
    size: int
    sha256: str


class Manifest(Report):
    format: int = FORMAT
    step: str
    version: str
    key: str
    """The hash of the step, its revision, `settings` and the digests of `inputs`."""
    digest: str
    """The hash of the files' names and checksums."""
    revision: int
    settings: dict[str, Any]
    inputs: dict[str, str]
    """Step name to version, for each input."""
    files: dict[str, StoredFile]
    created: datetime
    seconds: float
    libraries: dict[str, str]

    @property
    def place(self) -> str:
        return place_of(self.step, self.version)

    @property
    def flat_settings(self) -> dict[str, Any]:
        """By names like `plugin.epochs`."""
        return flattened(self.settings)

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files.values())


def flattened(settings: Mapping[str, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in settings.items():
        flat |= {f"{name}.{key}": item for key, item in value.items()} if isinstance(value, dict) else {name: value}
    return flat


def place_of(step: str, version: str) -> str:
    return f"versions/{step}/{version}"


@dataclass(frozen=True)
class Version:
    """One immutable output of a step."""

    manifest: Manifest
    address: str
    """Its folder or URL in the store."""
    fetch: Callable[[Manifest], Path] = field(compare=False, repr=False)

    @cached_property
    def path(self) -> Path:
        """A folder on this machine, in which the files are whole. A remote store sends them now."""
        return self.fetch(self.manifest)

    def __str__(self) -> str:
        return f"{self.manifest.step}@{self.manifest.version}"

    def __truediv__(self, name: str) -> Path:
        return self.path / name


class Record(BaseModel):
    """A JSON file of the store. One of a newer format is refused."""

    format: int = FORMAT


class Label(Record):
    """What the store says of itself."""

    model: str | None = None
    """In an export, the model that it is for."""
    bare: list[str] = []
    """In an export, the versions whose manifests alone came along."""


class Run(Record):
    """A finished run: its settings, and the version that it made or reused for each step."""

    finished: datetime
    settings: dict[str, Any]
    versions: dict[str, str]
