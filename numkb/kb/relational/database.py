"""The cells of a KB's columns. They are read from the graph and the index as they are needed."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import numpy as np
import polars as pl

from numkb.kb.bounds import Bound, bound_of
from numkb.kb.graph import Graph
from numkb.kb.relational.index import UNTYPED, Index, IndexedCatalogue, classes_of
from numkb.kb.relational.language import Column
from numkb.kb.relational.schema import Schema
from numkb.kb.walk import edges_of, has_type, rows_of, rows_with
from numkb.storage.arrays import Array, ranges
from numkb.storage.manifest import Version
from numkb.text.quantities import Quantity

SAMPLE = 4096
"""So many of a class's members, or of a hub's neighbours, tell which classes and properties they have."""
FEW_VALUES = 3
_ALL = (1 << 62) - 1


class Database(Schema):
    def __init__(self, versions: Mapping[str, Version]) -> None:
        """From those of `normalise`, `graph` and `index`."""
        self.graph = Graph.load(versions["graph"].path)
        index = Index(versions["index"].path, self.graph)
        super().__init__(IndexedCatalogue(versions["normalise"], index), index, cache(self._is_key))
        self.names, self.iris = self.index.names, self.index.iris
        self.spread, self.classes = cache(self._spread), cache(self._classes)
        self.has_several, self.is_written = cache(self._has_several), cache(self._is_written)

    def in_class(self, entities: Array, owner: int) -> Array:
        """Whether each is a member. They must all have some fact."""
        starts = self.graph.node_types
        return starts[entities] == starts[entities + 1] if owner == UNTYPED else has_type(self.graph, entities, owner)

    def follow(self, entities: Array, link: Column, backwards: bool = False, most: int = _ALL) -> tuple[Array, Array]:
        """For each edge, the place of its entity, and its other end. It stops after `most` + 1."""
        return edges_of(self.graph, entities, 2 * link.property + backwards, most)

    def values(self, column: Column, entities: Array, most: int = _ALL) -> tuple[Array, pl.Series]:
        """For each cell that these members have, the place of its entity, and its value. See `follow` for `most`."""
        if column.kind in ("entity", "name"):
            return np.arange(len(entities)), self.names(entities) if column.kind == "name" else pl.Series(entities)
        if column.kind == "link":
            places, ends = self.follow(entities, column, most=most)
            return places, pl.Series(ends)
        if column.arithmetic:
            first, second = column.operands()
            places, left = self.values(first, entities)
            both, right = self.values(second, entities[places])
            places, left = places[both], left.gather(both)
            if column.arithmetic == "-":
                return places, left - right
            return places[(right != 0).to_numpy()], (left / right).filter(right != 0)
        places, rows = self._rows(column, entities, most)
        return places, self.index.texts(rows) if column.kind == "text" else pl.Series(self.graph.value[rows])

    def _rows(self, column: Column, entities: Array, most: int = _ALL) -> tuple[Array, Array]:
        if column.kind == "text":
            return rows_with(self.index.node_texts, self.index.text_property, entities, column.property, most)
        return rows_with(self.graph.node_values, self.graph.value_attribute, entities, column.property, most)

    def cells(self, column: Column, members: Array | None = None) -> pl.DataFrame:
        """Each `entity` with each of its `value`s."""
        members = self.index.members(column.owner) if members is None else members
        places, values = self.values(column, members)
        return pl.DataFrame({"entity": members[places], "value": values})

    def literals(self, column: Column, values: pl.Series) -> dict[float, str]:
        """One of the ways in which the dump writes each of these numbers, dates or codes."""
        found: dict[float, str] = {}
        for members in self._in_turns(column):
            rows = self._rows(column, members)[1]
            held = pl.DataFrame({"value": self.graph.value[rows], "row": rows})
            held = held.filter(pl.col("value").is_in(values.implode()))
            found = dict(held.with_columns(row=self.index.literals(held["row"])).group_by("value").max().rows()) | found
            if len(found) >= values.drop_nulls().n_unique():
                break
        return found

    def _in_turns(self, column: Column) -> Iterator[Array]:
        """The class's members in growing lots, so that a search can end at the first that tells."""
        members, start = self.index.members(column.owner), 0
        while start < len(members):
            yield members[start : (start := 4 * start + SAMPLE)]

    def few_values(self, column: Column) -> pl.Series:
        """Its distinct values in order, or none if there are more than `FEW_VALUES`."""
        found = self.values(column, np.empty(0, np.int32))[1]
        for members in self._in_turns(column):
            if (found := found.append(self.values(column, members)[1]).unique()).len() > FEW_VALUES:
                return found.clear()
        return found.sort()

    def _classes(self, column: Column) -> frozenset[int]:
        """Those that the values of a link, or the members of a class, belong to."""
        if column.kind == "link":
            return frozenset(self.targets[column.owner, column.property])
        return frozenset(np.unique(classes_of(self.graph, self.index.members(column.owner)[: 16 * SAMPLE])[1]).tolist())

    def around(self, owner: int, entities: Sequence[int]) -> tuple[set[Column], set[Column]]:
        """The columns of their class in which these entities have a value, and the links that lead to them."""
        graph, index, nodes = self.graph, self.index, np.array(entities[:SAMPLE], np.int32)
        steps = graph.group_edge_type[groups := rows_of(graph.node_groups, nodes)[0]]
        stated = {
            "link": steps[steps % 2 == 0] // 2,
            "text": index.text_property[rows_of(index.node_texts, nodes)[0]],
            "number": graph.value_attribute[rows_of(graph.node_values, nodes)[0]],
        }
        held = {self.by_property.get((owner, table, id_)) for table, ids in stated.items() for id_ in set(ids.tolist())}
        starts, stops = (graph.group_start[groups[steps % 2 == 1] + side] for side in (0, 1))
        stops = np.minimum(stops, starts + SAMPLE)
        places, owners = classes_of(graph, graph.neighbour[ranges(starts, stops)])
        relations = np.repeat(steps[steps % 2 == 1] // 2, stops - starts)[places]
        pairs = pl.DataFrame({"owner": owners, "property": relations}).unique().rows()
        return set(filter(None, held)), set(
            filter(None, (self.by_property.get((at, "link", id_)) for at, id_ in pairs))
        )

    def _spread(self, column: Column) -> tuple[float, ...]:
        """The least value, the median and the greatest."""
        values = pl.col("value")
        return self.cells(column).select(least=values.min(), median=values.median(), greatest=values.max()).row(0)

    def bound(self, quantity: Quantity, column: Column) -> Bound | None:
        """The quantity in the column's unit, if the two compare."""
        return bound_of(quantity, self.name(column), self.unit(column), self.spread(column)[1] or 0)

    def _has_several(self, column: Column) -> bool:
        """Whether an entity has more than one value in it."""
        lots = self._in_turns(column) if column.kind in ("link", "text") else ()
        return any((np.diff(self.values(column, members)[0]) == 0).any() for members in lots)

    def _is_written(self, column: Column) -> bool:
        """Whether the dump has any of its values as a plain string."""
        return any(self.index.is_string[self._rows(column, members)[1]].any() for members in self._in_turns(column))

    def _is_key(self, column: Column) -> bool:
        """Whether each value is the end of its entity's IRI, as a table's primary key is."""
        if column.kind not in ("text", "number", "code") or column.arithmetic:
            return False
        for members in self._in_turns(column):
            places, rows = self._rows(column, members)
            for few in (slice(8), slice(8, None)):
                ends = self.iris(members[places[few]]).str.extract(r"([^/#=]*)$").str.replace_all("%..", "")
                written = (self.index.texts if column.kind == "text" else self.index.literals)(rows[few])
                if not (ends == written.str.replace_all(r"[^A-Za-z0-9_.~-]", "")).all():
                    return False
        return True
