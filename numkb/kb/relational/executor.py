"""Runs a query by walking the graph, and then with polars. `sparql.py` must give the same rows."""

import operator
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, cast

import numpy as np
import polars as pl

from numkb.kb.relational.database import Database
from numkb.kb.relational.language import (
    ENTITY_KINDS,
    Calculation,
    Clause,
    Column,
    Condition,
    Entities,
    Order,
    Period,
    Program,
    Query,
    Term,
    Texts,
    period_bounds,
)
from numkb.storage.arrays import Array

MOST_ROWS = 5_000_000
_ANY_NUMBER = ("entity", "link", "text")
"""The kinds of column that a row either has already, or may have several values of."""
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
_Inner = Callable[[Query], pl.Series]


class TooManyRows(Exception):
    pass


def label(term: Term | Column) -> str:
    """The name of its column in a result."""
    column, aggregate = term if isinstance(term, Term) else Term(term)
    return f"{aggregate or ''} {tuple(column)}"


def execute(database: Database, query: Query, most: int = MOST_ROWS) -> pl.DataFrame:
    """The distinct rows, in order, with a column for each term that is selected. None is empty throughout."""
    return shown(query, solutions(database, query, most))


def run(database: Database, program: Program, most: int = MOST_ROWS) -> Found:
    """Raises `TooManyRows` before it holds `most`."""
    return solutions(database, program, most) if isinstance(program, Query) else _calculate(database, program, most)


def _calculate(database: Database, calculation: Calculation, most: int) -> bool | float | None:
    found = [execute(database, query, most).to_series() for query in calculation.operands]
    if calculation.operation == "whether":
        return not found[0].is_empty()
    if any(each.is_empty() for each in found):
        return None
    first, second = (cast(float, each.max()) for each in found)
    if calculation.operation == "difference":
        return abs(first - second)
    return (100 if calculation.operation == "percentage" else 1) * first / second if second else None


def shown(query: Query, rows: pl.DataFrame) -> pl.DataFrame:
    selected = rows[list(map(label, query.select))]
    if all(cells.has_nulls() for cells in selected):
        selected = selected.filter(pl.any_horizontal(pl.all().is_not_null()))
    return selected.unique(maintain_order=True) if selected.height > 1 else selected


def passing(database: Database, query: Query, columns: Sequence[Column], most: int = MOST_ROWS) -> pl.DataFrame:
    """The rows before they are grouped, ranked or sorted. `columns` must include those that the conditions test."""
    inner = _inner(database, most)
    rows = _joined(database, query, inner, most)
    for column in columns:
        rows = rows if column.kind == "entity" else _with_column(database, rows, column, most)
    rows = _filtered(rows, query.clauses_on(groups=False), inner)
    return rows.unique([name for name in map(label, query.distinct) if name in rows]) if query.distinct else rows


def solutions(database: Database, query: Query, most: int = MOST_ROWS) -> pl.DataFrame:
    """The rows that pass, in order. They have every term, and each class's entity unless they are groups."""
    deciding = {each.term.column for each in query.conditions} | ({query.order.term.column} if query.order else set())
    late = [each for each in query.columns if not (query.aggregates or each in deciding or each.kind in _ANY_NUMBER)]
    rows = passing(database, query, [each for each in query.columns if each not in late], most)
    if query.aggregates:
        totals = [_aggregate(term).alias(label(term)) for term in query.aggregates]
        keys = list(map(label, query.keys))
        rows = rows.drop_nulls(keys[0]) if query.order and query.order.limit else rows
        rows = rows.drop_nulls(label(query.median.column)) if query.median else rows
        rows = rows.group_by(keys).agg(totals) if keys else rows.select(totals)
        rows = _filtered(rows, query.clauses_on(groups=True), _inner(database, most))
    rows = rows.filter(_is_ranked(query.order)) if query.order and query.order.limit else rows
    for column in late:  # An entity has one of each at most, so only the rows that are left need them.
        rows = _with_column(database, rows, column, most)
    if not query.aggregates:
        entities = (Column(owner, "entity") for owner in query.classes)
        rows = rows[list(dict.fromkeys(map(label, [*entities, *query.columns])))]
    if rows.height < 2:
        return rows
    rows = rows.sort(pl.all(), nulls_last=True)
    if not (order := query.order):
        return rows
    return rows.sort(label(order.term), descending=order.descending, nulls_last=True, maintain_order=True)


