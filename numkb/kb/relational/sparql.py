"""Writes a query as SPARQL 1.1, for the graph of `rdf_graph.py`. It gives the rows that `executor.py` does."""

import re
from collections.abc import Sequence
from itertools import count

import polars as pl

from numkb.io.rdf import XSD
from numkb.kb.relational.database import Database
from numkb.kb.relational.language import (
    FARTHEST_YEAR,
    NUMERIC_KINDS,
    Clause,
    Column,
    Condition,
    Period,
    Query,
    Term,
    Texts,
    period_bounds,
)
from numkb.kb.relational.rdf_graph import LABEL, Vocabulary, date_literal, text_literal

_FUNCTIONS = {"sum": "SUM", "mean": "AVG", "minimum": "MIN", "maximum": "MAX"}
_TEXT_TESTS = {"contains": "CONTAINS", "lacks": "!CONTAINS", "starts with": "STRSTARTS", "ends with": "STRENDS"}


def sparql_of(database: Database, vocabulary: Vocabulary, query: Query, entities: bool = False) -> str:
    """With `entities`, the first variable is the entity whose name or key is shown, unless rows are grouped by that."""
    writer, root = _Writer(database, vocabulary), Column(query.root, "entity")
    first = [Term(root)] * (entities and (not query.aggregates or root in query.keys))
    variables = " ".join(dict.fromkeys(map(writer.variable, [*first, *query.select])))
    lines = _block(f"SELECT DISTINCT {variables} WHERE", writer.rows(query))
    if order := query.order:
        lines.append(f"ORDER BY {'DESC' if order.descending else 'ASC'}({writer.variable(order.term)})")
    return "\n".join(lines)


def _block(head: str, body: Sequence[str], tail: str = "") -> list[str]:
    return [f"{head} {{".lstrip(), *(f"  {line}" for line in body), f"}} {tail}".rstrip()]


