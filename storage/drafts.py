"""A version before it exists: what decides it, and the folder in which it is made."""

import sys
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from numkb.storage.files import digest_of, flush, remove_unfinished, sha256_of
from numkb.storage.manifest import Manifest, Report, StoredFile, Version

LIBRARIES = ("numkb", "polars", "pyarrow", "numpy", "numba", "pint", "torch", "transformers")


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

    def manifest(self, report: Report) -> Manifest:
        """Of the files in `out`, which are then safely on disk."""
        remove_unfinished(self.out)
        recipe, files = self.recipe, {}
        for path in sorted(path for path in self.out.rglob("*") if path.is_file()):
            flush(path)
            files[path.relative_to(self.out).as_posix()] = StoredFile(size=path.stat().st_size, sha256=sha256_of(path))
        digest, version = identity(recipe.key, files)
        return Manifest(
            **dict(report),
            step=recipe.step,
            version=version,
            key=recipe.key,
            digest=digest,
            revision=recipe.revision,
            settings=recipe.settings,
            inputs={name: each.manifest.version for name, each in recipe.inputs.items()},
            files=files,
            created=datetime.now(UTC),
            seconds=round(self.elapsed, 2),
            libraries=_libraries(),
        )


def identity(key: str, files: Mapping[str, StoredFile]) -> tuple[str, str]:
    """The digest of these files, and the id of their version."""
    digest = digest_of({name: file.sha256 for name, file in files.items()})
    return digest, digest_of([key, digest])[:12]


@cache
def _libraries() -> dict[str, str]:
    return {"python": sys.version.split()[0]} | {name: metadata.version(name) for name in LIBRARIES}
