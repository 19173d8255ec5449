"""What the model reads: a question's words, the columns that are nearest to it, and the values that it names."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache, lru_cache
from typing import cast

from numkb.kb.relational.database import Database
from numkb.kb.relational.language import Column
from numkb.kb.relational.mentions import Mention, ValueIndex
from numkb.kb.relational.topics import with_scope, with_topics
from numkb.text.words import FUNCTION_WORDS, Word, words_of

MOST_WORDS = 64
MOST_COLUMNS = 56
MOST_MENTIONS = 24
"""Of the KB's own texts."""
_WEIGHTS = {"exact": 1.0, "list": 1.0, "other name": 0.9, "offered": 1.0, "near": 0.5}
_COMMON = 3
"""A word in the names of more classes' columns than this says little about which class is meant."""


class Match(IntEnum):
    """How a word of the question is found in a column's name."""

    NONE = 0
    LOOSE = 1
    """One begins or shortens the other."""
    WORD = 2
    WHOLE = 3
    """The whole name stands here in the question."""


@dataclass(frozen=True)
class Reading:
    question: str
    words: Sequence[Word]
    columns: Sequence[Column]
    """A class comes before its columns."""
    matches: Mapping[Column, Mapping[int, Match]]
    """By the place of the word."""
    mentions: Sequence[Mention]
    held: Mapping[Column, float]
    """The columns in which a named entity has a value, each with the weight of the surest such name."""
    leading: Mapping[Column, float]
    """The links that lead to one."""

    def text_of(self, mention: Mention) -> str:
        return self.question[self.words[mention.span[0]].start : self.words[mention.span[1] - 1].stop]


class Reader:
    def __init__(self, database: Database) -> None:
        self.database, self.values = database, ValueIndex(database)
        self.names = {column: tuple(w.text for w in words_of(database.name(column))) for column in database.sizes}
        self._offered = cache(self.values.offered)
        self._around = lru_cache(maxsize=1 << 12)(database.around)

    def whole(self, question: str, topics: Sequence[int] = ()) -> Reading:
        """With all the KB's columns."""
        found = self.values.mentions(question, words := words_of(question)[:MOST_WORDS])
        if topics and (scoped := with_scope(self.database, question, found, topics)) != question:
            question, words = scoped, words_of(scoped)[:MOST_WORDS]
            found = self.values.mentions(question, words)
        by_name = {name: _matches(name, words) for name in set(self.names.values())}
        matches = {column: by_name[name] for column, name in self.names.items()}
        schema_words = {place for each in by_name.values() for place, match in each.items() if match == Match.WHOLE}
        mentions = [each for each in found if not _is_plain(each, words, schema_words)]
        mentions = with_topics(self.database, words, mentions, topics)
        mentions = self._most_specific([each for each in mentions if not _is_part(each, mentions, matches)], matches)
        anchored: tuple[dict[Column, float], dict[Column, float]] = {}, {}
        for each in [each for each in mentions if each.entities][:MOST_MENTIONS]:
            around = self._around(cast(Column, each.column).owner, each.entities)
            for weights, columns in zip(anchored, around, strict=True):
                weights |= {column: max(weights.get(column, 0), _WEIGHTS[each.how]) for column in columns}
        return Reading(question, words, list(self.names), matches, mentions, *anchored)

    def read(self, question: str, topics: Sequence[int] = (), most: int = MOST_COLUMNS) -> Reading:
        reading = self.whole(question, topics)
        return self.narrowed(reading, nearest(self.relevance(reading), most))

    def _most_specific(self, mentions: list[Mention], matches: Mapping[Column, Mapping[int, Match]]) -> list[Mention]:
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
        """A column counts for its own name and values, for its class's, and a little for those of linked classes."""
        owners: dict[int, set[int]] = defaultdict(set)
        for column, matches in reading.matches.items():
            for place in matches:
                owners[place].add(column.owner)
        own: dict[Column, float] = defaultdict(float)
        for column, matches in reading.matches.items():
            rarity = [1.0 if column.kind == "entity" else min(1, _COMMON / len(owners[place])) for place in matches]
            own[column] = max((each * match for each, match in zip(rarity, matches.values(), strict=True)), default=0)
        for mention in reading.mentions:
            if mention.column:
                own[mention.column] = max(own[mention.column], 3 * _WEIGHTS[mention.how])
        for column, weight in reading.leading.items():
            own[column] += weight
        classes: Counter[int] = Counter()
        for column, score in own.items():
            classes[column.owner] = max(
                classes[column.owner], round(10 * score * (1.5 if column.kind == "entity" else 1))
            )
        beside = {
            owner: sum(sorted(classes[link.target + link.owner - owner] for link in set(links))[-2:])
            for owner, links in self.database.links.items()
        }
        sizes, relevance = self.database.sizes, {}
        for column in reading.columns:
            share = min(sizes[column] / sizes[Column(column.owner, "entity")], 1)
            of_class = (classes[column.owner] + beside[column.owner] / 8) / 10
            structure = {"entity": 2.0, "name": 1.0, "link": classes[column.target] / 40}.get(column.kind, 0)
            anchored = max(reading.held.get(column, 0), reading.leading.get(column, 0))
            relevance[column] = own[column] + of_class * (0.5 + max(share, anchored) / 2) + structure + anchored / 2
        return relevance


