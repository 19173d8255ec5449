"""The encoder's vectors of the words that the planner reads."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

import numpy as np
import torch

from numkb.kb.embedder import Embedder
from numkb.storage.arrays import Array

RECENT_WORDS = 20_000
NAME_WORDS = 1500
"""So many words of entities' names are embedded for pretraining. They stand in for the rest."""


class WordVectors:
    def __init__(self, embedder: Embedder, ordinary: Collection[str]) -> None:
        self.embedder, self.ordinary = embedder, ordinary
        self._rows: dict[str, int] = {}
        self._recent: dict[str, Array] = {}
        self.vectors = torch.empty(0)
        """A row for each word learnt so far."""

    def learn(self, tokens: Iterable[str], most_names: int | None = None) -> None:
        counts = Counter(token for token in tokens if token not in self._rows)
        names = [token for token, _ in counts.most_common() if token not in self.ordinary]
        wanted = [token for token in counts if token in self.ordinary] + names[:most_names]
        if wanted:
            first = len(self.vectors)
            self.vectors = torch.cat([self.vectors, torch.from_numpy(self.embedder.cached(wanted))])
            self._rows |= {token: row for row, token in enumerate(wanted, first)}
            rare = names[len(names[:most_names]) :]
            self._rows |= {token: len(self.vectors) - 1 - place % (NAME_WORDS // 2) for place, token in enumerate(rare)}

    def rows(self, tokens: Sequence[str]) -> list[int]:
        return [self._rows[token] for token in tokens]

    def of(self, tokens: Sequence[str]) -> Array:
        """Through a cache of bounded size, so that answering takes no more memory as it goes on."""
        if len(self._recent) > RECENT_WORDS:
            self._recent.clear()
        if fresh := [token for token in dict.fromkeys(tokens) if token not in self._recent]:
            self._recent |= dict(zip(fresh, self.embedder.cached(fresh), strict=True))
        return np.array([self._recent[token] for token in tokens])
