"""GeMM (Spokoyny, Lee, Jin and Berg-Kirkpatrick, 2022): predicts a hidden measurement from its sentence S.

    h = W first_token(S)                          64 wide
    p(D | S) = softmax(W_D h)                     the dimension
    p(U | D, S) = softmax over D's units (W_U h)  the unit
    log p(y | U, S) = −|ln y − μ_U| − ln y + c    the value in standard units, with μ = W_μ h

Departures: h is made from the first token itself, since roberta-base's pooler was never trained; and each μ_U starts
at its unit's median, which a short training would otherwise spend its time on reaching.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from numkb.models.correlation.backbone import Backbone, Padded

NUMBER, UNIT = "[#NUM]", "[#UNIT]"
WIDTH = 64


class Guess(NamedTuple):
    dimensions: Tensor
    """Logits: (sentences, dimensions)."""
    units: Tensor
    """Logits: (sentences, units), before those of other dimensions are masked."""
    locations: Tensor
    """μ: (sentences, units)."""


class MeasurementHeads(nn.Module):
    dimension_of: Tensor

    def __init__(self, width: int, dimension_of: Sequence[int], medians: Sequence[float]) -> None:
        super().__init__()
        self.register_buffer("dimension_of", torch.tensor(dimension_of))
        self.project = nn.Linear(width, WIDTH)
        self.dimension = nn.Linear(WIDTH, max(dimension_of) + 1)
        self.unit = nn.Linear(WIDTH, len(dimension_of))
        self.location = nn.Linear(WIDTH, len(dimension_of))
        self.location.bias.data = torch.tensor(medians)

    def forward(self, summary: Tensor) -> Guess:
        h = self.project(summary)
        return Guess(self.dimension(h).float(), self.unit(h).float(), self.location(h).float())

    def loss(self, guess: Guess, units: Tensor, log_values: Tensor) -> Tensor:
        dimensions = self.dimension_of[units]
        return (
            cross_entropy(guess.dimensions, dimensions)
            + cross_entropy(self._of_dimension(guess, dimensions), units)
            + (log_values - guess.locations.gather(1, units[:, None])[:, 0]).abs().mean()
        )

    def best_units(self, guess: Guess) -> Tensor:
        """The best unit of the best dimension."""
        return self._of_dimension(guess, guess.dimensions.argmax(1)).argmax(1)

    def _of_dimension(self, guess: Guess, dimensions: Tensor) -> Tensor:
        return guess.units.masked_fill(self.dimension_of != dimensions[:, None], -torch.inf)


class GeMM(nn.Module):
    def __init__(self, backbone: Backbone, heads: MeasurementHeads) -> None:
        super().__init__()
        self.backbone, self.heads = backbone, heads

    def forward(self, texts: Padded) -> Guess:
        guess: Guess = self.heads(self.backbone(texts)[0])
        return guess


def add_masks(backbone: Backbone) -> None:
    """Give the vocabulary the two masks. They start near the model's own mask, whose meaning they share."""
    from transformers import AddedToken

    tokenizer = backbone.tokenizer
    tokenizer.add_tokens([AddedToken(mask, lstrip=True, normalized=False) for mask in (NUMBER, UNIT)])
    table = backbone.network.resize_token_embeddings(len(tokenizer), mean_resizing=False).weight.data
    table[tokenizer.convert_tokens_to_ids([NUMBER, UNIT])] += table[tokenizer.mask_token_id].clone()
