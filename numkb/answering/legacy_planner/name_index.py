"""Looks spellings up in a version of `names`."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from numkb.engine.kernels import kernel
from numkb.io.faiss_indexes import by_hamming, read_bits
from numkb.kb.keys import keys_of
from numkb.storage.arrays import Array, map_array
from numkb.storage.tables import read_table
from numkb.text.words import name_similarity

BITS = 256
NEIGHBOURS = 24
LEAST_LIKENESS = 0.82
MOST_NEAR = 2


class NameMatches(NamedTuple):
    entities: list[int]
    """Those with the whole name first, and then the best linked."""
    partial: list[bool]
    """Whether it is only a part of each one's name."""


class NameIndex:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._keys, self._entities, self._partial = (
            map_array(folder / f"{name}.npy") for name in ("key", "entity", "partial")
        )
        self.nearest = lru_cache(maxsize=1 << 14)(self._nearest)

    def look_up(self, spellings: Sequence[str]) -> dict[str, NameMatches]:
        """Those of the spellings that name something."""
        keys = keys_of(pl.Series(spellings, dtype=pl.String), 0)
        starts, stops = np.searchsorted(self._keys, keys).tolist(), np.searchsorted(self._keys, keys, "right").tolist()
        return {
            spelt: NameMatches(self._entities[start:stop].tolist(), self._partial[start:stop].tolist())
            for spelt, start, stop in zip(spellings, starts, stops, strict=True)
            if stop > start
        }

    def _nearest(self, spelt: str) -> list[str]:
        """The known spellings that are a slip or two away. Of equally near ones, the best linked come first."""
        known, bits = self._near
        rows = by_hamming(signatures(pl.Series([spelt]))[0], bits, NEIGHBOURS)
        likeness = {each: name_similarity(spelt, each, LEAST_LIKENESS) for each in known.gather(rows)}
        return sorted(filter(likeness.get, likeness), key=lambda each: -likeness[each])[:MOST_NEAR]

    @cached_property
    def _near(self) -> tuple[pl.Series, Array]:
        return read_table(self._folder / "spellings.parquet")["spelling"], read_bits(self._folder / "spellings.faiss")


def signatures(spellings: pl.Series) -> Array:
    """A row of bits for each spelling, which mark its letters and its pairs of letters."""
    text = np.frombuffer(spellings.str.join("").item().encode(), np.uint8)
    return _signatures(text, np.cumsum(spellings.str.len_bytes().to_numpy(), dtype=np.int64))


@kernel
def _signatures(text: Array, stops: Array) -> Array:
    rows = np.zeros((len(stops), BITS // 8), np.uint8)
    for row in range(len(stops)):
        last = 0
        for index in range(stops[row - 1] if row else 0, stops[row] + 1):
            letter = int(text[index]) if index < stops[row] else 0
            for bit in (letter % 32, 32 + (last * 2654435761 + letter * 40503) // 7 % (BITS - 32)):
                rows[row, bit // 8] |= 1 << (bit % 8)
            last = letter
    return rows