class _Writer:
    def __init__(self, database: Database, vocabulary: Vocabulary) -> None:
        self.database, self.vocabulary = database, vocabulary
        self._variables: dict[Term, str] = {}
        self._numbers = count(1)

    def variable(self, term: Term | Column) -> str:
        term = term if isinstance(term, Term) else Term(term)
        if term not in self._variables:
            words = re.findall("[a-z0-9]+", f"{term.aggregate or ''} {self.database.name(term.column)}".lower())
            name = "?" + "_".join(words or ["x"])
            self._variables[term] = name + f"__{len(self._variables)}" * (name in self._variables.values())
        return self._variables[term]

    def rows(self, query: Query) -> list[str]:
        required = _required(query)
        lines = [*self.patterns(query, required), *self.filters(query.clauses_on(groups=False))]
        if query.aggregates:
            keys = " ".join(map(self.variable, query.keys))
            totals = " ".join(f"({self.total(term, required)} AS {self.variable(term)})" for term in query.aggregates)
            lines = _block(
                "", _block(f"SELECT {keys} {totals} WHERE".replace("  ", " "), lines, keys and f"GROUP BY {keys}")
            )
            lines += self.filters(query.clauses_on(groups=True))
        if (order := query.order) and order.limit:
            key, cut = self.variable(order.term), f"?_cut{next(self._numbers)}"
            direction, last, sign = ("DESC", "MIN", ">=") if order.descending else ("ASC", "MAX", "<=")
            ranked = [*lines, f"FILTER(BOUND({key}))"]
            best = _block(f"SELECT {key} WHERE", ranked, f"ORDER BY {direction}({key}) LIMIT {order.limit}")
            lines = [
                *lines,
                *_block("", _block(f"SELECT ({last}({key}) AS {cut}) WHERE", best)),
                f"FILTER({key} {sign} {cut})",
            ]
        if not any(
            term.aggregate == "count" or (not term.aggregate and term.column in required) for term in query.select
        ):
            lines.append(f"FILTER({' || '.join(f'BOUND({self.variable(term)})' for term in query.select)})")
        return lines

    def patterns(self, query: Query, required: set[Column]) -> list[str]:
        def entity(owner: int) -> str:
            return self.variable(Column(owner, "entity"))

        types, properties = self.vocabulary.types, self.vocabulary.properties
        owners = dict.fromkeys([query.root, *(end for link in query.links for end in (link.owner, link.target))])
        lines = [
            f"{entity(each.owner)} {properties['link'][each.property]} {entity(each.target)} ." for each in query.links
        ]
        lines += [f"{entity(owner)} a {types[owner]} ." for owner in owners]
        for column in sorted(
            (each for each in query.columns if each.kind != "entity"), key=lambda each: each not in required
        ):
            table = "number" if column.kind in NUMERIC_KINDS else column.kind
            predicate = LABEL if column.kind == "name" else properties[table][column.property]
            pattern = f"{entity(column.owner)} {predicate} {self.variable(column)} ."
            pattern += f" {self.variable(column)} a {types[column.target]} ." if column.kind == "link" else ""
            lines.append(pattern if column in required else f"OPTIONAL {{ {pattern} }}")
        return lines

    def total(self, term: Term, required: set[Column]) -> str:
        """In SPARQL, one unbound value spoils an aggregate, and the sum of nothing is 0. `1/0` leaves it unbound."""
        cell = self.variable(term.column)
        if term.aggregate == "count":
            return f"COUNT(DISTINCT {cell})"
        function = _FUNCTIONS[str(term.aggregate)]
        if term.column in required:
            return f"{function}({cell})" if function in ("MIN", "MAX") else f"IF(COUNT(*) > 0, {function}({cell}), 1/0)"
        if function == "AVG":
            return f"SUM(COALESCE({cell}, 0)) / COUNT({cell})"
        sign = 1 if function == "MIN" else -1
        far = (
            self.number(term, sign * FARTHEST_YEAR)
            if term.kind == "date"
            else f'"{"-" * (sign < 0)}INF"^^<{XSD}double>'
        )
        return f"IF(COUNT({cell}) > 0, {function}(COALESCE({cell}, {0 if function == 'SUM' else far})), 1/0)"

    def filters(self, clauses: Sequence[Clause]) -> list[str]:
        lines: list[str] = []
        for clause in clauses:
            tests = [self.test(condition, lines) for condition in clause]
            lines.append(f"FILTER({' || '.join(tests)})")
        return lines

    def test(self, condition: Condition, lines: list[str]) -> str:
        """A compared query is added to `lines`."""
        term, how, value = condition.term, condition.operator, condition.value
        cell = self.variable(term)
        if isinstance(value, Query):
            inner, found, rows = self.variable(value.select[0]), f"?_found{next(self._numbers)}", self.rows(value)
            if how not in ("in", "not in"):
                lines += _block("", _block(f"SELECT (MAX({inner}) AS {found}) WHERE", rows))
                return f"{cell} {how} {found}"
            members = _block("", _block(f"SELECT DISTINCT ({inner} AS {found}) WHERE", rows))
            lines += _block("OPTIONAL", [*members, f"FILTER({found} = {cell})"])
            return f"BOUND({found})" if how == "in" else f"BOUND({cell}) && !BOUND({found})"
        if isinstance(value, Period):
            within = " && ".join(f"{cell} {sign} {self.number(term, end)}" for sign, end in period_bounds(how, value))
            return f"!({within})" if how == "!=" else within
        if not isinstance(value, Texts):
            return f"{cell} {how} {self.number(term, value)}"
        if how in _TEXT_TESTS:
            return f"{_TEXT_TESTS[how]}(LCASE({cell}), {_quoted(value.each[0].lower())})"
        return f"{cell} {'IN' if how == '=' else 'NOT IN'} ({', '.join(map(_quoted, value.each))})"

    def number(self, term: Term, value: float) -> str:
        return (
            str(pl.select(date_literal(pl.lit(value))).item())
            if term.kind == "date"
            else repr(value).removesuffix(".0")
        )


def _quoted(text: str) -> str:
    return str(pl.select(text_literal(pl.lit(text))).item())


def _required(query: Query) -> set[Column]:
    """The columns without which a row cannot count, so that their patterns need not be optional."""
    required = {column for column in query.columns if column.kind in ("entity", "name")}
    for clause in query.clauses_on(groups=False):
        required |= {clause[0].term.column} if len({each.term for each in clause}) == 1 else set()
    if query.order and query.order.limit:
        required.add(query.keys[0] if query.aggregates else query.order.term.column)
    elif not (query.aggregates and query.keys) and len(shown := {term.column for term in query.select}) == 1:
        required |= shown
    return required
