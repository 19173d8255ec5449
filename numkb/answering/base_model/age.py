"""The oldest has the greatest age but the earliest date. The model confuses the two, so a rule decides."""

import re

from numkb.kb.relational.database import Database
from numkb.kb.relational.language import Program

_AGE_WORD = re.compile(r"\b(?:(oldest|eldest|earliest)|youngest|newest|latest|most recent(?:ly)?)\b", re.I)


def is_backwards(database: Database, question: str, program: Program) -> bool:
    """Whether it sorts by an age or a date against the first such word, as in "from the oldest to the youngest"."""
    signs = []
    for order in filter(None, (query.order for query in program.nested())):
        name = database.name(order.term.column).lower().split()
        is_age, is_date = name[-1:] == ["age"], order.term.kind == "date" or name[-1:] == ["year"]
        if not order.term.aggregate and (is_age or is_date):
            signs.append(order.descending == is_age)
    said = _AGE_WORD.search(question)
    return bool(said and len(signs) == 1 and signs[0] != bool(said[1]))
