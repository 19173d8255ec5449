"""What the store records about a version and about a run."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel

FORMAT = 1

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


class Version(BaseModel):
    """One immutable output of a step."""

    path: Path
    manifest: Manifest

    def __str__(self) -> str:
        return f"{self.manifest.step}@{self.manifest.version}"

    def __truediv__(self, name: str) -> Path:
        return self.path / name


class Run(BaseModel):
    """A finished run: its settings, and the version that it made or reused for each step."""

    format: int = FORMAT
    finished: datetime
    settings: dict[str, Any]
    versions: dict[str, str]
