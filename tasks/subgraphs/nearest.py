"""Ranks relations or attributes by their cosine to a question, with FAISS."""

import threading
from functools import cache
from pathlib import Path
from typing import Any

import faiss
import numpy as np

from numkb.storage.arrays import Array

PIECE = 2048
"""The most neighbours that FAISS finds in one search on a GPU."""
_gpu = threading.Lock()


class Nearest:
    """Searches on the GPU if faiss-gpu is installed and sees one, unless `device` names another."""

    def __init__(self, path: Path, device: str) -> None:
        self._index = faiss.deserialize_index(np.fromfile(path, np.uint8))
        self.size: int = self._index.ntotal
        self.on_gpu = device in ("auto", "cuda") and faiss.get_num_gpus() > 0

    def ranked(self, vectors: Array) -> tuple[Array, Array]:
        """Every entry's cosine and id, nearest first."""
        if not self.size:
            return np.empty((len(vectors), 0)), np.empty((len(vectors), 0), np.int64)
        faiss.omp_set_num_threads(1)  # Shards already fill the cores.
        vectors = np.ascontiguousarray(vectors, np.float32)
        if self.size <= PIECE and not self.on_gpu:
            cosines, ids = self._index.search(vectors, self.size)
            return cosines, ids
        pieces = [self._search(vectors, start) for start in range(0, self.size, PIECE)]
        cosines, ids = (np.concatenate(columns, axis=1) for columns in zip(*pieces, strict=True))
        order = np.argsort(-cosines, axis=1, kind="stable")
        return np.take_along_axis(cosines, order, 1), np.take_along_axis(ids, order, 1)

    def _search(self, vectors: Array, start: int) -> tuple[Array, Array]:
        entries = self._index.reconstruct_n(start, min(PIECE, self.size - start))
        if self.on_gpu:
            with _gpu:
                cosines, ids = faiss.knn_gpu(
                    _resources(), vectors, entries, len(entries), metric=faiss.METRIC_INNER_PRODUCT
                )
        else:
            cosines, ids = faiss.knn(vectors, entries, len(entries), metric=faiss.METRIC_INNER_PRODUCT)
        return cosines, ids + start


@cache
def _resources() -> Any:
    resources = faiss.StandardGpuResources()
    resources.setTempMemory(1 << 27)  # It would otherwise keep over a gigabyte from training.
    return resources
