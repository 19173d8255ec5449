"""The encoder's vectors of the words that the planner reads."""

from collections.abc import Sequence

import numpy as np

from numkb.kb.embedder import Embedder
from numkb.storage.arrays import Array

RECENT_WORDS = 20_000


class WordVectors:
    def __init__(self, embedder: Embedder) -> None:
        self.embedder = embedder
        self._recent: dict[str, Array] = {}

    def of(self, tokens: Sequence[str]) -> Array:
        """Through a cache of bounded size, so that answering takes no more memory as it goes on."""
        if len(self._recent) > RECENT_WORDS:
            self._recent.clear()
        if fresh := [token for token in dict.fromkeys(tokens) if token not in self._recent]:
            self._recent |= dict(zip(fresh, self.embedder.cached(fresh), strict=True))
        return np.array([self._recent[token] for token in tokens])
