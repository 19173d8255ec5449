"""What the stages of `normalise` share: where their files lie, and how the rows are divided."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from numkb.config.settings import NormaliseSettings
from numkb.kb.keys import key_range
from numkb.storage.spill import read_spill
from numkb.tasks.prepare.normalise.profile import Profile
from numkb.tasks.prepare.normalise.rewrites.stage import Stage


@dataclass(frozen=True)
class Workspace:
    out: Path
    scratch: Path
    settings: NormaliseSettings
    profile: Profile
    splits: int
    """How many groups of triples are read."""
    buckets: int = 1
    """How many ranges of entities are written."""
    imported: bool = False
    stated: Path | None = None
    """As in `Profiles`."""
    same: Stage | None = None
    """As in `Rewritten`."""

    def temporary(self, table: str, number: int = 0) -> Path:
        (self.scratch / table).mkdir(exist_ok=True)
        return self.scratch / table / f"{number:06}.parquet"

    def part(self, table: str, bucket: int) -> Path:
        return self.out / table / f"{bucket:06}.parquet"

    def from_splits(self, table: str, bucket: int) -> pl.DataFrame:
        paths = (self.scratch / table / f"{split:06}" for split in range(self.splits))
        return read_spill(paths, *key_range(bucket, self.buckets))

    def from_buckets(self, table: str, ids: range) -> pl.DataFrame:
        paths = (self.scratch / table / f"{bucket:06}" for bucket in range(self.buckets))
        return read_spill(paths, ids.start, ids.stop - 1)
