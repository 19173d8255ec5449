"""Scores every column for a question, all at once, and picks those that the model is to see."""

import math
from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from numkb.answering.base_model.column_names import Matches
from numkb.kb.relational.database import Database
from numkb.kb.relational.language import Column
from numkb.storage.arrays import Array

CONSIDERED = 5000
"""Of a larger schema, only so many columns are scored for the caller."""
MANY_CLASSES, KEPT_CLASSES = 1000, 8
"""Among so many, a word names dozens of classes. The larger ones then count for more, and only a few are kept."""
_COMMON = 3
"""A word in the names of more classes' columns than this says little about which class is meant."""
Weights = Mapping[Column, float]


class Relevance:
    """Arrays by class have `UNTYPED`, which is -1, in their last place."""

    def __init__(self, database: Database) -> None:
        self.columns, sizes = list(database.sizes), np.array(list(database.sizes.values()))
        self._sizes = sizes
        self._place = {column: place for place, column in enumerate(self.columns)}
        self._owner, self._target = (
            np.array([getattr(each, end) for each in self.columns], np.int64) for end in ("owner", "target")
        )
        kinds, self._classes = np.array([each.kind for each in self.columns], str), database.catalogue.types.height + 1
        self._is_entity, self._is_name, self._is_link = (kinds == kind for kind in ("entity", "name", "link"))
        self._is_numeric = np.isin(kinds, ("number", "date"))
        members = np.zeros(self._classes)
        members[self._owner[self._is_entity]] = sizes[self._is_entity]
        self._share = np.minimum(sizes / members[self._owner], 1)
        ends = database.index.table("targets").select("owner", "target").to_numpy()
        ends = ends[ends[:, 0] != ends[:, 1]]
        self._linked = np.concatenate([ends, ends[:, ::-1]]).T

    def __call__(
        self, matches: Matches, named: Weights, held: Weights, leading: Weights, wants_numbers: bool
    ) -> dict[Column, float]:
        """A column counts for its own name and values, for its class's, and a little for those of linked classes.

        A link that the question names, of an entity that it names, speaks for the class that it leads to.
        """
        is_large = self._classes > MANY_CLASSES
        by_name = self._array(self._by_name(matches, is_large))
        own = np.maximum(by_name, 3 * self._array(named)) + self._array(leading) / 2
        classes = np.zeros(self._classes)
        np.maximum.at(classes, self._owner[own > 0], np.round(10 * own * np.where(self._is_entity, 1.5, 1))[own > 0])
        onward = np.flatnonzero(self._is_link & (by_name * self._array(held) > 0))
        np.maximum.at(classes, self._target[onward], np.round(10 * by_name * self._array(held))[onward])
        of_class = ((classes + self._beside(classes) / 8) / 10)[self._owner]
        structure = (
            self._is_entity * np.minimum(of_class, 2) + self._is_name + self._is_link * classes[self._target] / 40
        )
        structure += wants_numbers * self._is_numeric * np.minimum(of_class / 3, 1)
        anchored = np.maximum(self._array(held), self._array(leading))
        scores = own + of_class * (0.5 + np.maximum(self._share, anchored) / 2) + structure + anchored / 2
        considered = np.arange(len(scores))
        if is_large:
            named_by = self._array({column: max(places.values(), default=0) for column, places in matches.items()})
            scores += ~self._is_entity * named_by * self._share**0.25 * np.minimum(of_class / 3, 1)
            standing = np.where(self._is_entity, of_class + np.log1p(self._sizes) / 20, -1)
            is_kept = np.isin(self._owner, self._owner[np.argsort(-standing, kind="stable")[:KEPT_CLASSES]])
            considered = considered[is_kept]
        best = np.sort(considered[np.argsort(-scores[considered], kind="stable")[:CONSIDERED]])
        return dict(zip(map(self.columns.__getitem__, best.tolist()), scores[best].tolist(), strict=True))

    def _by_name(self, matches: Matches, is_large: bool) -> Weights:
        owners: dict[int, set[int]] = defaultdict(set)
        for column, places in matches.items():
            for place in places:
                owners[place].add(column.owner)
        rarity = {place: min(1, _COMMON / len(each)) for place, each in owners.items()}
        by_name = {
            column: max(
                (match * (1.0 if column.kind == "entity" else rarity[place]) for place, match in places.items()),
                default=0,
            )
            for column, places in matches.items()
        }
        classes = [column for column in matches if column.kind == "entity" and is_large]
        logs = {column: math.log1p(self._sizes[self._place[column]]) for column in classes}
        largest: dict[int, float] = {}
        for column in sorted(classes, key=logs.__getitem__):
            largest |= dict.fromkeys(matches[column], logs[column])
        for column in classes:
            by_name[column] = max(
                (match * logs[column] / largest[place] for place, match in matches[column].items()), default=0
            )
        return by_name

    def _array(self, weights: Weights) -> Array:
        array = np.zeros(len(self.columns))
        array[[self._place[column] for column in weights]] = list(weights.values())
        return array

    def _beside(self, classes: Array) -> Array:
        """For each class, the sum of the two best scores at the other ends of its links."""
        here, there = self._linked[:, classes[self._linked[1]] > 0]
        order = np.lexsort([-classes[there], here])
        here, there = here[order], there[order]
        is_best = np.arange(len(here)) - np.searchsorted(here, here) < 2
        sums = np.zeros(self._classes)
        np.add.at(sums, here[is_best], classes[there[is_best]])
        return sums


def nearest(relevance: Weights, most: int) -> list[Column]:
    """The most relevant columns, each with its class, and a link with the class that it leads to as well."""
    kept: set[Column] = set()
    for column in sorted(relevance, key=lambda each: -relevance[each]):
        ends = [column.owner, *[column.target] * (column.kind == "link")]
        if len(kept) + len(more := {column, *(Column(end, "entity") for end in ends)} - kept) <= most:
            kept |= more
        if len(kept) == most:
            break
    return sorted(kept, key=lambda each: (each.owner, each.kind != "entity", each.kind != "name", each.property, each))
