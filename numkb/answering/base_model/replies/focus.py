"""What the base model takes a question to be about, for retrieval."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from numkb.answering.base import Focus
from numkb.answering.base_model.reading import Reading
from numkb.answering.base_model.search import Candidate
from numkb.kb.relational.database import Database
from numkb.kb.relational.executor import TooManyRows, label, solutions
from numkb.kb.relational.language import Column, Order, Query, Term, table_of
from numkb.kb.relational.mentions import Mention

MOST_TOPICS = 20
_SEEN, _MATCHED = 0.1, 0.1
"""What a property gets for being among the columns that the model reads, and for each degree of its name's match."""


def focus_of(database: Database, reading: Reading, candidates: Sequence[Candidate], most: int) -> Focus:
    """A property scores 1 if the best reading uses it, a half if the second does, and so on."""
    catalogue = database.catalogue
    scores = {"link": np.zeros(catalogue.relations.height), "number": np.zeros(catalogue.attributes.height)}
    worth = {each: _SEEN + _MATCHED * max(reading.matches[each].values(), default=0) for each in reading.columns}
    for place, candidate in enumerate(candidates, 1):
        for query in candidate.query.nested():
            used = [operand for each in (*query.columns, *query.links) for operand in each.operands()]
            worth |= {each: max(worth.get(each, 0), 1 / place) for each in used}
    for column, score in worth.items():
        if (table := scores.get(table_of(column))) is not None:
            table[column.property] = max(table[column.property], score)
    named = [each for best in candidates[:1] for each in best.actions if isinstance(each, Mention)]
    topics = [id_ for each in named for id_ in each.entities]
    topics = topics or [id_ for each in reading.mentions if each.how == "exact" for id_ in each.entities]
    found = [each for each in candidates if not each.is_empty][:1]
    entities = [id_ for best in found for id_ in _passing(database, next(best.query.nested()), most)]
    return Focus(list(dict.fromkeys(topics))[:MOST_TOPICS], entities, (scores["link"], scores["number"]))


def _passing(database: Database, query: Query, most: int) -> list[int]:
    """The first entities that pass the query's conditions, in its order, before any is counted or cut."""
    entity, order = Column(query.root, "entity"), query.order
    order = Order(order.term, order.descending) if order and not order.term.aggregate else None
    with suppress(TooManyRows):
        rows = solutions(
            database, Query((Term(entity),), tuple(query.clauses_on(groups=False)), order, None, query.links)
        )
        return rows[label(entity)].unique(maintain_order=True).head(most).to_list()
    return []