def _is_plain(mention: Mention, words: Sequence[Word], schema_words: Collection[int]) -> bool:
    """Whether an entity's name is only a word of the schema, as "rivers" is though a province is called Rivers."""
    return bool(mention.entities) and all(
        place in schema_words and not (place and words[place].capital) for place in range(*mention.span)
    )


def _is_part(mention: Mention, mentions: Sequence[Mention], matches: Mapping[Column, Mapping[int, Match]]) -> bool:
    """Whether it only stands within a longer text of the KB, as "Africa" in "South Africa".

    It counts if the other words name its class or column, as in "Colorado river", or if the longer one names its row.
    """
    if not (column := mention.column) or mention.how in ("offered", "list"):
        return False
    own = {*range(*mention.span), *matches[column], *matches[Column(column.owner, "entity")]}
    return any(
        each.how == "exact"
        and set(range(*mention.span)) < (longer := set(range(*each.span)))
        and not longer <= own
        and (column.kind == "name" or each.column != Column(column.owner, "name"))
        for each in mentions
    )


def nearest(relevance: Mapping[Column, float], most: int) -> list[Column]:
    """The most relevant columns, each with its class, and a link with the class that it leads to as well."""
    kept: set[Column] = set()
    for column in sorted(relevance, key=lambda each: -relevance[each]):
        ends = [column.owner, *[column.target] * (column.kind == "link")]
        if len(more := kept | {column, *(Column(end, "entity") for end in ends)}) <= most:
            kept = more
    return sorted(kept, key=lambda each: (each.owner, each.kind != "entity", each.kind != "name", each.property, each))


def stem(word: str) -> str:
    """Enough to make a plural equal its singular. It need not be a word."""
    return word.removesuffix("s").removesuffix("e").removesuffix("y").removesuffix("i") if len(word) > 3 else word


def _matches(name: Sequence[str], words: Sequence[Word]) -> dict[int, Match]:
    stems, wanted = [stem(word.text) for word in words], list(map(stem, name))
    found = {
        place: match
        for place, word in enumerate(words)
        if word.text not in FUNCTION_WORDS and (match := max((_match(word.text, part) for part in name), default=None))
    }
    for start in range(len(words)):
        if stems[start : start + len(name)] == wanted:
            found |= dict.fromkeys(range(start, start + len(name)), Match.WHOLE)
        elif start and stem(words[start - 1].text + words[start].text) == stem("".join(name)):
            found |= dict.fromkeys((start - 1, start), Match.WHOLE)
    return found


@lru_cache(maxsize=1 << 16)
def _match(word: str, part: str) -> Match:
    word, part = stem(word), stem(part)
    if word == part or (word, part) == ("ids", "id"):
        return Match.WORD
    if min(len(word), len(part)) < 3 or part in FUNCTION_WORDS:
        return Match.NONE
    letters = iter(word)
    shortens = len(part) <= 4 and word[0] == part[0] and all(letter in letters for letter in part)
    return Match.LOOSE if shortens or word[:5] == part[:5] or word.startswith(part) or word in part else Match.NONE
