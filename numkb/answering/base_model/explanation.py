"""Puts a query into plain words."""

from numkb.answering.base_model.results import heading
from numkb.kb.relational.database import Database
from numkb.kb.relational.language import Column, Condition, Period, Query, Term, Texts, period_bounds
from numkb.text.formatting import DATE, show_value


def explained(database: Database, query: Query) -> list[str]:
    """A phrase for each part."""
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
        parts.append(f"{how} {_term(database, order.term)}")
    return parts


def _term(database: Database, term: Term) -> str:
    owner, said = database.name(Column(term.column.owner, "entity")), heading(database, term)
    return said if owner in said else f"{said} of {owner}"


def _condition(database: Database, condition: Condition) -> str:
    term, operator, value = condition.term, condition.operator, condition.value
    subject, unit = _term(database, term), None if term.aggregate == "count" else database.unit(term.column)
    if isinstance(value, Query):
        return f"{subject} {operator} ({'; '.join(explained(database, value))})"
    if isinstance(value, Period):
        within = " and ".join(f"{sign} {show_value(end, DATE)}" for sign, end in period_bounds(operator, value))
        return f"{subject} not ({within})" if operator == "!=" else f"{subject} {within}"
    said = f'"{value.each[0]}"' if isinstance(value, Texts) else show_value(value, unit)
    return f"{subject} {operator} {said}"
