"""Puts a query's rows into the forms of an answer: entities, values, texts, yes or no, or a table."""

import re
from dataclasses import dataclass, field
from typing import cast

import polars as pl

from numkb.kb.relational.database import Database
from numkb.kb.relational.executor import Found, label, shown
from numkb.kb.relational.language import ENTITY_KINDS, NUMERIC_KINDS, TEXT_KINDS, Column, Program, Query, Term
from numkb.kb.relational.schema import unit_of_ratio
from numkb.text.formatting import DATE, TIME, show_value
from numkb.text.words import spellings

Cell = float | str | None


@dataclass(frozen=True)
class Result:
    answers: list[str] = field(default_factory=list)
    values: list[float] = field(default_factory=list)
    unit: str | None = None
    texts: list[str] = field(default_factory=list)
    boolean: bool | None = None
    rows: list[list[Cell]] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)


def result_of(database: Database, program: Program, found: Found) -> Result:
    if isinstance(program, Query):
        return _of_rows(database, program, _by_compared_value(program, cast(pl.DataFrame, found)))
    if not isinstance(found, float):
        return Result(boolean=cast(bool | None, found))
    first, second = (_unit(database, each.select[0]) for each in program.operands)
    units = {"difference": first, "ratio": unit_of_ratio(first, second), "percentage": "percent"}
    return Result(values=[found], unit=units[program.operation])


def _by_compared_value(query: Query, solutions: pl.DataFrame) -> pl.DataFrame:
    """Where no order is asked for, the rows that are furthest past the first bound come first."""
    bounds = (each for each in query.conditions if each.operator[0] in "<>" and label(each.term) in solutions)
    if query.order or not (bound := next(bounds, None)):
        return solutions
    return solutions.sort(label(bound.term), descending=">" in bound.operator, nulls_last=True, maintain_order=True)


def _unit(database: Database, term: Term) -> str | None:
    return None if term.aggregate == "count" else database.unit(term.column)


def _of_rows(database: Database, query: Query, solutions: pl.DataFrame) -> Result:
    rows = shown(query, solutions)
    if rows.is_empty():
        return Result()
    answers = database.iris(_entities(database, query, solutions)).to_list()
    cells = [_cells(database, term, rows[label(term)]) for term in query.select]
    term, *others = query.select
    if others:
        table = list(map(list, zip(*cells, strict=True)))
        return Result(answers, rows=table, columns=[heading(database, each) for each in query.select])
    return Result(
        answers,
        values=rows.to_series().to_list() if term.kind in NUMERIC_KINDS else [],
        unit=_unit(database, term),
        texts=[each for each in cells[0] if isinstance(each, str)],
    )


def heading(database: Database, term: Term) -> str:
    name = database.name(term.column)
    if name == "name":
        name = f"{database.name(Column(term.column.owner, 'entity'))} name"
    return f"{'count of' if term.aggregate == 'count' else term.aggregate or ''} {name}".strip()


def _entities(database: Database, query: Query, solutions: pl.DataFrame) -> pl.Series:
    """The entities, if that is what is shown: by themselves, by their key, or by their name or its parts."""
    none, entity = pl.Series(dtype=pl.Int32), label(Column(query.root, "entity"))
    if any(term.aggregate or term.column.owner != query.root for term in query.select):
        return none
    if len(query.select) == 1 and query.select[0].kind in ENTITY_KINDS:
        return shown(query, solutions).to_series()
    naming = [term for term in query.select if not database.is_key(term.column)]
    if any(term.kind not in TEXT_KINDS for term in naming):
        return none
    if entity not in solutions:  # The rows are groups.
        for term in query.select:
            cells = database.cells(term.column).select(
                pl.col("entity").alias(entity), pl.col("value").alias(label(term))
            )
            on = [label(term), *[entity] * (entity in solutions)]
            solutions = solutions.join(cells, on=on, maintain_order="left_right")
    if naming:
        written = pl.concat_str(map(label, naming), separator=" ", ignore_nulls=True)
        names = pl.lit(database.names(solutions[entity]))
        if not solutions.select((spellings(written) == spellings(names)).all()).item():
            return none
    return solutions[entity].unique(maintain_order=True)


def _cells(database: Database, term: Term, values: pl.Series) -> list[Cell]:
    if term.kind in ENTITY_KINDS:
        return database.names(values).to_list()
    if not _is_written(database, term):
        return values.to_list()
    literals, unit = database.literals(term.column, values), database.unit(term.column)
    return [None if each is None else _written(each, unit, literals.get(each)) for each in values]


def _is_written(database: Database, term: Term) -> bool:
    """Whether its values are shown as text: dates, times of day, and the codes that the dump has as text."""
    if term.kind == "code":
        return database.is_written(term.column)
    return not term.column.arithmetic and _unit(database, term) in (DATE, TIME)


def _written(value: float, unit: str | None, literal: str | None) -> str:
    """A date is as precise as the dump has it, so that 1 January is not cut to its year."""
    if literal and unit == DATE and re.fullmatch(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d:\d\d)?", literal):
        return literal.replace("T", " ")
    return show_value(value, unit, literal)
