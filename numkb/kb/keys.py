"""Entities are ordered by a 64-bit hash of their IRI, so that any shard can find an id without a dictionary."""

import numpy as np
import polars as pl

from numkb.engine.kernels import kernel
from numkb.storage.arrays import Array

LOWEST, SPAN = -(1 << 63), 1 << 64


@kernel
def _hash(offsets: Array, text: Array, seed: int) -> Array:
    """FNV-1a, then SplitMix64's finaliser. Stored ids depend on it, so it must never change."""
    keys = np.empty(len(offsets) - 1, np.uint64)
    for row in range(len(keys)):
        key = np.uint64(0xCBF29CE484222325) + np.uint64(seed)
        for index in range(offsets[row], offsets[row + 1]):
            key = (key ^ np.uint64(text[np.uint64(index)])) * np.uint64(0x100000001B3)
        key = (key ^ (key >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        key = (key ^ (key >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        keys[row] = key ^ (key >> np.uint64(31))
    return keys.view(np.int64)


def keys_of(iris: pl.Series, seed: int) -> Array:
    if iris.is_empty():
        return np.empty(0, np.int64)
    array = iris.rechunk().to_arrow(compat_level=pl.CompatLevel.oldest())
    _, offsets, text = array.buffers()
    bounds = np.frombuffer(offsets, np.int64)[array.offset : array.offset + len(array) + 1]
    return _hash(bounds, np.frombuffer(text, np.uint8), seed)


def key_range(bucket: int, buckets: int) -> tuple[int, int]:
    """The first and last key of one of so many equal ranges."""
    return LOWEST + SPAN * bucket // buckets, LOWEST + SPAN * (bucket + 1) // buckets - 1


def positions(keys: Array, wanted: Array) -> Array:
    """Where each wanted key stands among the sorted keys. Searching in order reads a memory map front to back."""
    order = np.argsort(wanted)
    found = np.empty(len(wanted), np.int32)
    found[order] = np.searchsorted(keys, wanted[order])
    return found


def places_in(keys: Array, wanted: Array) -> Array:
    """As `positions`, but -1 for a key that is not there."""
    if not len(keys):
        return np.full(len(wanted), -1, np.int32)
    found = np.minimum(positions(keys, wanted), len(keys) - 1)
    return np.where(keys[found] == wanted, found, -1).astype(np.int32)
