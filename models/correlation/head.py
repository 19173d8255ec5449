"""The default model's head, on the states that a frozen encoder gives a sentence's tokens. It is not the paper's.

With s, a and b the mean states of the sentence and of its two numbers, a member's logits are

    W [s; a + b; a ⊙ b; |a − b|]

The last two parts say how alike the two quantities are, which no linear function of a and b can. The first member
reads the states as they are. Each other one first passes them through a small transformer layer of its own, in which
the two numbers can attend to the words that say what they measure. The head gives the members' mean.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from numkb.models.correlation.backbone import by_length
from numkb.models.correlation.classifier import CLASSES, zeroed
from numkb.models.correlation.frozen import MARKS, pooled
from numkb.models.correlation.pairs import mean_over
from numkb.models.device import Dropout, device_of

DIM, ATTENTION_HEADS = 128, 4
DROPOUT = 0.3


def _compared(means: Tensor) -> Tensor:
    s, a, b = means.unbind(1)
    return torch.cat([s, (a + b) / 2, a * b, (a - b).abs()], 1)


class _Attending(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.state, self.mark, self.dropout = nn.Linear(width, DIM), nn.Linear(MARKS, DIM), Dropout(DROPOUT)
        self.layer = nn.TransformerEncoderLayer(DIM, ATTENTION_HEADS, 2 * DIM, 0.0, batch_first=True, norm_first=True)
        self.norm, self.score = nn.LayerNorm(DIM), nn.Linear(4 * DIM, CLASSES)

    def forward(self, states: Tensor, marks: Tensor) -> Tensor:
        """A dropped coordinate is dropped for all of a sentence's tokens."""
        states = self.state(states * self.dropout(torch.ones_like(states[:, :1]))) + self.mark(marks)
        states = self.norm(self.layer(states, src_key_padding_mask=marks[..., 0] == 0))
        logits: Tensor = self.score(self.dropout(_compared(mean_over(marks.mT, states))))
        return logits


class PairHead(nn.Module):
    mean: Tensor
    spread: Tensor

    def __init__(self, width: int, attending: int = 0, temperature: float = 1.0) -> None:
        super().__init__()
        self.temperature = temperature
        self.linear = zeroed(4 * width)
        self.attending = nn.ModuleList(_Attending(width) for _ in range(attending))
        self.register_buffer("mean", torch.zeros(3, width))
        self.register_buffer("spread", torch.ones(3, width))

    def standardise(self, sentences: Sequence[Tensor]) -> None:
        means = torch.stack(list(map(pooled, sentences))).to(self.mean)
        self.mean, self.spread = means.mean(0), means.std(0, correction=0).clamp(min=1e-6)

    def soften(self, sentences: Sequence[Tensor], labels: Tensor) -> None:
        """Raise the temperature to where unseen sentences' labels are likeliest. Training leaves a head too sure."""
        logits = self.chances(sentences).clamp(min=1e-30).log()
        factor = min(range(100, 400, 5), key=lambda each: float(cross_entropy(logits * 100 / each, labels))) / 100
        self.temperature *= factor

    def forward(self, features: Tensor) -> Tensor:
        """From (sentences, tokens, width + `MARKS`), padded with zeros, to logits (members, sentences, 3)."""
        states, marks = features.float().split([self.mean.shape[1], MARKS], 2)
        plain = self.linear(_compared((mean_over(marks.mT, states) - self.mean) / self.spread))
        states = (states - self.mean[0]) / self.spread[1]
        return torch.stack([plain, *(member(states, marks) for member in self.attending)])

    def chances(self, sentences: Sequence[Tensor]) -> Tensor:
        """(sentences, 3) on the CPU, from each sentence's features."""

        def compute(rows: list[int]) -> Tensor:
            logits: Tensor = self(pad_sequence([sentences[row] for row in rows], True).to(device_of(self)))
            return (logits.mean(0) / self.temperature).softmax(1)

        return torch.stack(by_length(compute, list(map(len, sentences)), lambda _: None))
