"""Shows a language model a sentence with two of its numbers marked.

The paper does not say how it does this. Here the numbers stand in square brackets, which take a token a side where
`**` may take two, and the states of their own tokens are read.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from numkb.models.correlation.backbone import Backbone, Padded, Span, by_length, padded

MAX_TOKENS = 96


class Reading(NamedTuple):
    ids: list[int]
    first: list[bool]
    """Which tokens are the first number's."""
    second: list[bool]


class Batch(NamedTuple):
    texts: Padded
    numbers: Tensor
    """(sentences, 2, tokens)"""


def mean_over(chosen: Tensor, states: Tensor) -> Tensor:
    """From (sentences, sets, tokens) and (sentences, tokens, width) to (sentences, sets, width)."""
    weights = chosen.to(states)
    return weights @ states / weights.sum(-1, keepdim=True).clamp(min=1)


class PairReader(nn.Module):
    """A subclass says which features it draws from the language model."""

    def __init__(self, backbone: Backbone) -> None:
        super().__init__()
        self.backbone = backbone

    def features(self, batch: Batch) -> Tensor:
        raise NotImplementedError

    def read(self, text: str, first: Span, second: Span) -> Reading:
        """Of a long text, the tokens nearest to its ends and to either number are kept."""
        (a, b), (c, d) = first, second
        tokens = self.backbone.tokens(f"{text[:a]}[{text[a:b]}]{text[b:c]}[{text[c:d]}]{text[d:]}")
        numbers = tokens.within((a + 1, b + 1)), tokens.within((c + 3, d + 3))
        anchors = [0, len(tokens.ids) - 1, *numbers[0], *numbers[1]]
        nearest = sorted(range(len(tokens.ids)), key=lambda place: min(abs(place - each) for each in anchors))
        kept = sorted(nearest[:MAX_TOKENS])
        return Reading([tokens.ids[place] for place in kept], *([place in own for place in kept] for own in numbers))

    def collate(self, readings: Sequence[Reading]) -> Batch:
        ids, first, second = zip(*readings, strict=True)
        return Batch(self.backbone.pad(ids), torch.stack([padded(first, False), padded(second, False)], 1))

    def features_of(self, readings: Sequence[Reading], say: Callable[[str], None]) -> list[Tensor]:
        """The features of any number of sentences, on the CPU and with no gradient."""
        lengths = [len(each.ids) for each in readings]
        return by_length(lambda rows: self.features(self.collate([readings[row] for row in rows])), lengths, say)
