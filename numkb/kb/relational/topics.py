"""Puts the entities that a user has given as a question's topics among its mentions."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from numkb.kb.relational.database import Database
from numkb.kb.relational.language import Column
from numkb.kb.relational.mentions import Mention, Span
from numkb.text.words import FUNCTION_WORDS, Word, words_of


def with_topics(
    database: Database, words: Sequence[Word], mentions: list[Mention], topics: Sequence[int]
) -> list[Mention]:
    """A topic shuts out its namesakes, and other names in the words that name it."""
    given = [
        replace(each, entities=kept)
        for each in mentions
        if (kept := tuple(entity for entity in each.entities if entity in topics))
    ]
    missed = [topic for topic in topics if not any(topic in each.entities for each in given)]
    for topic, owner in database.members.filter(pl.col("entity").is_in(missed)).sort("entity", "owner").rows():
        name = database.entities[topic, "name"]
        if (column := Column(owner, "name")) in database.sizes:
            span = _shared_words(words, name)
            given.append(Mention("exact" if span[1] else "offered", span, (name,), column=column, entities=(topic,)))
    taken = {place for each in given for place in range(*each.span)}
    return given + [each for each in mentions if not each.entities or taken.isdisjoint(range(*each.span))]


def _shared_words(words: Sequence[Word], name: str) -> Span:
    parts = {word.text for word in words_of(name)} - FUNCTION_WORDS
    places = [place for place, word in enumerate(words) if word.text in parts]
    return (places[0], places[-1] + 1) if places else (0, 0)
