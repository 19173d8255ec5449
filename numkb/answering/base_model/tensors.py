"""Turns readings into the model's input. Its nodes are the special tokens, then the words, then the columns."""

from collections.abc import Sequence
from enum import IntEnum, auto
from functools import lru_cache
from typing import Any, NamedTuple, cast, get_args

import numpy as np
import torch
from tokenizers import Tokenizer
from torch.nn.utils.rnn import pad_sequence

from numkb.answering.base_model.column_names import Match
from numkb.answering.base_model.grammar import KEYWORDS, Action
from numkb.answering.base_model.reading import Reader, Reading
from numkb.kb.relational.index import UNTYPED
from numkb.kb.relational.language import NUMERIC_KINDS, Column, Kind
from numkb.kb.relational.mentions import How, Mention
from numkb.models.query_model import Inputs, Sizes

MOST_WORD_TOKENS, MOST_NAME_TOKENS, MOST_TOKENS = 3, 8, 512
_SPECIAL = "[CLS]", "[SEP]", "[UNK]"
KINDS, HOWS = get_args(Kind), get_args(How)


class Relation(IntEnum):
    """Of one node to another. The weights rely on this order."""

    OTHER = 0
    SAME = auto()
    WORDS = auto()
    COLUMNS = auto()
    SIBLING = auto()
    OWNER = auto()
    TARGET = auto()
    LINKED = auto()
    """Their classes are linked."""
    LOOSE = auto()
    WORD = auto()
    WHOLE = auto()
    VALUE = auto()
    NEAR_VALUE = auto()
    IN_RANGE = auto()
    """A number of the question lies among the column's values."""


FEATURES = (2 + len(KINDS), 4, len(Match), len(Match), 1 + len(HOWS))
"""The number of values of each: role, shape, match to a name, match to a class's name, and value."""
SIZES = Sizes(len(KEYWORDS), sum(FEATURES), 2 * len(Relation), 1 + len(HOWS))


class Example(NamedTuple):
    inputs: Inputs
    actions: list[Action]
    """What the model's outputs stand for."""


