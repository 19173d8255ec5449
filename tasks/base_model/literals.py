"""Finds where a question says a literal of its SQL."""

import math
from collections.abc import Iterator, Sequence

from sqlglot import exp

from numkb.answering.base_model.grammar import Action
from numkb.answering.base_model.reading import Reading
from numkb.kb.relational.language import TEXT_KINDS, Column
from numkb.kb.relational.mentions import Mention
from numkb.text.quantities import quantities_in
from numkb.text.words import spelling

_OF_WHOLE_NUMBERS = {">": (">=", 1), ">=": (">", -1), "<": ("<=", -1), "<=": ("<", 1)}
"""The SQL may say "more than 1" where the question says "at least two"."""


class Untranslatable(Exception):
    pass


def compared(reading: Reading, term: Sequence[Action], operator: str, literal: exp.Expr) -> list[Action]:
    """The operator and the mention."""
    if not isinstance(literal, exp.Literal | exp.Neg | exp.Column):  # SQLite takes text in double quotes too.
        raise Untranslatable
    text, column = literal.sql() if isinstance(literal, exp.Neg) else literal.name, term[0]
    is_text = isinstance(column, Column) and column.kind in TEXT_KINDS
    if operator.endswith("like"):
        tests = {(True, True): "contains", (False, True): "starts with", (True, False): "ends with"}
        test = tests.get((text.startswith("%"), text.endswith("%")), "=") if is_text else "="
        operator = test if operator == "like" else "!=" if test == "=" else "lacks"
    text = text.strip("%")
    found = _texts(reading, column, operator, text) if is_text else _quantities(reading, column, operator, text)
    for actions in found:
        return list(actions)
    raise Untranslatable


def limit_of(reading: Reading, count: int) -> Action:
    if count == 1:
        return "first"
    for mention in reading.mentions:
        if mention.how == "quantity" and mention.quantity and mention.quantity.value == count:
            return mention
    raise Untranslatable


def _texts(reading: Reading, column: Action, operator: str, text: str) -> Iterator[tuple[str, Mention]]:
    for holder in (column, None) if operator in ("=", "!=") else (None,):
        for mention in reading.mentions:
            if mention.column == holder and spelling(text) in map(spelling, mention.texts):
                yield operator, mention


def _quantities(reading: Reading, column: Action, operator: str, text: str) -> Iterator[tuple[str, Mention]]:
    if (stated := next(quantities_in(text), None)) is None:
        return
    for how, step in [(operator, 0), _OF_WHOLE_NUMBERS.get(operator, (operator, 0))]:
        for holder in (None, column):
            for mention in reading.mentions:
                if (
                    mention.column == holder
                    and mention.quantity
                    and math.isclose(mention.quantity.value, stated.value + step)
                ):
                    yield how, mention
