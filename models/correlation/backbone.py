"""A pretrained language model with its tokenizer, ready to be trained further."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor, nn

from numkb.models.device import device_of
from numkb.models.encoder import load_pretrained

BATCH = 32
Span = tuple[int, int]


class Tokens(NamedTuple):
    ids: list[int]
    spans: list[Span]
    """Where each token lies in the text. A special token's span is empty."""

    def within(self, span: Span) -> list[int]:
        """The places of the tokens that overlap some characters."""
        return [place for place, (start, stop) in enumerate(self.spans) if start < span[1] and span[0] < stop]


class Padded(NamedTuple):
    ids: Tensor
    """(texts, tokens)"""
    mask: Tensor
    """(texts, tokens): False at padding."""


def padded(rows: Sequence[Sequence[Any]], filler: float) -> Tensor:
    longest = max(map(len, rows))
    return torch.tensor([[*row, *[filler] * (longest - len(row))] for row in rows])


class Backbone(nn.Module):
    def __init__(self, name: str, revision: str | None = None) -> None:
        super().__init__()
        self.network, self.tokenizer = load_pretrained(name, revision)
        self.config = self.network.config
        self.config.use_cache = False
        self.width: int = self.config.hidden_size

    def train(self, mode: bool = True) -> Self:
        """The network's own dropout stays off: it would draw from the generator that all threads share."""
        super().train(mode)
        self.network.eval()
        return self

    def tokens(self, text: str) -> Tokens:
        encoded = self.tokenizer(text, return_offsets_mapping=True, verbose=False)
        tokens = Tokens(encoded["input_ids"], encoded["offset_mapping"])
        return self._in_digits(tokens) if getattr(self.config, "digit_tokens", False) else tokens

    def _in_digits(self, tokens: Tokens) -> Tokens:
        """GenBERT's tokens: after WordPiece, `1800` becomes `1 ##8 ##0 ##0`."""
        pieces, spans = [], []
        for piece, span in zip(self.tokenizer.convert_ids_to_tokens(tokens.ids), tokens.spans, strict=True):
            digits = piece.removeprefix("##")
            later = list(digits[1:]) if digits.isascii() and digits.isdigit() else []
            pieces += [piece[: len(piece) - len(later)], *(f"##{digit}" for digit in later)]
            spans += [span] * (1 + len(later))
        return Tokens(self.tokenizer.convert_tokens_to_ids(pieces), spans)

    def pad(self, rows: Sequence[Sequence[int]]) -> Padded:
        mask = padded([[True] * len(row) for row in rows], False)
        return Padded(padded(rows, self.tokenizer.pad_token_id), mask)

    def forward(self, texts: Padded, **more: Tensor) -> tuple[Tensor, Tensor]:
        """A summary (texts, width) and the tokens' states (texts, tokens, width).

        The summary is what the model's own classifiers read: the first token, or for BART the decoder's last.
        """
        device = device_of(self)
        found = self.network(input_ids=texts.ids.to(device), attention_mask=texts.mask.to(device).long(), **more)
        states = found.last_hidden_state
        if self.config.is_encoder_decoder:
            return states[torch.arange(len(states)), texts.mask.sum(1) - 1], found.encoder_last_hidden_state
        return states[:, 0], states

    def save(self, folder: Path) -> None:
        self.network.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)


@torch.no_grad()
def by_length(
    compute: Callable[[list[int]], Tensor], lengths: Sequence[int], say: Callable[[str], None]
) -> list[Tensor]:
    """A result for each text, computed in batches of like length. `compute` is given the numbers of a batch's texts."""
    order = sorted(range(len(lengths)), key=lengths.__getitem__)
    found: dict[int, Tensor] = {}
    for start in range(0, len(order), BATCH):
        say(f"read {start:,} of {len(order):,} sentences")
        batch = order[start : start + BATCH]
        found.update(zip(batch, compute(batch).cpu(), strict=True))
    return [found[row] for row in range(len(order))]