class Tensoriser:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._start, self._separator, self._unknown = ([cast(int, tokenizer.token_to_id(each))] for each in _SPECIAL)
        self.tokens = lru_cache(maxsize=1 << 16)(self._tokenise)

    def __call__(self, reader: Reader, reading: Reading) -> Example:
        words, columns = reading.words, reading.columns
        node = {column: 1 + len(words) + place for place, column in enumerate(columns)}
        pieces = [
            (0, self._start),
            *((1 + place, self.tokens(word.text)[:MOST_WORD_TOKENS]) for place, word in enumerate(words)),
            (0, self._separator),
        ]
        room = min((MOST_TOKENS - 1 - sum(len(tokens) for _, tokens in pieces)) // len(columns), MOST_NAME_TOKENS)
        pieces += [(node[each], self.tokens(_described(reader, each))[-room:]) for each in columns]
        pieces.append((0, self._separator))
        anchors = [0] * (1 + len(words)) + [(each in reading.held) + 2 * (each in reading.leading) for each in columns]
        nodes = np.array([number for number, tokens in pieces for _ in tokens])
        features = _features(reader, reading, node)[nodes]
        features[1:, 1] += nodes[1:] == nodes[:-1]
        spans = [(node[each], node[each] + 1) for each in columns] + [
            (1 + m.span[0], 1 + m.span[1]) for m in reading.mentions
        ]
        pointed: list[Column | Mention] = [*columns, *reading.mentions]
        inputs = Inputs(
            tokens=torch.tensor([token for _, tokens in pieces for token in tokens]),
            features=torch.from_numpy(features + np.cumsum((0, *FEATURES[:-1]))),
            nodes=torch.from_numpy(nodes),
            anchors=torch.tensor(anchors)[nodes],
            relations=torch.from_numpy(_relations(reader, reading, node)),
            spans=torch.tensor(spans),
            candidates=torch.tensor([self._candidate(each, node) for each in pointed]),
        )
        return Example(inputs, [*KEYWORDS, *pointed])

    def _tokenise(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids or self._unknown

    def _candidate(self, each: Column | Mention, node: dict[Column, int]) -> tuple[int, int, int, int]:
        if isinstance(each, Column):
            return 0, node[each], node[Column(each.owner, "entity")], 0
        holder = node[each.column] if each.column else 0
        token = self.tokens(each.texts[0].lower())[0] if each.column else 0
        return 1 + HOWS.index(each.how), holder or 1 + each.span[0], holder, token


def batch_of(examples: Sequence[Inputs]) -> Inputs:
    size = max(len(each.relations) for each in examples)
    square = [
        each._replace(relations=torch.nn.functional.pad(each.relations, (0, size - len(each.relations))))
        for each in examples
    ]
    return Inputs(*(pad_sequence(list(field), batch_first=True) for field in zip(*square, strict=True)))


def _described(reader: Reader, column: Column) -> str:
    """With no class to say what a property is of, its domain does."""
    domain = reader.database.domain(column) if column.owner == UNTYPED else None
    return " ".join([*filter(None, [domain]), *reader.names[column]])


def _features(reader: Reader, reading: Reading, node: dict[Column, int]) -> Any:
    features = np.zeros((1 + len(reading.words) + len(node), len(FEATURES)), np.int64)
    features[1 : 1 + len(reading.words), :2] = [(1, 2 * word.capital) for word in reading.words]
    for column, number in node.items():
        matches = reading.matches[column]
        best = max(matches.values(), default=0)
        is_covered = len({reading.words[place].text for place in matches}) >= len(reader.names[column])
        features[number, :4] = 2 + KINDS.index(column.kind), 2 * reader.database.is_key(column), best, is_covered
        for place, match in matches.items():
            at = 1 + place, 2 + (column.kind == "entity")
            features[at] = max(features[at], match)
    for mention in sorted(reading.mentions, key=lambda each: -HOWS.index(each.how)):
        if mention.how not in ("phrase", "offered", "list"):
            marked = [
                *range(1 + mention.span[0], 1 + mention.span[1]),
                *([node[mention.column]] if mention.column else []),
            ]
            features[marked, 4] = 1 + HOWS.index(mention.how)
    return features


def _relations(reader: Reader, reading: Reading, node: dict[Column, int]) -> Any:
    """Each relation has two numbers, one for each direction."""
    first, links = 1 + len(reading.words), reader.database.links
    relations = np.zeros((first + len(node),) * 2, np.int64)
    relations[1:first, 1:first], relations[first:, first:] = 2 * Relation.WORDS, 2 * Relation.COLUMNS
    relations[first:, :first] = 1

    def relate(one: Any, other: Any, relation: int) -> None:
        relations[other, one], relations[one, other] = 2 * relation + 1, 2 * relation

    members: dict[int, list[int]] = {}
    for column, number in node.items():
        members.setdefault(column.owner, []).append(number)
    block = {owner: slice(numbers[0], numbers[-1] + 1) for owner, numbers in members.items()}
    for owner in block:
        for target in {link.target for link in links[owner] if link.owner == owner} & block.keys():
            relate(block[owner], block[target], Relation.LINKED)
        relate(block[owner], block[owner], Relation.SIBLING)
        relate(block[owner], block[owner].start, Relation.OWNER)
    for column, number in node.items():
        if column.kind == "link" and column.target != column.owner:
            relate(number, block[column.target].start, Relation.TARGET)
        for place, match in reading.matches[column].items():
            relate(1 + place, number, Relation.LOOSE + match - Match.LOOSE)
    for mention in reading.mentions:
        words = slice(1 + mention.span[0], 1 + mention.span[1])
        if mention.column:
            relate(words, node[mention.column], Relation.NEAR_VALUE if mention.how == "near" else Relation.VALUE)
        elif mention.quantity:
            for column in (each for each in node if each.kind in NUMERIC_KINDS):
                least, _, greatest = reader.database.spread(column)
                if least <= mention.quantity.value <= greatest:
                    relate(words, node[column], Relation.IN_RANGE)
    np.fill_diagonal(relations, 2 * Relation.SAME)
    return relations
