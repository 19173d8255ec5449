"""Finds the columns whose names a question's words match, without going through all columns."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from enum import IntEnum
from functools import lru_cache

from numkb.kb.relational.language import Column
from numkb.text.words import FUNCTION_WORDS, Word, stem

Name = tuple[str, ...]
_DOUBLED = re.compile(r"([a-z])\1")


class Match(IntEnum):
    """How a word of the question is found in a column's name."""

    NONE = 0
    LOOSE = 1
    """One begins or shortens the other."""
    WORD = 2
    WHOLE = 3
    """The whole name stands here in the question."""


class Matches(dict[Column, Mapping[int, Match]]):
    """By the place of the word. A column that no word matches is not listed."""

    def __missing__(self, column: Column) -> Mapping[int, Match]:
        return {}


class ColumnNames:
    def __init__(self, names: Mapping[Column, Name]) -> None:
        self._columns: dict[Name, list[Column]] = defaultdict(list)
        for column, name in names.items():
            self._columns[name].append(column)
        self._by_part: dict[str, list[Name]] = defaultdict(list)
        self._by_stems: dict[Name, list[Name]] = defaultdict(list)
        self._run_together: dict[str, list[Name]] = defaultdict(list)
        for name in self._columns:
            for part in set(map(stem, name)):
                self._by_part[part].append(name)
            self._by_stems[tuple(map(stem, name))].append(name)
            self._run_together[stem("".join(name))].append(name)
        self._parts_like = lru_cache(maxsize=1 << 14)(self._find_parts)

    def matches(self, words: Sequence[Word]) -> Matches:
        found: dict[Name, dict[int, Match]] = defaultdict(dict)
        stems = tuple(stem(word.text) for word in words)
        for place, word in enumerate(words):
            for part, match in () if word.text in FUNCTION_WORDS else self._parts_like(stems[place]):
                for name in self._by_part[part]:
                    found[name][place] = max(found[name].get(place, match), match)
        for start in range(len(words)):
            whole = [
                name for stop in range(start, len(words)) for name in self._by_stems.get(stems[start : stop + 1], ())
            ]
            for name in whole:
                found[name] |= dict.fromkeys(range(start, start + len(name)), Match.WHOLE)
            for name in self._run_together.get(stem(words[start - 1].text + words[start].text), ()) if start else ():
                found[name] |= dict.fromkeys(() if name in whole else (start - 1, start), Match.WHOLE)
        return Matches((column, places) for name, places in found.items() for column in self._columns[name])

    def _find_parts(self, word: str) -> list[tuple[str, Match]]:
        possible = (part for part in self._by_part if part[:1] == word[:1] or word in part)
        return [(part, match) for part in possible if (match := _match(word, part))]


def _match(word: str, part: str) -> Match:
    """Of two stems."""
    is_misspelt = len(word) > 6 and _DOUBLED.sub(r"\1", word) == _DOUBLED.sub(r"\1", part)  # As in "enrolment".
    if word == part or is_misspelt or (word, part) == ("ids", "id"):
        return Match.WORD
    if min(len(word), len(part)) < 3 or part in FUNCTION_WORDS:
        return Match.NONE
    letters = iter(word)
    shortens = len(part) <= 4 and word[0] == part[0] and all(letter in letters for letter in part)
    return Match.LOOSE if shortens or word[:5] == part[:5] or word.startswith(part) or word in part else Match.NONE
