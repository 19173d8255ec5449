"""Turns a question's text into what the planner reads: words, mentions of entities, and numbers."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import get_args

import numpy as np

from numkb.answering.legacy_planner.linker import Linker, Match, Mention
from numkb.answering.legacy_planner.programs.executor import Operands
from numkb.answering.legacy_planner.programs.language import MOST_MENTIONS, MOST_NUMBERS
from numkb.answering.legacy_planner.programs.schema_index import SchemaIndex
from numkb.storage.arrays import Array
from numkb.text.quantities import Quantity, quantities_in
from numkb.text.words import Word, words_of

MOST_WORDS = 64
"""The rest of a longer question is not read."""
POINTERS = MOST_MENTIONS + MOST_NUMBERS
WORD_FEATURES, POINTER_FEATURES, KINDS = 9, 22, 4
_PLACING = frozenset({"in", "of", "on", "at", "from", "by", "than", "through", "into", "to"})


@dataclass(frozen=True)
class LinkedQuestion:
    text: str
    words: list[Word]
    tokens: list[str]
    """What the encoder reads of each word."""
    mentions: list[Mention]
    quantities: list[Quantity]
    word_features: Array
    spans: Array
    pointer_features: Array
    pointer_kinds: Array
    unknown_names: list[str]
    """Capitalised words after a preposition that name nothing in the KB."""
    codes: frozenset[int]
    """The codes that the question names."""

    @property
    def operands(self) -> Operands:
        return Operands([mention.entities for mention in self.mentions], self.quantities, self.codes)

    def text_of(self, mention: Mention) -> str:
        return self.text[self.words[mention.start].start : self.words[mention.stop - 1].stop] if mention.stop else ""


def read(schema: SchemaIndex, linker: Linker, text: str, topics: Collection[int] = ()) -> LinkedQuestion:
    words = words_of(text)[:MOST_WORDS] or [Word("?", 0, 0, False)]
    mentions = linker.mentions(words, topics)[:MOST_MENTIONS]
    quantities = [each for each in quantities_in(text) if each.start < words[-1].stop][:MOST_NUMBERS]
    spans = np.zeros((POINTERS, len(words)), np.bool_)
    features, kinds = np.zeros((POINTERS, POINTER_FEATURES), np.float16), np.zeros((POINTERS, KINDS), np.int32)
    cased = any(word.capital for word in words[1:])
    for row, mention in enumerate(mentions):
        spans[row, mention.start : mention.stop] = True
        features[row, :15] = _of_mention(mention, mentions, words, cased, linker.is_ordinary(mention, words))
        kinds[row] = kind_rows(sorted(schema.kinds_of(mention.entities[0]), key=lambda kind: -schema.kind_sizes[kind]))
    tokens, in_unit = [word.text for word in words], [False] * len(words)
    for row, quantity in enumerate(quantities, MOST_MENTIONS):
        features[row, 15:] = _of_quantity(quantity)
        for place, word in enumerate(words):
            spans[row, place] = quantity.start <= word.start < quantity.stop
            in_unit[place] |= quantity.stop <= word.start < quantity.extent[1]
            tokens[place] = "second" if spans[row, place] and quantity.ordinal else tokens[place]
    tokens = ["10" if token[-1].isdigit() else token for token in tokens]
    known = spans.sum(0) + in_unit + any(not mention.stop for mention in mentions)
    unknown_names = [
        text[word.start : word.stop]
        for place, word in enumerate(words[1:], 1)
        if word.capital and words[place - 1].text in _PLACING and not known[place] and word.text not in linker.ordinary
    ]
    starts = {mention.start for mention in mentions if mention.stop}
    of_words = [
        [
            *(word.text.endswith(ending) for ending in (("est", "most"), "er", "s", "ing", "ed")),
            word.capital and place > 0,
            place in starts,
            in_unit[place],
            "," in text[words[place - 1].stop : word.start],
        ]
        for place, word in enumerate(words)
    ]
    arrays = np.array(of_words, np.float16), spans, features, kinds
    return LinkedQuestion(
        text, words, tokens, mentions, quantities, *arrays, unknown_names, schema.catalogue.codes.named_in(text)
    )


def kind_rows(kinds: Sequence[int]) -> list[int]:
    return [*(kind + 1 for kind in kinds[:KINDS]), *[0] * KINDS][:KINDS]


def _of_mention(
    mention: Mention, others: Sequence[Mention], words: Sequence[Word], cased: bool, ordinary: bool
) -> list[float]:
    size = mention.stop - mention.start
    longer = any(other.overlaps(mention) and other.stop - other.start > size for other in others)
    capital = size > 0 and words[mention.stop - 1].capital
    return [
        *(mention.match == match for match in get_args(Match)),
        1,
        mention.given,
        others[0].given and not mention.given,
        mention.foremost,
        ordinary,
        longer,
        size > 1,
        cased * (1 if capital else -1),
        math.log1p(mention.degree) / 5,
        mention.degree == 0,
    ]


def _of_quantity(quantity: Quantity) -> list[float]:
    whole = quantity.value % 1 == 0 and not quantity.unit
    return [
        1,
        quantity.ordinal,
        quantity.unit is not None,
        quantity.until is not None or (whole and 1000 <= quantity.value <= 2100 and "," not in quantity.text),
        whole and 1 <= quantity.value <= 100,
        quantity.text.lower() == "one",
        math.log10(1 + min(abs(quantity.value), 1e15)) / 5,
    ]
