"""One-dimensional `.npy` files that are written in pieces and read through a memory map."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]
_SMALL_FILE = 1 << 18


def write_array(path: Path, pieces: Iterable[Array], dtype: DTypeLike) -> int:
    """Join the pieces on disk, holding one at a time, and return the length."""
    header = {"descr": np.dtype(dtype).str, "fortran_order": False, "shape": (0,)}
    length = 0
    with path.open("wb") as file:
        np.lib.format.write_array_header_1_0(file, header)
        for piece in pieces:
            file.write(np.ascontiguousarray(piece, dtype).data)
            length += len(piece)
        file.seek(0)  # NumPy pads the header so that the length can grow in place.
        np.lib.format.write_array_header_1_0(file, header | {"shape": (length,)})
    return length


def write_starts(path: Path, sizes: Iterable[Array]) -> int:
    """Where each of some runs starts, and where the last ends, from pieces of their sizes."""

    def starts() -> Iterator[Array]:
        yield np.zeros(1)
        total = 0
        for piece in sizes:
            yield total + np.cumsum(piece, dtype=np.int64)
            total += int(piece.sum(dtype=np.int64))

    return write_array(path, starts(), np.int64)


def map_array(path: Path) -> Array:
    """Read-only. A small file is read instead, since a map holds it open, and `train-base` has hundreds of KBs."""
    array = np.asarray(np.load(path, mmap_mode="r" if path.stat().st_size > _SMALL_FILE else None))
    array.flags.writeable = False
    return array


def ranges(starts: Array, stops: Array) -> Array:
    """The concatenation of `arange(start, stop)` for each pair."""
    sizes = stops - starts
    indices: Array = np.arange(sizes.sum()) + np.repeat(starts - np.cumsum(sizes) + sizes, sizes)
    return indices
