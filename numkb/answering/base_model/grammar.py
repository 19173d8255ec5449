"""Builds a query from the model's actions, and says which actions may come next.

    query     = term+ ["where" condition (("and" | "or") condition)*] [order] ["per" column] ("via" link)* "end"
    term      = [aggregate] column
    condition = term operator (mention | "query" query)
    order     = ("ascending" | "descending") term ["first" | mention]

"Or" binds more tightly than "and".
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, cast, get_args

from numkb.answering.base_model.reading import Reading
from numkb.kb.queries.bounds import SLACK
from numkb.kb.relational.database import Database
from numkb.kb.relational.joins import join_tree
from numkb.kb.relational.language import (
    ENTITY_KINDS,
    FARTHEST_YEAR,
    NUMERIC_KINDS,
    TEXT_KINDS,
    Aggregate,
    Clause,
    Column,
    Comparison,
    Condition,
    Operator,
    Order,
    Period,
    Query,
    Term,
    Texts,
    TextTest,
    Value,
)
from numkb.kb.relational.mentions import Mention

Action = str | Column | Mention
AGGREGATES, COMPARISONS, TEXT_TESTS = get_args(Aggregate), get_args(Comparison), get_args(TextTest)
MEMBERSHIP, DIRECTIONS = ("in", "not in"), ("ascending", "descending")
KEYWORDS = (
    *("start", "end", "where", "and", "or", "query", "first", "per", "via"),
    *(*DIRECTIONS, *AGGREGATES, *COMPARISONS, *TEXT_TESTS, *MEMBERSHIP),
)
"""The weights rely on this order."""
MOST_DEPTH = 2
_AGGREGATED = {"sum": ("number",), "mean": ("number",), "minimum": NUMERIC_KINDS, "maximum": NUMERIC_KINDS}

Options = Callable[[], Iterable[Action]]


class Expecting(Exception):
    """The actions ran out before the query did."""

    def __init__(self, options: Iterable[Action]) -> None:
        self.options = list(options)


class Invalid(Exception):
    """No query begins with these actions."""


def query_of(database: Database, reading: Reading, actions: Sequence[Action], check: bool = False) -> Query:
    """Unless `check`, each action is trusted to be one that `Expecting` offered."""
    return _Builder(database, reading, actions, check).query(0, lambda term: True)


def value_of(database: Database, term: Term, operator: str, mention: Mention) -> Value | None:
    """None if the mention is nothing that this term can be compared with."""
    quantity, column = mention.quantity, term.column
    if mention.column and (term != Term(mention.column) or operator not in ("=", "!=")):
        return None
    if term.kind in TEXT_KINDS or quantity is None:
        return Texts(mention.texts) if term.kind in TEXT_KINDS and mention.texts else None
    if term.aggregate == "count":
        return None if quantity.is_date else quantity.value
    if quantity.until and term.kind == "number":
        return Period(quantity.value, quantity.until) if quantity.until - quantity.value >= 1 else None
    if not (bound := database.bound(quantity, column)):
        return None
    if term.kind == "date":
        return Period(bound.low + SLACK, bound.high + SLACK) if abs(bound.low) < FARTHEST_YEAR else None
    return float(f"{(bound.low + bound.high) / 2:.15g}")


def _domain(term: Term) -> str | int:
    """Terms compare only within one."""
    if term.kind in ENTITY_KINDS:
        return term.column.target if term.kind == "link" else term.column.owner
    return {"name": "text", "code": "number"}.get(term.kind, term.kind)


class _Builder:
    def __init__(self, database: Database, reading: Reading, actions: Sequence[Action], check: bool) -> None:
        self.database, self.reading, self.check = database, reading, check
        self._left = list(reversed(actions))

    def peek(self, options: Options) -> Any:
        if not self._left:
            raise Expecting(options())
        if self.check and self._left[-1] not in options():
            raise Invalid
        return self._left[-1]

    def take(self, options: Options | None = None) -> Any:
        if options:
            self.peek(options)
        return self._left.pop()

    def query(self, depth: int, fits: Callable[[Term], bool]) -> Query:
        select = [self.term(fits)]

        def is_new(term: Term) -> bool:
            return not depth and term not in select

        later = ["where", *DIRECTIONS, "per", "via", "end"]
        while self.peek(lambda: [*self.term_starts(is_new), *later]) not in later:
            select.append(self.term(is_new))
        query = Query(tuple(select))
        if self.peek(lambda: later) == "where":
            query = replace(query, clauses=self.clauses(depth, later[1:]))
        if self.peek(lambda: later[1:]) in DIRECTIONS:
            query = replace(query, order=self.order(later[3:]))
        return self.joined(self.grouped(query))

    def term_starts(self, fits: Callable[[Term], bool]) -> list[Action]:
        columns = self.reading.columns
        return [*(each for each in columns if fits(Term(each))), *(a for a in AGGREGATES if self.operands(a, fits))]

    def operands(self, aggregate: Aggregate, fits: Callable[[Term], bool]) -> list[Column]:
        kinds = _AGGREGATED.get(aggregate)
        return [
            each for each in self.reading.columns if (not kinds or each.kind in kinds) and fits(Term(each, aggregate))
        ]

    def term(self, fits: Callable[[Term], bool]) -> Term:
        first = self.take(lambda: self.term_starts(fits))
        return Term(first) if isinstance(first, Column) else Term(self.take(lambda: self.operands(first, fits)), first)

    def clauses(self, depth: int, later: Sequence[str]) -> tuple[Clause, ...]:
        clauses: list[Clause] = []
        while (word := self.peek(lambda: ["and", "or", *later] if clauses else ["where"])) not in later:
            self.take()
            others = clauses.pop() if word == "or" else ()
            condition = self.condition(depth, others)
            if any(condition in clause for clause in (*clauses, others)):
                raise Invalid
            clauses.append((*others, condition))
        return tuple(clauses)

    def condition(self, depth: int, others: Clause) -> Condition:
        term = self.term(lambda each: not others or bool(each.aggregate) == bool(others[0].term.aggregate))
        tests = COMPARISONS if term.kind in NUMERIC_KINDS else ("=", "!=", *TEXT_TESTS) * (term.kind in TEXT_KINDS)
        operator = self.take(lambda: [*tests, *MEMBERSHIP * (depth < MOST_DEPTH)])

        def values() -> list[Action]:
            if operator in MEMBERSHIP:
                return ["query"]
            fitting = [m for m in self.reading.mentions if value_of(self.database, term, operator, m) is not None]
            return [*fitting, *["query"] * (depth < MOST_DEPTH and term.kind in NUMERIC_KINDS)]

        if (action := self.take(values)) == "query":
            return Condition(term, operator, self.query(depth + 1, lambda each: _domain(each) == _domain(term)))
        return Condition(term, cast(Operator, operator), cast(Value, value_of(self.database, term, operator, action)))

    def order(self, later: Sequence[str]) -> Order:
        direction = self.take()
        term = self.term(lambda each: each.kind not in ENTITY_KINDS)
        counts = [
            each
            for each in self.reading.mentions
            if each.how == "quantity"
            and each.quantity
            and 1 <= each.quantity.value < 1e9
            and each.quantity.value % 1 == 0
        ]
        if (action := self.peek(lambda: ["first", *counts, *later])) in later:
            return Order(term, direction == "descending")
        self.take()
        return Order(term, direction == "descending", 1 if action == "first" else int(action.quantity.value))

    def grouped(self, query: Query) -> Query:
        """Aggregates need groups, unless they are all that is shown, and nothing ranks or filters by one."""
        needed = query.keys or query.order or query.clauses_on(groups=True)
        options = (["per"] if needed else ["per", "via", "end"]) if query.aggregates else ["via", "end"]
        if (action := self.peek(lambda: options)) not in options:
            raise Invalid
        if action != "per":
            return query
        self.take()
        return replace(query, group=self.take(lambda: self.reading.columns))

    def joined(self, query: Query) -> Query:
        links = [each for each in self.reading.columns if each.kind == "link" and each.owner != each.target]
        chosen: list[Column] = []
        while self.take(lambda: ["via", "end"]) == "via":
            chosen.append(self.take(lambda: (each for each in links if each not in chosen)))
        if (tree := join_tree(self.database.links, [column.owner for column in query.columns], chosen)) is None:
            raise Invalid
        return replace(query, links=tree)
