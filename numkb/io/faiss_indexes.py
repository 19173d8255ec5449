"""Flat FAISS indexes: their files, and searches in them. Nothing else imports FAISS.

On macOS and Windows, pip's FAISS and torch each bring an OpenMP runtime, and a process that loads both aborts. There,
NumPy does the same exhaustive searches. It also reads and writes the files, so that they are the same on every system.
"""

import struct
import sys
import threading
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from numkb.errors import NumkbError
from numkb.storage.arrays import Array

PIECE = 2048
"""The most neighbours that FAISS finds in one search on a GPU."""
_VECTORS = struct.Struct("<4siqqq?iQ")
"""An `IndexFlatIP`: its mark, width, rows, two unused numbers, whether it is trained, its metric, and its floats."""
_BITS = struct.Struct("<4siiq?iQ")
"""An `IndexBinaryFlat`: its mark, bits and bytes in a row, rows, whether it is trained, its metric, and its bytes."""
_gpu = threading.Lock()


def uses_faiss() -> bool:
    return sys.platform not in ("darwin", "win32")


def load_faiss() -> Any:
    try:
        import faiss
    except Exception as error:  # A build that lacks its CUDA libraries raises a RuntimeError.
        raise NumkbError(f"FAISS cannot be loaded ({error}). `numkb doctor` gives the remedy.") from error
    return faiss


def gpus() -> int:
    """How many FAISS can search on."""
    return int(load_faiss().get_num_gpus()) if uses_faiss() else 0


def write_vectors(path: Path, rows: Array) -> None:
    header = _VECTORS.pack(b"IxFI", rows.shape[1], len(rows), 1 << 20, 1 << 20, True, 0, rows.size)
    path.write_bytes(header + rows.astype("<f4").tobytes())


def read_vectors(path: Path) -> Array:
    _, width, rows, *_ = _VECTORS.unpack_from(content := path.read_bytes())
    return np.frombuffer(content, "<f4", offset=_VECTORS.size).reshape(rows, width).copy()


def write_bits(path: Path, rows: Array) -> None:
    path.write_bytes(
        _BITS.pack(b"IBxF", 8 * rows.shape[1], rows.shape[1], len(rows), True, 1, rows.size) + rows.tobytes()
    )


def read_bits(path: Path) -> Array:
    _, _, width, rows, *_ = _BITS.unpack_from(content := path.read_bytes())
    return np.frombuffer(content, np.uint8, offset=_BITS.size).reshape(rows, width).copy()


def by_inner_product(queries: Array, entries: Array, on_gpu: bool = False) -> tuple[Array, Array]:
    """For each query, the products and rows of up to `PIECE` entries, highest first. Of equals, the later is first."""
    if not uses_faiss():
        products = queries @ entries.T
        rows = np.argsort(products, axis=1, kind="stable")[:, ::-1]
        return np.take_along_axis(products, rows, 1), rows
    faiss = load_faiss()
    faiss.omp_set_num_threads(1)  # Shards already fill the cores.
    metric = faiss.METRIC_INNER_PRODUCT
    if on_gpu:
        with _gpu:
            products, rows = faiss.knn_gpu(_resources(), queries, entries, len(entries), metric=metric)
    else:
        products, rows = faiss.knn(queries, entries, len(entries), metric=metric)
    return products, rows


def by_hamming(query: Array, entries: Array, most: int) -> Array:
    """The rows that differ from the query in the fewest bits, in ascending order. Of equals, the earlier are taken."""
    if not (most := min(most, len(entries))):
        return np.empty(0, np.int64)
    if uses_faiss():
        return np.sort(load_faiss().knn_hamming(query[None], entries, most)[1][0])
    distances = np.bitwise_count(entries.view(np.uint64) ^ query.view(np.uint64)).sum(axis=1, dtype=np.int64)
    return np.sort(np.argpartition(distances * len(entries) + np.arange(len(entries)), most - 1)[:most])


@cache
def _resources() -> Any:
    resources = load_faiss().StandardGpuResources()
    resources.setTempMemory(1 << 27)  # It would otherwise keep over a gigabyte from training.
    return resources