def _inner(database: Database, most: int) -> _Inner:
    """Runs each inner query once."""
    return cache(lambda query: execute(database, query, most).to_series())


def _is_ranked(order: Order) -> pl.Expr:
    key = pl.col(label(order.term))
    if order.limit == 1:
        return key == (key.max() if order.descending else key.min())
    rank = key.rank("dense" if order.only_last else "min", descending=order.descending)
    return rank == order.limit if order.only_last else rank <= order.limit


def _joined(database: Database, query: Query, inner: _Inner, most: int) -> pl.DataFrame:
    """A column for each class's entity. Rows that fail a condition may be among them."""
    start, entities = min(_starts(database, query, inner), key=lambda pair: len(pair[1]))
    rows, waiting = {start: _within(entities, most)}, list(query.links)
    while waiting:
        waiting.remove(link := next(each for each in waiting if each.owner in rows or each.target in rows))
        here, there = (link.owner, link.target) if link.owner in rows else (link.target, link.owner)
        places, ends = database.follow(rows[here], link, here != link.owner, most)
        fits = database.in_class(_within(ends, most), there)
        places = places[fits]
        rows = {owner: each[places] for owner, each in rows.items()} | {there: ends[fits]}
    return pl.DataFrame({label(Column(owner, "entity")): rows[owner] for owner in query.classes})


def _with_column(database: Database, rows: pl.DataFrame, column: Column, most: int) -> pl.DataFrame:
    """A row for each value, or one with null."""
    places, values = database.values(column, rows[label(Column(column.owner, "entity"))].to_numpy(), most)
    held = np.bincount(_within(places, most), minlength=rows.height)
    if (held == 1).all():
        return rows.hstack([values.alias(label(column))])
    lacking = np.flatnonzero(held == 0)
    return rows[np.append(places, lacking)].hstack([values.extend_constant(None, len(lacking)).alias(label(column))])


def _within(rows: Array, most: int) -> Array:
    if len(rows) > most:
        raise TooManyRows(f"it joins more than {most:,} rows")
    return rows


def _starts(database: Database, query: Query, inner: _Inner) -> Iterator[tuple[int, Array]]:
    """Classes, each with members among which those of every solution are."""
    yield from ((owner, database.index.members(owner)) for owner in query.classes)
    for condition, *others in query.clauses_on(groups=False):
        column, value = condition.term.column, condition.value
        if others or condition.operator not in ("=", "in") or column.kind not in ENTITY_KINDS:
            continue
        named = np.array(inner(value) if isinstance(value, Query) else cast(Entities, value).each, np.int32)
        if len(named) > len(database.index.members(column.owner)):
            continue
        if column.kind == "link":
            named = database.follow(named, column, backwards=True)[1]
            named = named[database.in_class(named, column.owner)]
        else:
            named = named[database.index.memberships(named).filter(owner=column.owner)["place"].to_numpy()]
        yield column.owner, np.unique(named)


def _aggregate(term: Term) -> pl.Expr:
    values = pl.col(label(term.column)).drop_nulls()
    if term.aggregate == "count":
        return values.n_unique().cast(pl.Float64)
    totals = {"sum": values.sum(), "mean": values.mean(), "minimum": values.min(), "maximum": values.max()}
    return pl.when(values.len() > 0).then(totals.get(str(term.aggregate), values.median()))


def _filtered(rows: pl.DataFrame, clauses: Sequence[Clause], inner: _Inner) -> pl.DataFrame:
    tests = [pl.any_horizontal(_test(condition, inner) for condition in clause) for clause in clauses]
    return rows.filter(tests) if tests else rows


def _test(condition: Condition, inner: _Inner) -> pl.Expr:
    cell, how, value = pl.col(label(condition.term)), condition.operator, condition.value
    if isinstance(value, Query):
        found = inner(value)
        if how not in ("in", "not in"):
            return pl.lit(False) if found.is_empty() else _COMPARE[how](cell, found.max())
        held = cell.is_in(found.implode())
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
