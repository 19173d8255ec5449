"""NumTransformer (Eq. 6) and its scorer (Eq. 7)."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from numkb.models.segments import MASKED


class NumTransformer(nn.Module):
    """Lets a graph's values attend to each other and to the question. Their order reaches it only through NumGNN.

    A `described` one is also told what the values are: their attribute, and the types of their holders. It may then
    find that the question asks for none of them, so a graph's probabilities sum to the chance that it is the right one.
    """

    def __init__(self, width: int, dim: int, layers: int, heads: int, described: bool = False) -> None:
        super().__init__()
        self.word, self.value = nn.Linear(width, dim), nn.Sequential(nn.LayerNorm(dim), nn.Linear(dim, dim))
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(dim, heads, 2 * dim, dropout=0.0, batch_first=True, norm_first=True)
            for _ in range(layers)
        )
        self.norm, self.score = nn.LayerNorm(dim), nn.Linear(dim, 1)
        self.description = nn.Linear(2 * width, dim) if described else None

    def words(self, tokens: Tensor) -> Tensor:
        words: Tensor = self.word(F.layer_norm(tokens, tokens.shape[-1:]))
        return words

    def forward(
        self, words: Tensor, word_mask: Tensor, values: Tensor, mask: Tensor, about: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """The values' embeddings (graphs, n, dim), and the log-probability that each is the one asked for.

        `about` (graphs, 2, width) has the encoder's vector for the attribute, and the sum of those for the types.
        The softmax is over plain logits. Eq. 7 puts a sigmoid first, which caps the odds between two values at e.
        """
        values = self.value(values)
        if self.description is not None and about is not None:
            values = values + self.description(F.layer_norm(about, about.shape[-1:]).flatten(1))[:, None]
        states, padding = torch.cat([words, values], 1), ~torch.cat([word_mask, mask], 1)
        for layer in self.layers:
            states = layer(states, src_key_padding_mask=padding)
        values = self.norm(states[:, words.shape[1] :])
        logits = self.score(values).squeeze(2).masked_fill(~mask, MASKED)
        return values, F.pad(logits, (0, int(self.description is not None))).log_softmax(1)[:, : mask.shape[1]]


class Probe(nn.Module):
    """Takes NumTransformer's place where NumGNN is attached alone: a value's score is bilinear with the question."""

    description = None

    def __init__(self, width: int, dim: int) -> None:
        super().__init__()
        self.word = nn.Linear(width, dim)

    def words(self, tokens: Tensor) -> Tensor:
        words: Tensor = self.word(F.layer_norm(tokens, tokens.shape[-1:]))
        return words

    def forward(
        self, words: Tensor, word_mask: Tensor, values: Tensor, mask: Tensor, about: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        question = (words * word_mask[..., None]).sum(1, keepdim=True) / word_mask.sum(1)[:, None, None]
        values = F.layer_norm(values, values.shape[-1:])
        logits = (question * values).sum(2) / values.shape[2] ** 0.5
        return values, logits.masked_fill(~mask, MASKED).log_softmax(1)
