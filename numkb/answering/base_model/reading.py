"""What the model reads: a question's words, the columns that are nearest to it, and the values that it names."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import cast

from numkb.answering.base_model.column_names import ColumnNames, Match, Matches, Name
from numkb.answering.base_model.relevance import Relevance, nearest
from numkb.kb.relational.database import Database
from numkb.kb.relational.language import Column
from numkb.kb.relational.major import MAJOR, Cutoffs, Major
from numkb.kb.relational.mentions import Mention, Span, ValueIndex
from numkb.kb.relational.topics import with_scope, with_topics
from numkb.text.determiners import is_ordinal
from numkb.text.words import Word, words_of

MOST_WORDS = 64
MOST_COLUMNS = 56
MOST_MENTIONS = 24
"""Of the KB's own texts."""
_WEIGHTS = {"exact": 1.0, "list": 1.0, "other name": 0.9, "offered": 1.0, "near": 0.5}
_UNCAPITALISED = 0.5
_OF_NUMBERS = re.compile(r"\d|\b(?:how|when|than|average|total)\b", re.I)


@dataclass(frozen=True)
class Reading:
    question: str
    words: Sequence[Word]
    columns: Sequence[Column]
    """A class comes before its columns."""
    matches: Matches
    mentions: Sequence[Mention]
    held: Mapping[Column, float]
    """The columns in which a named entity has a value, each with the weight of the surest such name."""
    leading: Mapping[Column, float]
    """The links that lead to one."""

    def text_of(self, mention: Mention) -> str:
        return self.question[self.words[mention.span[0]].start : self.words[mention.span[1] - 1].stop]


class Reader:
    def __init__(self, database: Database) -> None:
        self.database, self.values, self.cutoffs = database, ValueIndex(database), Cutoffs(database)
        in_words = cache(lambda name: tuple(word.text for word in words_of(name)))
        self.names: dict[Column, Name] = {column: in_words(database.name(column)) for column in database.sizes}
        self.column_names, self._relevance = ColumnNames(self.names), Relevance(database)
        self._offered = cache(self.values.offered)
        self.around = lru_cache(maxsize=1 << 12)(database.around)

    def whole(self, question: str, topics: Sequence[int] = ()) -> Reading:
        """With all the KB's columns."""
        for major in (majors := list(self.cutoffs.found(question))):
            question = question.replace(major.said, major.meant)
        found = self.values.mentions(question, words := words_of(question)[:MOST_WORDS])
        if topics and (scoped := with_scope(self.database, question, found, topics)) != question:
            question, words = scoped, words_of(scoped)[:MOST_WORDS]
            found = self.values.mentions(question, words)
        found = [_as_cutoff(each, question, majors) for each in found]
        matches = self.column_names.matches(words)
        schema_words = {place for each in matches.values() for place, match in each.items() if match == Match.WHOLE}
        mentions = [each for each in found if not _is_plain(each, words, schema_words)]
        mentions = with_topics(self.database, words, mentions, topics)
        exact: dict[Span, set[Column | None]] = defaultdict(set)
        for each in mentions:
            exact[each.span] |= {each.column} if each.how == "exact" else set()
        mentions = self._most_specific([each for each in mentions if not _is_part(each, exact, matches)], matches)
        anchored: tuple[dict[Column, float], dict[Column, float]] = {}, {}
        for each in [each for each in mentions if each.entities][:MOST_MENTIONS]:
            around = self.around(cast(Column, each.column).owner, each.entities)
            for weights, columns in zip(anchored, around, strict=True):
                weights |= {column: max(weights.get(column, 0), _WEIGHTS[each.how]) for column in columns}
        return Reading(question, words, self._relevance.columns, matches, mentions, *anchored)

    def read(self, question: str, topics: Sequence[int] = (), most: int = MOST_COLUMNS) -> Reading:
        reading = self.whole(question, topics)
        return self.narrowed(reading, nearest(self.relevance(reading), most))

    def _most_specific(self, mentions: list[Mention], matches: Matches) -> list[Mention]:
        """An entity of several classes is named in the smallest, and in those that the question names."""
        sizes, smallest = self.database.sizes, dict[Hashable, int]()
        for each in mentions:
            if each.column and each.entities:
                key = each.span, each.entities
                smallest[key] = min(smallest.get(key, sizes[each.column]), sizes[each.column])
        return [
            each
            for each in mentions
            if not (each.column and each.entities)
            or sizes[each.column] == smallest[each.span, each.entities]
            or Match.WHOLE in matches[Column(each.column.owner, "entity")].values()
        ]

    def narrowed(self, reading: Reading, columns: Sequence[Column], without: Collection[Mention] = ()) -> Reading:
        kept = set(columns)
        known = [each for each in reading.mentions if each.column in kept and each.how != "offered"][:MOST_MENTIONS]
        named = {(each.column, each.texts[0]) for each in known}
        offered = [each for at in columns for each in self._offered(at) if (at, each.texts[0]) not in named]
        mentions = [*known, *offered, *(each for each in reading.mentions if each.column is None)]
        return replace(reading, columns=columns, mentions=[each for each in mentions if each not in without])

    def relevance(self, reading: Reading) -> dict[Column, float]:
        named: dict[Column, float] = {}
        for mention in reading.mentions:
            if mention.column:
                weight = _WEIGHTS[mention.how] * (_UNCAPITALISED if lacks_capital(reading, mention) else 1)
                named[mention.column] = max(named.get(mention.column, 0), weight)
        wants_numbers = is_ordinal(reading.question) or bool(_OF_NUMBERS.search(reading.question))
        return self._relevance(reading.matches, named, reading.held, reading.leading, wants_numbers)


def lacks_capital(reading: Reading, mention: Mention) -> bool:
    """Whether a question that is written with capitals has none in the words that match a name, as in "the world"."""
    words, (start, stop) = reading.words, mention.span
    is_proper = start < stop and words[0].capital and bool(mention.texts) and mention.texts[0][:1].isupper()
    return is_proper and not any(word.capital for word in words[start:stop])


def _as_cutoff(mention: Mention, question: str, majors: Sequence[Major]) -> Mention:
    """A query writes a cutoff as "major", so that it still holds when the cutoff moves."""
    before = question[: mention.quantity.start] if mention.quantity else ""
    is_cutoff = any(before.endswith(each.meant.removesuffix(each.cutoff)) for each in majors)
    return replace(mention, texts=(MAJOR,)) if is_cutoff else mention


def _is_plain(mention: Mention, words: Sequence[Word], schema_words: Collection[int]) -> bool:
    """Whether an entity's name is only a word of the schema, as "rivers" is though a province is called Rivers."""
    return bool(mention.entities) and all(
        place in schema_words and not (place and words[place].capital) for place in range(*mention.span)
    )


def _is_part(mention: Mention, exact: Mapping[Span, set[Column | None]], matches: Matches) -> bool:
    """Whether it only stands within a longer text of the KB, as "Africa" in "South Africa".

    It counts if the other words name its class or column, as in "Colorado river", or if the longer one names its row.
    """
    if not (column := mention.column) or mention.how in ("offered", "list"):
        return False
    own = {*range(*mention.span), *matches[column], *matches[Column(column.owner, "entity")]}
    return any(
        set(range(*mention.span)) < (longer := set(range(*span)))
        and not longer <= own
        and (columns if column.kind == "name" else columns - {Column(column.owner, "name")})
        for span, columns in exact.items()
    )
