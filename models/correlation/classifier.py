"""The paper's classifier: a linear layer on a language model, which is either frozen or trained with it.

    p(label) = softmax(W [summary of the sentence; mean state of the two numbers])

The paper's W reads one vector of the model's width, so the second half is a departure.
"""

import torch
from torch import Tensor, nn

from numkb.models.correlation.backbone import Backbone
from numkb.models.correlation.pairs import Batch, PairReader, mean_over

CLASSES = 3
GAIN = 3.0
"""A state's coordinates differ by only tenths between sentences."""


class PairClassifier(PairReader):
    centre: Tensor
    """Taken off the features. What all sentences share is ten times the rest, and would swamp a short training."""

    def __init__(self, backbone: Backbone) -> None:
        super().__init__(backbone)
        self.head = zeroed(2 * backbone.width)
        self.register_buffer("centre", torch.zeros(2 * backbone.width))

    def features(self, batch: Batch) -> Tensor:
        """(sentences, 2 × width)"""
        summary, states = self.backbone(batch.texts)
        return torch.cat([summary, mean_over(batch.numbers, states).mean(1)], 1)

    def forward(self, features: Tensor) -> Tensor:
        """Logits: (sentences, 3)."""
        logits: Tensor = GAIN * self.head(features.to(self.centre.device) - self.centre)
        return logits


def zeroed(width: int) -> nn.Linear:
    layer: nn.Linear = nn.utils.skip_init(nn.Linear, width, CLASSES)
    for parameter in layer.parameters():
        nn.init.zeros_(parameter)
    return layer


def balanced(labels: Tensor) -> Tensor:
    """A weight for each example, with a mean of 1, so that every class counts the same, as it does in macro F1."""
    shares = 1 / torch.bincount(labels)[labels]
    return shares / shares.mean()


def weighted_loss(logits: Tensor, labels: Tensor, weights: Tensor) -> Tensor:
    return (weights * nn.functional.cross_entropy(logits.float(), labels, reduction="none")).mean()
