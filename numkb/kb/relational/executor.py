"""Runs a query with polars. `sparql.py` must give the same rows."""

import operator
from collections.abc import Callable, Sequence
from typing import Any, cast

import polars as pl

from numkb.kb.relational.database import Database
from numkb.kb.relational.language import (
    Calculation,
    Clause,
    Column,
    Condition,
    Entities,
    Period,
    Program,
    Query,
    Term,
    Texts,
    period_bounds,
)

MOST_ROWS = 5_000_000
_HALF_SECOND = 1.5e-8
"""In years. A date and a period's end may be rounded differently."""
_COMPARE: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
Found = pl.DataFrame | bool | float | None
"""A query's solutions, or what a calculation gives."""


class TooManyRows(Exception):
    pass


def label(term: Term | Column) -> str:
    """The name of its column in a result."""
    column, aggregate = term if isinstance(term, Term) else Term(term)
    return f"{aggregate or ''} {tuple(column)}"


def execute(database: Database, query: Query) -> pl.DataFrame:
    """The distinct rows, in order, with a column for each term that is selected. None is empty throughout."""
    return shown(query, solutions(database, query))


def run(database: Database, program: Program) -> Found:
    return solutions(database, program) if isinstance(program, Query) else _calculate(database, program)


def _calculate(database: Database, calculation: Calculation) -> bool | float | None:
    found = [execute(database, query).to_series() for query in calculation.operands]
    if calculation.operation == "whether":
        return not found[0].is_empty()
    if any(each.is_empty() for each in found):
        return None
    first, second = (cast(float, each.max()) for each in found)
    if calculation.operation == "difference":
        return abs(first - second)
    return (100 if calculation.operation == "percentage" else 1) * first / second if second else None


def shown(query: Query, rows: pl.DataFrame) -> pl.DataFrame:
    selected = rows.select(map(label, query.select))
    return selected.filter(pl.any_horizontal(pl.all().is_not_null())).unique(maintain_order=True)


def solutions(database: Database, query: Query) -> pl.DataFrame:
    """The rows that pass, in order. They have every term, and each class's entity unless they are groups."""
    rows = _filtered(database, _joined(database, query), query.clauses_on(groups=False))
    rows = rows.unique(list(map(label, query.distinct))) if query.distinct else rows
    if query.aggregates:
        totals = [_aggregate(term).alias(label(term)) for term in query.aggregates]
        keys = list(map(label, query.keys))
        rows = rows.drop_nulls(keys[0]) if query.order and query.order.limit else rows
        rows = rows.drop_nulls(label(query.median.column)) if query.median else rows
        rows = rows.group_by(keys).agg(totals) if keys else rows.select(totals)
        rows = _filtered(database, rows, query.clauses_on(groups=True))
    rows = rows.sort(pl.all(), nulls_last=True)
    if not (order := query.order):
        return rows
    key = pl.col(label(order.term))
    if order.limit:
        rank = key.rank("dense" if order.only_last else "min", descending=order.descending)
        rows = rows.filter(rank == order.limit if order.only_last else rank <= order.limit)
    return rows.sort(key, descending=order.descending, nulls_last=True, maintain_order=True)


def _joined(database: Database, query: Query) -> pl.DataFrame:
    def entity(owner: int) -> str:
        return label(Column(owner, "entity"))

    rows = database.cells(Column(query.root, "entity")).select(pl.col("entity").alias(entity(query.root)))
    for link in query.links:
        targets = database.cells(Column(link.target, "entity"))
        pairs = database.cells(link).join(targets, on="value", how="semi")
        pairs = pairs.rename({"entity": entity(link.owner), "value": entity(link.target)})
        rows = _join(rows, pairs, entity(link.owner if entity(link.owner) in rows else link.target), "inner")
    for column in query.columns:
        if column.kind != "entity":
            cells = database.cells(column).select("entity", "value")
            cells.columns = [entity(column.owner), label(column)]
            rows = _join(rows, cells, entity(column.owner), "left")
    return rows


def _join(rows: pl.DataFrame, more: pl.DataFrame, on: str, how: Any) -> pl.DataFrame:
    if rows.height * more.height > MOST_ROWS and rows.join(more.group_by(on).len(), on=on)["len"].sum() > MOST_ROWS:
        raise TooManyRows(f"it joins more than {MOST_ROWS:,} rows")
    return rows.join(more, on=on, how=how)


def _aggregate(term: Term) -> pl.Expr:
    values = pl.col(label(term.column)).drop_nulls()
    if term.aggregate == "count":
        return values.n_unique().cast(pl.Float64)
    totals = {"sum": values.sum(), "mean": values.mean(), "minimum": values.min(), "maximum": values.max()}
    return pl.when(values.len() > 0).then(totals.get(str(term.aggregate), values.median()))


def _filtered(database: Database, rows: pl.DataFrame, clauses: Sequence[Clause]) -> pl.DataFrame:
    tests = [pl.any_horizontal(_test(database, condition) for condition in clause) for clause in clauses]
    return rows.filter(tests) if tests else rows


def _test(database: Database, condition: Condition) -> pl.Expr:
    cell, how, value = pl.col(label(condition.term)), condition.operator, condition.value
    if isinstance(value, Query):
        inner = execute(database, value).to_series()
        if how not in ("in", "not in"):
            return pl.lit(False) if inner.is_empty() else _COMPARE[how](cell, inner.max())
        held = cell.is_in(inner.implode())
    elif isinstance(value, Period):
        held = pl.all_horizontal(_COMPARE[sign](cell, end - _HALF_SECOND) for sign, end in period_bounds(how, value))
    elif isinstance(value, Entities):
        held = cell.is_in(value.each)
    elif isinstance(value, Texts):
        lower, phrase = cell.str.to_lowercase().str, value.each[0].lower()
        tests = {
            "=": cell.is_in(value.each),
            "starts with": lower.starts_with(phrase),
            "ends with": lower.ends_with(phrase),
        }
        held = tests.get("=" if how == "!=" else how, lower.contains(phrase, literal=True))
    else:
        return _COMPARE[how](cell, value)  # type: ignore[no-any-return]
    return ~held if how in ("!=", "not in", "lacks") else held
