"""Rows of a large table of frozen vectors. The table goes to a device once, and after that only ids do."""

import logging
import threading
import weakref
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

log = logging.getLogger("numkb")
MOST_OF_FREE = 0.5
"""A table may take this share of a card's free memory. The rest is left for training."""
_copies: dict[tuple[int, torch.device], Tensor | None] = {}
_copying = threading.Lock()


Array = NDArray[Any]


class Lookup:
    """`table[ids]`, gathered on the device of the ids when it is first read. The table must not change."""

    def __init__(self, table: NDArray[Any], ids: Tensor) -> None:
        self.table, self.ids = table, ids
        self._vectors: Tensor | None = None

    @property
    def vectors(self) -> Tensor:
        if self._vectors is None:
            table = _table_for(self.table, self.ids.device)
            self._vectors = table.index_select(0, self.ids.to(table.device)).to(self.ids.device)
        return self._vectors

    @property
    def payload(self) -> Tensor:
        """What has to travel: the ids, or the vectors once they have been read, since their reader may change them."""
        return self.ids if self._vectors is None else self._vectors

    def carrying(self, payload: Tensor) -> "Lookup | Tensor":
        """The same rows, given a moved copy of `payload`."""
        return Lookup(self.table, payload) if self._vectors is None else payload


def vectors_of(rows: Lookup | Tensor) -> Tensor:
    return rows.vectors if isinstance(rows, Lookup) else rows


def _table_for(table: NDArray[Any], device: torch.device) -> Tensor:
    """Its copy on the device, which lasts as long as the table does; or the table itself if there is no room."""
    if device.type == "cpu":
        return torch.from_numpy(table)
    with _copying:
        if (key := (id(table), device)) not in _copies:
            _copies[key] = torch.from_numpy(table).to(device) if _fits(table, device) else None
            weakref.finalize(table, _copies.pop, key)
        copy = _copies[key]
    return torch.from_numpy(table) if copy is None else copy


def _fits(table: NDArray[Any], device: torch.device) -> bool:
    if device.type != "cuda":
        return True
    cached = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
    free = torch.cuda.mem_get_info(device)[0] + cached
    if table.nbytes <= MOST_OF_FREE * free:
        return True
    log.warning(
        "A table of vectors takes %.1f GB, and %s has %.1f GB free. It stays in main memory, so the card will wait "
        "for each batch's rows. Free the card, or lower subgraphs.nodes.",
        *(table.nbytes / 1e9, device, free / 1e9),
    )
    return False


def distinct(ids: Array, size: int) -> tuple[Array, Array]:
    """As `np.unique` with the inverse, for ids below `size`. It sorts nothing."""
    there, places = np.zeros(size, bool), np.empty(size, np.int64)
    there[ids] = True
    used = np.flatnonzero(there)
    places[used] = np.arange(len(used))
    return used, places.take(ids)
