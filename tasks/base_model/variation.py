"""Varies a training question, so that the model meets what larger KBs and other people's words would bring."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from numkb.answering.base_model.column_names import Match
from numkb.kb.relational.language import TEXT_KINDS, Column
from numkb.kb.relational.mentions import How, Mention
from numkb.tasks.base_model.examples import Translated
from numkb.text.inflection import plural, singular
from numkb.text.words import FUNCTION_WORDS, stem

REPLACED = 0.6
_BY_CHANCE: tuple[How, ...] = ("exact", "other name", "near")


@cache
def _synonyms() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for line in Path(__file__).with_name("synonyms.txt").read_text("utf-8").splitlines():
        for word in () if line.startswith("#") else line.split():
            found.setdefault(stem(word), []).extend(each for each in line.split() if each != word)
    return found


def with_synonyms(example: Translated, columns: Sequence[Column], rng: np.random.Generator) -> Translated:
    """For some of the words that spell what the query uses. A word that is said twice is replaced alike."""
    reading, reader = example.reading, example.reader
    used = [each for each in example.actions if isinstance(each, Column)]
    used += [Column(each.owner, "entity") for each in used]
    places = {place for each in used for place, match in reading.matches[each].items() if match >= Match.WORD}
    places -= {place for each in example.actions if isinstance(each, Mention) for place in range(*each.span)}
    taken = {stem(word) for each in columns for word in reader.names[each]}
    taken |= {stem(word.text) for word in reading.words}
    chosen = {}
    for root in sorted({stem(reading.words[place].text) for place in places}):
        free = [each for each in _synonyms().get(root, ()) if stem(each) not in taken]
        if free and rng.random() < REPLACED:
            chosen[root] = free[rng.integers(len(free))]
            taken.add(stem(chosen[root]))
    words = list(reading.words)
    for place in places:
        if other := chosen.get(stem(text := words[place].text)):
            words[place] = words[place]._replace(text=other if singular(text) == text else plural(other))
    return replace(example, reading=replace(reading, words=words, matches=reader.column_names.matches(words)))


def with_chance_matches(example: Translated, columns: Sequence[Column], rng: np.random.Generator) -> Translated:
    """In a large KB, most plain words are some entity's name, and so are the parts of a name. In ours they are not."""
    reading, holders = example.reading, [each for each in columns if each.kind in TEXT_KINDS]
    alone = {each.span[0] for each in example.actions if isinstance(each, Mention) and each.span[1] == each.span[0] + 1}
    places = [
        place
        for place, word in enumerate(reading.words)
        if word.text.isalpha() and word.text not in FUNCTION_WORDS and place not in alone
    ]
    chance = []
    for place in rng.permutation(places)[: rng.integers(1, 4) * bool(holders)].tolist():
        how, holder = _BY_CHANCE[rng.integers(len(_BY_CHANCE))], holders[rng.integers(len(holders))]
        chance.append(Mention(how, (place, place + 1), (reading.words[place].text,), column=holder))
    return replace(example, reading=replace(reading, mentions=[*reading.mentions, *chance]))
