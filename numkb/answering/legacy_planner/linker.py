"""Proposes the entities that each stretch of a question may name. The planner chooses among them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Literal

import numpy as np

from numkb.answering.legacy_planner.name_index import NameIndex, NameMatches
from numkb.answering.legacy_planner.programs.schema_index import SchemaIndex
from numkb.kb.walk import degrees, linked
from numkb.text.demonyms import is_adjective, other_names
from numkb.text.words import FUNCTION_WORDS, Word, name_similarity, spelling

LONGEST_NAME = 12
"""In words."""
MOST_SENSES = 3
LOOSE = 0.5
"""The likeness from which words are taken for the name of a given topic."""
OVERSHADOWED = 3
"""A namesake is passed over if another of its kind has so many times its edges."""
_OF_A_PEOPLE = ("speak", "spoken", "language", "tongue", "people", "ethnic", "religion", "live")

Match = Literal["whole", "partial", "other name", "near", "unnamed"]


@dataclass(frozen=True)
class Mention:
    start: int
    stop: int
    """In words. They are equal for a given topic that the text does not name."""
    entities: tuple[int, ...]
    """Namesakes of one kind, the best linked first."""
    match: Match
    degree: int
    namesakes: tuple[int, ...] = ()
    """All that these words may name."""
    foremost: bool = True
    """Whether this is the likeliest sense of these words."""
    given: bool = False

    def overlaps(self, other: "Mention") -> bool:
        return self.start < other.stop and other.start < self.stop


class Linker:
    def __init__(self, index: NameIndex, schema: SchemaIndex, ordinary: Collection[str]) -> None:
        """`ordinary` are the words that questions about this KB are made of. They are not taken for misspelt names."""
        self.index, self.schema, self.graph, self.ordinary = index, schema, schema.graph, ordinary

    def mentions(self, words: Sequence[Word], topics: Collection[int] = ()) -> list[Mention]:
        """The likeliest first. Each topic is among them, and shuts out other senses of the words that name it."""
        found = [
            mention
            for span, match, named in self._matches(words)
            for mention in self._senses(span, match, named, topics)
        ]
        found += self._placed(found, words)
        given = [each for each in found if each.given]
        missed = [topic for topic in topics if not any(topic in each.entities for each in given)]
        for name in dict.fromkeys(map(self.schema.catalogue.name, missed)):
            namesakes = [topic for topic in missed if self.schema.catalogue.name(topic) == name]
            given += [self._loosely(group, words, given) for group in self._by_kind(namesakes)]
        found = given + [each for each in found if not any(each.overlaps(other) for other in given)]
        return sorted(found, key=lambda each: self._priority(each, words), reverse=True)

    def is_ordinary(self, mention: Mention, words: Sequence[Word]) -> bool:
        return mention.stop > 0 and all(word.text in self.ordinary for word in words[mention.start : mention.stop])

    def _priority(self, mention: Mention, words: Sequence[Word]) -> tuple[int, ...]:
        size, whole = mention.stop - mention.start, mention.match == "whole"
        return mention.given, not self.is_ordinary(mention, words), size, whole, mention.degree

    def _matches(self, words: Sequence[Word]) -> Iterator[tuple[tuple[int, int], Match, NameMatches]]:
        """Ordinary words match only a whole name, and near misses are sought only for what matches nothing."""
        spans = _spans(words)
        unusual = {place for place, word in enumerate(words) if word.text not in self.ordinary and word.text.isalpha()}
        short = [span for span in spans if span[1] - span[0] <= 4 and not unusual.isdisjoint(range(*span))]
        others = {span: other_names(spans[span]) for span in short}
        known = self.index.look_up([*spans.values(), *chain(*others.values())])
        renamed = {span: found for span, names in others.items() if (found := self._best_linked(names, known))}
        whole = {
            span: named
            for span, text in spans.items()
            if (named := known.get(text))
            and not (named.partial[0] and unusual.isdisjoint(range(*span)))
            and not self._means_place(text, words[span[1] :], named, renamed.get(span))
        }
        yield from ((span, "whole", named) for span, named in whole.items())
        yield from ((span, "other name", named) for span, named in renamed.items())
        unmatched = unusual.difference(*(range(*span) for span in (*whole, *renamed)))
        for span in short:
            if not unmatched.isdisjoint(range(*span)) and self._may_be_misspelt(spans[span], words[slice(*span)]):
                nearest = self.index.look_up(self.index.nearest(spans[span]))
                yield from ((span, "near", named) for named in nearest.values())

    def _means_place(self, text: str, following: Sequence[Word], named: NameMatches, place: NameMatches | None) -> bool:
        """Whether an adjective says where: "German cities" are of Germany, not of the language."""
        if not (place and following and is_adjective(text)):
            return False
        noun = following[0].text
        is_placed = noun in self.ordinary and noun not in FUNCTION_WORDS and not noun.startswith(_OF_A_PEOPLE)
        return is_placed and self._degree(named.entities[0]) <= self._degree(place.entities[0])

    def _may_be_misspelt(self, text: str, words: Sequence[Word]) -> bool:
        """A name is long enough, and starts and ends with a word that is capitalised or unusual."""
        return len(text) > 4 and all(
            word.text not in FUNCTION_WORDS and (word.capital or word.text not in self.ordinary)
            for word in (words[0], words[-1])
        )

    def _best_linked(self, names: Sequence[str], known: Mapping[str, NameMatches]) -> NameMatches | None:
        whole = [known[name] for name in names if name in known and not known[name].partial[0]]
        return max(whole, key=lambda named: self._degree(named.entities[0]), default=None)

    def _loosely(self, topics: tuple[int, ...], words: Sequence[Word], taken: Sequence[Mention]) -> Mention:
        """Given topics that the index did not find: the words most like their name, or else none."""
        name, found = (
            spelling(self.schema.catalogue.name(topics[0])),
            Mention(0, 0, topics, "unnamed", self._degree(topics[0]), topics, given=True),
        )
        free = {place for place, word in enumerate(words) if word.text not in self.ordinary or (word.capital and place)}
        free.difference_update(*(range(each.start, each.stop) for each in taken))
        likeness = {
            span: name_similarity(text, name, LOOSE)
            for span, text in _spans(words).items()
            if span[0] in free and span[1] - 1 in free and span[1] - span[0] <= 4
        }
        start, stop = max(likeness, key=likeness.__getitem__, default=(0, 0))
        return replace(found, start=start, stop=stop, match="near") if likeness.get((start, stop)) else found

    def _senses(
        self, span: tuple[int, int], match: Match, named: NameMatches, topics: Collection[int]
    ) -> Iterator[Mention]:
        partial = {entity for entity, is_partial in zip(*named, strict=True) if is_partial}
        degree = dict(zip(named.entities, degrees(self.graph, np.array(named.entities)).tolist(), strict=True))
        given = [entity for entity in named.entities if entity in topics]
        ranked = sorted(given or degree, key=lambda entity: -(degree[entity] + 1) / (1 + 9 * (entity in partial)))
        for place, group in enumerate(self._by_kind(ranked)[:MOST_SENSES]):
            first = group[0]
            rivals = () if first in partial else (each for each in group[1:] if each not in partial)
            kept = (
                group if given else (first, *(each for each in rivals if OVERSHADOWED * degree[each] > degree[first]))
            )
            how: Match = "partial" if match == "whole" and first in partial else match
            namesakes = given or [each for each in ranked if each not in partial or first in partial]
            yield Mention(*span, kept, how, degree[first], tuple(namesakes), not place, bool(given))

    def _placed(self, mentions: Sequence[Mention], words: Sequence[Word]) -> list[Mention]:
        """In "Paris, Texas" and "Paris in Texas", the graph says which Paris."""
        placed = {}
        named = [each for each in mentions if each.match != "near" and not self.is_ordinary(each, words)]
        for first in (each for each in named if each.foremost):
            for second in named:
                gap = [word.text for word in words[first.stop : second.start]]
                if second.start >= first.stop and (not gap or (gap == ["in"] and len(first.namesakes) > 1)):
                    inside = [
                        entity
                        for entity in first.namesakes
                        if self._degree(entity) < second.degree and linked(self.graph, entity, second.entities[0])
                    ]
                    if inside:
                        group = self._by_kind(inside)[0]
                        placed[first.start, second.stop] = replace(
                            first, stop=second.stop, entities=group, namesakes=group, degree=self._degree(group[0])
                        )
        return list(placed.values())

    def _by_kind(self, entities: Sequence[int]) -> list[tuple[int, ...]]:
        groups: dict[int, list[int]] = {}
        for entity in entities:
            groups.setdefault(self.schema.kind_of(entity), []).append(entity)
        return [tuple(group) for group in groups.values()]

    def _degree(self, entity: int) -> int:
        return int(degrees(self.graph, np.array([entity]))[0])


def _spans(words: Sequence[Word]) -> dict[tuple[int, int], str]:
    """Each stretch that could be a name, with its spelling. Function words alone are one only in capitals."""
    spans, spelt = {}, [spelling(word.text) for word in words]
    for start, first in enumerate(words):
        text, is_name = "", start > 0 and first.capital and first.text != "i"
        for stop in range(start, min(start + LONGEST_NAME, len(words))):
            text, is_name = text + spelt[stop], is_name or words[stop].text not in FUNCTION_WORDS
            if is_name:
                spans[start, stop + 1] = text
    return spans
