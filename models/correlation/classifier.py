"""Classifies the two marked numbers of a sentence.

    features = [summary of the sentence; mean state of the two numbers' tokens]
    p(label) = softmax(W features)

The paper does not say how it shows a model which numbers are meant, and its W reads one vector. Here they stand in
square brackets, a token a side where `**` would take up to two, and W also reads their own states.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from numkb.models.correlation.backbone import Backbone, Padded, Span, by_length, padded

CLASSES = 3
MAX_TOKENS = 96
GAIN = 3.0
"""The head starts from zero, but shares the low rate of the pretrained layers. This lets it keep up with them."""


class Reading(NamedTuple):
    ids: list[int]
    numbers: list[float]
    """Each token's weight in the mean. Either number has half, however many tokens it takes."""


Batch = tuple[Padded, Tensor]


class PairClassifier(nn.Module):
    def __init__(self, backbone: Backbone) -> None:
        super().__init__()
        self.backbone, self.head = backbone, zeroed(2 * backbone.width)

    def read(self, text: str, first: Span, second: Span) -> Reading:
        """Of a long text, the tokens nearest to either number are kept."""
        (a, b), (c, d) = sorted((first, second))
        tokens = self.backbone.tokens(f"{text[:a]}[{text[a:b]}]{text[b:c]}[{text[c:d]}]{text[d:]}")
        numbers = [tokens.within((a + 1, b + 1)), tokens.within((c + 3, d + 3))]
        weights = {place: 0.5 / len(number) for number in numbers for place in number}
        anchors = [0, len(tokens.ids) - 1, *weights]
        nearest = sorted(range(len(tokens.ids)), key=lambda place: min(abs(place - each) for each in anchors))
        kept = sorted(nearest[:MAX_TOKENS])
        return Reading([tokens.ids[place] for place in kept], [weights.get(place, 0.0) for place in kept])

    def collate(self, readings: Sequence[Reading]) -> Batch:
        return self.backbone.pad([each.ids for each in readings]), padded([each.numbers for each in readings], 0.0)

    def features(self, batch: Batch) -> Tensor:
        """(sentences, 2 × width)"""
        texts, numbers = batch
        summary, states = self.backbone(texts)
        return torch.cat([summary, (numbers.to(states)[..., None] * states).sum(1)], -1)

    def forward(self, batch: Batch) -> Tensor:
        """Logits: (sentences, 3)."""
        return self.logits(self.features(batch))

    def logits(self, features: Tensor) -> Tensor:
        scores: Tensor = GAIN * self.head(features.to(self.head.weight.device))
        return scores

    def features_of(self, readings: Sequence[Reading], say: Callable[[str], None]) -> Tensor:
        """The features of any number of sentences, on the CPU and with no gradient."""
        lengths = [len(each.ids) for each in readings]
        return by_length(lambda rows: self.features(self.collate([readings[row] for row in rows])), lengths, say)


def zeroed(width: int) -> nn.Linear:
    layer: nn.Linear = nn.utils.skip_init(nn.Linear, width, CLASSES)
    for parameter in layer.parameters():
        nn.init.zeros_(parameter)
    return layer


def balanced_loss(labels: Tensor) -> Callable[[Tensor, Tensor], Tensor]:
    """Cross-entropy in which each class of these training labels weighs the same, as it does in macro F1."""
    weights = len(labels) / CLASSES / torch.bincount(labels, minlength=CLASSES).clamp(min=1)

    def loss(logits: Tensor, gold: Tensor) -> Tensor:
        return nn.functional.cross_entropy(logits.float(), gold, weights.to(logits.device), reduction="none").mean()

    return loss
