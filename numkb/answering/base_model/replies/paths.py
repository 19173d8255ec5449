"""Writes out how a query's rows lead from what the question names to each answer."""

from collections.abc import Sequence

import polars as pl

from numkb.answering.paths import arrow
from numkb.kb.relational.database import Database
from numkb.kb.relational.executor import label
from numkb.kb.relational.language import ENTITY_KINDS, Column, Entities, Query, Texts

Way = list[tuple[str, Column]]
"""Columns of the rows, each with the arrow that leads to it."""


def paths_to(database: Database, query: Query, rows: pl.DataFrame, end: Column, ids: Sequence[int]) -> dict[int, str]:
    """For the entities `ids` in the column `end`. There is none if the query names nothing, or the rows are groups."""
    ways = _ways_from(database, query, end)
    named = [each for each in query.conditions if isinstance(each.value, Entities | Texts) and each.operator == "="]
    starts = sorted((each.term.column for each in named), key=lambda column: column.kind not in ENTITY_KINDS)
    way = next((ways[each] for each in starts if each in ways and each != end), [])
    if not way or not all(label(column) in rows for _, column in way):
        return {}
    found = rows.select(label(column) for _, column in way).filter(pl.col(label(end)).is_in(list(ids))).drop_nulls()
    return {
        cells[-1]: " ".join(
            f"{step} " * bool(step) + (database.catalogue.name(cell) if column.kind in ENTITY_KINDS else f'"{cell}"')
            for (step, column), cell in zip(way, cells, strict=True)
        )
        for cells in found.unique(label(end), keep="first").rows()
    }


def _ways_from(database: Database, query: Query, end: Column) -> dict[Column, Way]:
    """From each column that the query's links and properties connect with `end`."""
    edges = [(Column(link.owner, "entity"), link, Column(link.target, "entity")) for link in query.links]
    edges += [(Column(each.owner, "entity"), each, each) for each in query.columns if each.kind in ("link", "text")]
    ways: dict[Column, Way] = {end: [("", end)]}
    for _ in edges:
        for head, column, tail in edges:
            for backwards, (start, known) in enumerate([(head, tail), (tail, head)]):
                if known in ways and start not in ways:
                    ways[start] = [("", start), (arrow(backwards, [database.name(column)]), known), *ways[known][1:]]
    return ways
