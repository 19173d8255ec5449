"""Puts a query into plain words."""

from collections.abc import Iterator, Sequence

from numkb.answering.base_model.grammar import Action
from numkb.answering.base_model.results import heading
from numkb.kb.relational.database import Database
from numkb.kb.relational.language import (
    Calculation,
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
from numkb.kb.relational.mentions import Mention
from numkb.text.formatting import DATE, show_unit, show_value
from numkb.text.words import spelling

_OPERATIONS = {
    "whether": "whether there is any ({})",
    "difference": "the difference between ({}) and ({})",
    "ratio": "({}) divided by ({})",
    "percentage": "({}) as a percentage of ({})",
}
_OPERATORS = {"=": "is", "!=": "is not", "in": "is among", "not in": "is not among"}
_SIZES = {"<": "is less than", "<=": "is at most", ">": "is more than", ">=": "is at least"}
_TIMES = {"<": "is before", "<=": "is not after", ">": "is after", ">=": "is not before"}


def explained(database: Database, query: Program) -> list[str]:
    """A phrase for each part."""
    if isinstance(query, Calculation):
        return [_OPERATIONS[query.operation].format(*("; ".join(explained(database, each)) for each in query.operands))]
    parts = [", ".join(_term(database, term) for term in query.select)]
    for link in query.links:
        owner, target = (database.name(Column(each, "entity")) for each in (link.owner, link.target))
        parts.append(f"{owner} —{database.name(link)}→ {target}")
    parts += ["where " + " or ".join(_condition(database, each) for each in clause) for clause in query.clauses]
    if query.group:
        parts.append(f"for each {_term(database, Term(query.group))}")
    if order := query.order:
        end = "highest" if order.descending else "lowest"
        how = f"from the {end}" if not order.limit else f"the {end}" if order.limit == 1 else f"the {order.limit} {end}"
        how = f"place {order.limit} from the {end}" if order.only_last else how
        parts.append(f"{how} {_term(database, order.term)}")
    return parts


def _term(database: Database, term: Term) -> str:
    owner, said = database.name(Column(term.column.owner, "entity")), heading(database, term)
    return said if owner in said else f"{said} of {owner}"


def _condition(database: Database, condition: Condition) -> str:
    term, value = condition.term, condition.value
    in_words = _OPERATORS | (_TIMES if term.kind == "date" else _SIZES)
    operator = in_words.get(condition.operator, condition.operator)
    subject, unit = _term(database, term), None if term.aggregate == "count" else database.unit(term.column)
    if isinstance(value, Query):
        return f"{subject} {operator} ({'; '.join(explained(database, value))})"
    if isinstance(value, Period):
        ends = {sign: show_value(end, DATE) for sign, end in period_bounds(condition.operator, value)}
        within = " and ".join(f"before {end}" if sign == "<" else f"from {end} on" for sign, end in ends.items())
        return f"{subject} is not ({within})" if condition.operator == "!=" else f"{subject} is {within}"
    if isinstance(value, Entities):
        value = Texts(tuple(database.names(value.each)))
    if not isinstance(value, Texts):
        return f"{subject} {operator} {show_value(value, unit)}"
    texts = {spelling(each): f'"{each}"' for each in reversed(value.each)}
    return f"{subject} {operator} {' or '.join(reversed(texts.values()))}"


def remarks(database: Database, actions: Sequence[Action]) -> Iterator[str]:
    """On each value that is not quite the question's."""
    column = None
    for action in actions:
        column = action if isinstance(action, Column) else column
        if isinstance(action, Mention) and action.how == "near":
            yield f'"{action.texts[0]}" is the nearest that the KB has to what the question says.'
        if isinstance(action, Mention) and action.quantity and column and column.kind == "number":
            bound = database.bound(action.quantity, column)
            if bound and bound.assumed:
                yield f"The KB gives no unit for {database.name(column)}, so {show_unit(bound.assumed)} is assumed."
