"""Builds a query from the model's actions, and says which actions may come next.

    program   = query | "whether" query | ("difference" | "ratio" | "percentage") query query
    query     = term+ ["where" condition (("and" | "or") condition)*] [order] ["per" column] ("via" link)* "end"
    term      = [aggregate] (column | ("/" | "-") column column)
    condition = term operator (mention | "query" query)
    order     = ("ascending" | "descending") term ["first" | mention]

"Or" binds more tightly than "and". An order's mention is a number for the top few, or an ordinal for one place.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, cast, get_args

from numkb.answering.base_model.reading import Reading
from numkb.kb.bounds import SLACK
from numkb.kb.relational.database import Database
from numkb.kb.relational.language import (
    ENTITY_KINDS,
    FARTHEST_YEAR,
    NUMERIC_KINDS,
    TEXT_KINDS,
    Aggregate,
    Calculation,
    Clause,
    Column,
    Comparison,
    Condition,
    Entities,
    Operation,
    Operator,
    Order,
    Period,
    Program,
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
OPERATIONS, ARITHMETIC = get_args(Operation), ("/", "-")
KEYWORDS = (
    *("start", "end", "where", "and", "or", "query", "first", "per", "via"),
    *(*DIRECTIONS, *AGGREGATES, *COMPARISONS, *TEXT_TESTS, *MEMBERSHIP, *OPERATIONS, *ARITHMETIC),
)
"""The weights rely on this order."""
AFTER_TERMS = ("where", *DIRECTIONS, "per", "via", "end")
MOST_DEPTH = 2
MOST_LISTED = 100
"""More namesakes than this are found by their name, and not listed one by one."""
_DENIED: dict[str, Operator] = {"!=": "=", "lacks": "contains"}
_AGGREGATED = dict.fromkeys(("sum", "mean", "median"), ("number",)) | dict.fromkeys(
    ("minimum", "maximum"), NUMERIC_KINDS
)

Options = Callable[[], Iterable[Action]]


class Expecting(Exception):
    """The actions ran out before the query did."""

    def __init__(self, options: Iterable[Action]) -> None:
        self.options = list(options)


class Invalid(Exception):
    """No query begins with these actions."""


def query_of(database: Database, reading: Reading, actions: Sequence[Action], check: bool = False) -> Program:
    """Unless `check`, each action is trusted to be one that `Expecting` offered."""
    return _Builder(database, reading, actions, check).program()


def value_of(database: Database, term: Term, operator: str, mention: Mention) -> Value | None:
    """None if the mention is nothing that this term can be compared with."""
    quantity, column = mention.quantity, term.column
    if term.kind == "link":
        fits = mention.column and mention.entities and mention.column.owner in database.classes(column)
        return Entities(mention.entities) if fits else None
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


def _are_comparable(database: Database, first: Term, second: Term) -> bool:
    if first.kind in ENTITY_KINDS and second.kind in ENTITY_KINDS:
        return not database.classes(first.column).isdisjoint(database.classes(second.column))
    return len({{"name": "text", "code": "number"}.get(each.kind, each.kind) for each in (first, second)}) == 1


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

    def program(self) -> Program:
        if (operation := self.peek(lambda: [*OPERATIONS, *self.term_starts(lambda _: True)])) not in OPERATIONS:
            return self.query(0, lambda _: True, several=True)
        self.take()
        if operation == "whether":
            return Calculation(operation, (self.query(0, lambda term: not term.aggregate),))
        first, second = (self.query(1, lambda term: term.kind == "number") for _ in range(2))
        if first == second:
            raise Invalid
        return Calculation(operation, (first, second))

    def query(self, depth: int, fits: Callable[[Term], bool], several: bool = False) -> Query:
        select = [self.term(fits)]

        def is_new(term: Term) -> bool:
            return several and term not in select

        later = AFTER_TERMS
        while self.peek(lambda: [*self.term_starts(is_new), *later]) not in later:
            select.append(self.term(is_new))
        query = Query(tuple(select))
        if self.peek(lambda: later) == "where":
            query = replace(query, clauses=self.clauses(depth, later[1:]))
        if self.peek(lambda: later[1:]) in DIRECTIONS:
            query = replace(query, order=self.order(later[3:]))
        return self.joined(self.grouped(query))

    def term_starts(self, fits: Callable[[Term], bool]) -> list[Action]:
        return [*self.operands(None, fits), *(each for each in AGGREGATES if self.operands(each, fits))]

    def operands(self, aggregate: Aggregate | None, fits: Callable[[Term], bool]) -> list[Action]:
        kinds, columns = _AGGREGATED.get(str(aggregate)), self.reading.columns
        plain = [each for each in columns if (not kinds or each.kind in kinds) and fits(Term(each, aggregate))]
        has_arithmetic = aggregate != "count" and fits(Term(Column(0, "number", arithmetic="/"), aggregate))
        return [*plain, *ARITHMETIC * has_arithmetic]

    def term(self, fits: Callable[[Term], bool]) -> Term:
        aggregate = self.take() if self.peek(lambda: self.term_starts(fits)) in AGGREGATES else None
        if (column := self.take(lambda: self.operands(aggregate, fits))) in ARITHMETIC:
            numbers = [each for each in self.reading.columns if each.kind == "number"]
            first = self.take(lambda: numbers)
            second = self.take(lambda: (each for each in numbers if self.combine(first, column, each)))
            column = first._replace(target=second.property, arithmetic=column)
        if not fits(term := Term(column, aggregate)):
            raise Invalid
        return term

    def combine(self, first: Column, arithmetic: str, second: Column) -> bool:
        is_alike = arithmetic == "/" or self.database.unit(first) == self.database.unit(second)
        return first.owner == second.owner and first != second and is_alike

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
        operator = self.take(lambda: [*tests, *("=", "!=") * (term.kind == "link"), *MEMBERSHIP * (depth < MOST_DEPTH)])

        def values() -> list[Action]:
            if operator in MEMBERSHIP:
                return ["query"]
            fitting = [m for m in self.reading.mentions if value_of(self.database, term, operator, m) is not None]
            return [*fitting, *["query"] * (depth < MOST_DEPTH and term.kind in NUMERIC_KINDS)]

        if (action := self.take(values)) == "query":
            return Condition(term, operator, self.query(depth + 1, partial(_are_comparable, self.database, term)))
        if term.kind == "name" and 0 < len(action.entities) <= MOST_LISTED:
            return Condition(Term(Column(term.column.owner, "entity")), operator, Entities(action.entities))
        value = cast(Value, value_of(self.database, term, operator, action))
        if operator in _DENIED and not term.aggregate and self.database.has_several(term.column):
            entity = Term(Column(term.column.owner, "entity"))  # Not to border Peru is to have no such border.
            return Condition(entity, "not in", Query((entity,), ((Condition(term, _DENIED[operator], value),),)))
        return Condition(term, cast(Operator, operator), value)

    def order(self, later: Sequence[str]) -> Order:
        direction = self.take()
        term = self.term(lambda each: each.kind not in ENTITY_KINDS)
        counts = [
            each
            for each in self.reading.mentions
            if each.how in ("quantity", "ordinal")
            and each.quantity
            and 1 <= each.quantity.value < 1e9
            and each.quantity.value % 1 == 0
        ]
        if (action := self.peek(lambda: ["first", *counts, *later])) in later:
            return Order(term, direction == "descending")
        self.take()
        limit = 1 if action == "first" else int(action.quantity.value)
        return Order(term, direction == "descending", limit, limit > 1 and action.how == "ordinal")

    def grouped(self, query: Query) -> Query:
        """Aggregates need groups, unless they are all that is shown, and nothing ranks or filters by one."""
        needed = query.keys or query.order or query.clauses_on(groups=True)
        options = (["per"] if needed else ["per", "via", "end"]) if query.aggregates else ["via", "end"]
        if (action := self.peek(lambda: options)) not in options or (query.median and len(query.aggregates) > 1):
            raise Invalid
        if action != "per":
            return query
        self.take()
        return replace(query, group=self.take(lambda: self.reading.columns))

    def joined(self, query: Query) -> Query:
        owners = [column.owner for column in query.columns]
        links = {each: self.towards(each, owners) for each in self.reading.columns if each.kind == "link"}
        chosen: list[Column] = []
        while self.take(lambda: ["via", "end"]) == "via":
            chosen.append(
                links[self.take(lambda: (k for k, to in links.items() if to not in chosen and to.owner != to.target))]
            )
        if (tree := self.database.join_tree(tuple(owners), tuple(chosen))) is None:
            raise Invalid
        return replace(query, links=tree)

    def towards(self, link: Column, owners: Sequence[int]) -> Column:
        """A link that leads to several classes joins one that the query uses."""
        used = [each for each in owners if each != link.owner and each in self.database.classes(link)]
        return link._replace(target=used[0]) if used and link.target not in used else link
