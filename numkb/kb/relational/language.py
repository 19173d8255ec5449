"""The queries of the base model. A query's rows are its classes' members, joined along its links."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

Kind = Literal["entity", "name", "text", "number", "date", "code", "link"]
Aggregate = Literal["count", "sum", "mean", "minimum", "maximum", "median"]
Operation = Literal["whether", "difference", "ratio", "percentage"]
Comparison = Literal["=", "!=", "<", "<=", ">", ">="]
TextTest = Literal["contains", "lacks", "starts with", "ends with"]
Operator = Comparison | TextTest | Literal["in", "not in"]

ENTITY_KINDS = ("entity", "link")
NUMERIC_KINDS = ("number", "date", "code")
TEXT_KINDS = ("name", "text")
FARTHEST_YEAR = 1e11
"""Beyond any date, so it bounds the years of a query, and stands for infinity among dates in SPARQL."""


class Column(NamedTuple):
    """What the members of a class have: themselves, a name, a text property, an attribute or a relation."""

    owner: int
    """The class."""
    kind: Kind
    property: int = -1
    target: int = -1
    """The class to which a link mostly leads, or along which it joins. With `arithmetic`, the second attribute."""
    arithmetic: Literal["", "/", "-"] = ""

    def operands(self) -> list["Column"]:
        """The columns that the KB holds."""
        return (
            [Column(self.owner, self.kind, id_) for id_ in (self.property, self.target)] if self.arithmetic else [self]
        )


def table_of(column: Column) -> str:
    """Properties are numbered within each of `link`, `text` and `number`."""
    return "number" if column.kind in NUMERIC_KINDS else column.kind


class Term(NamedTuple):
    column: Column
    aggregate: Aggregate | None = None
    """A count is of distinct values. The others are over the rows. A median is its query's only aggregate."""

    @property
    def kind(self) -> Kind:
        return "number" if self.aggregate == "count" else self.column.kind


@dataclass(frozen=True)
class Period:
    """In fractional years. A date equals a period that it lies in."""

    start: float
    until: float


@dataclass(frozen=True)
class Texts:
    """The ways in which the KB writes one text, or a phrase of the question."""

    each: tuple[str, ...]


@dataclass(frozen=True)
class Entities:
    """The ids of those that a name stands for."""

    each: tuple[int, ...]


@dataclass(frozen=True)
class Condition:
    """It fails where the term has no value. A compared query has one term, and its greatest value counts."""

    term: Term
    operator: Operator
    value: "Value"


Clause = tuple[Condition, ...]
"""Alternatives. Either all their terms are aggregates, or none is."""


@dataclass(frozen=True)
class Order:
    term: Term
    descending: bool
    limit: int | None = None
    """Rows that tie with the last are kept too. Rows with no value are not, and nor is the group with no key."""
    only_last: bool = False
    """Whether only the rows with the `limit`-th distinct value are kept, as in "the second largest"."""


@dataclass(frozen=True)
class Query:
    select: tuple[Term, ...]
    clauses: tuple[Clause, ...] = ()
    order: Order | None = None
    group: Column | None = None
    links: tuple[Column, ...] = ()
    """A tree over the classes, in which each link starts or ends at one that an earlier link has reached."""

    @property
    def root(self) -> int:
        return self.select[0].column.owner

    @property
    def conditions(self) -> list[Condition]:
        return [condition for clause in self.clauses for condition in clause]

    @property
    def terms(self) -> list[Term]:
        ordered = [self.order.term] if self.order else []
        return list(dict.fromkeys([*self.select, *(each.term for each in self.conditions), *ordered]))

    @property
    def columns(self) -> list[Column]:
        return list(dict.fromkeys([*(term.column for term in self.terms), *filter(None, [self.group])]))

    @property
    def aggregates(self) -> list[Term]:
        return [term for term in self.terms if term.aggregate]

    @property
    def median(self) -> Term | None:
        return next((term for term in self.terms if term.aggregate == "median"), None)

    @property
    def keys(self) -> list[Column]:
        """What rows are grouped by, if there are aggregates. A plain term that is shown or ranked by is a key too."""
        shown = [*self.select, *([self.order.term] if self.order else [])]
        plain = [term.column for term in shown if not term.aggregate]
        return list(dict.fromkeys([*filter(None, [self.group]), *plain]))

    @property
    def distinct(self) -> list[Column]:
        """What tells rows apart, if an entity could else pass once for each value of a link or text that is tested."""
        kept = [*self.select, *self.aggregates, *([self.order.term] if self.order else [])]
        columns = [*(term.column for term in kept), *filter(None, [self.group])]
        is_counted = self.aggregates or (self.order and self.order.limit)
        if not is_counted or all(each in columns for each in self.columns if each.kind in ("link", "text")):
            return []
        return list(dict.fromkeys([*(Column(owner, "entity") for owner in self.classes), *columns]))

    @property
    def classes(self) -> list[int]:
        return list(dict.fromkeys([self.root, *(end for link in self.links for end in (link.owner, link.target))]))

    def clauses_on(self, groups: bool) -> list[Clause]:
        return [clause for clause in self.clauses if bool(clause[0].term.aggregate) == groups]

    def nested(self) -> Iterator["Query"]:
        """This query, and all those within it."""
        yield self
        for condition in self.conditions:
            if isinstance(condition.value, Query):
                yield from condition.value.nested()


@dataclass(frozen=True)
class Calculation:
    """Whether one query finds anything, or a number from the greatest values of two. A difference has no sign."""

    operation: Operation
    operands: tuple[Query, ...]

    def nested(self) -> Iterator[Query]:
        return (query for operand in self.operands for query in operand.nested())


Value = float | Period | Texts | Entities | Query
Program = Query | Calculation


def period_bounds(operator: Operator, period: Period) -> list[tuple[Comparison, float]]:
    """The comparisons that all hold of a date. For `!=`, they are those of `=`."""
    since: tuple[Comparison, float] = (">=", period.until if operator == ">" else period.start)
    before: tuple[Comparison, float] = ("<", period.start if operator == "<" else period.until)
    return [since] if operator in (">", ">=") else [before] if operator in ("<", "<=") else [since, before]
