"""GeMM (Spokoyny, Lee, Jin and Berg-Kirkpatrick, 2022): predicts a hidden measurement from its sentence S.

    h = W state of S's [#NUM]                     64 wide
    p(D | S) = softmax(W_D h)                     the dimension
    p(U | D, S) = softmax over D's units (W_U h)  the unit
    log p(y | U, S) = −|ln y − μ_U| − ln y + c    the value in standard units, with μ = W_μ h

Departures, without which a short training learns the dimension and nothing of the value:
- h is made from the mask's state. Its authors use the first token's, which in RoBERTa hardly differs between sentences.
- Each μ_U starts at its unit's median. It also gets a term for all units and one for its dimension, so that what makes
  a thing large in metres is not learnt again for feet. They read the state itself, as the classifiers take over h.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from numkb.models.correlation.backbone import Backbone, Padded
from numkb.models.correlation.pairs import mean_over

NUMBER, UNIT = "[#NUM]", "[#UNIT]"
WIDTH = 64
GAIN = 10.0
"""The states differ by tenths, and logarithms of values by ones. Without this, a short training cannot bridge that."""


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
        self.size = nn.Linear(width, max(dimension_of) + 2, bias=False)
        for layer in (self.location, self.size):
            nn.init.zeros_(layer.weight)

    def forward(self, state: Tensor) -> Guess:
        h, sizes = self.project(state), GAIN * self.size(state).float()
        locations = self.location(h).float() + sizes[:, self.dimension_of] + sizes[:, -1:]
        return Guess(self.dimension(h).float(), self.unit(h).float(), locations)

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
        self.number: int = backbone.tokenizer.convert_tokens_to_ids(NUMBER)

    def forward(self, texts: Padded) -> Guess:
        states = self.backbone(texts)[1]
        guess: Guess = self.heads(mean_over((texts.ids == self.number)[:, None], states)[:, 0])
        return guess


def add_masks(backbone: Backbone) -> None:
    """Give the vocabulary the two masks. They start near the model's own mask, whose meaning they share."""
    from transformers import AddedToken

    tokenizer = backbone.tokenizer
    tokenizer.add_tokens([AddedToken(mask, lstrip=True, normalized=False) for mask in (NUMBER, UNIT)])
    table = backbone.network.resize_token_embeddings(len(tokenizer), mean_resizing=False).weight.data
    table[tokenizer.convert_tokens_to_ids([NUMBER, UNIT])] += table[tokenizer.mask_token_id].clone()
