"""The base model: an encoder reads a question and a schema together, and a decoder points at its actions.

The encoder's attention is biased by how two tokens' nodes are related, as in RAT-SQL (Wang et al., 2020).
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from numkb.models.bert import DROPOUT, Bert
from numkb.models.device import Dropout

HEADS = 6
BLOCKS = 2
_BIAS_SCALE = 8.0
"""Attention biases must grow to a few units, where other weights move by hundredths."""
_NEVER = -1e4
_CUE_OFFSET = 6.0
"""So that a keyword starts out unlikely, though every token may speak for it."""

DecoderState = tuple[Tensor, Tensor]


class Sizes(NamedTuple):
    keywords: int
    features: int
    relations: int
    candidate_kinds: int


class Inputs(NamedTuple):
    """One question, or with a further first dimension a batch. Padding is 0."""

    tokens: Tensor
    features: Tensor
    """(tokens, features)"""
    nodes: Tensor
    """(tokens) The word or column of each."""
    anchors: Tensor
    """(tokens) For a column, 1 if a named entity has a value in it, plus 2 if it leads to one."""
    relations: Tensor
    """(nodes, nodes)"""
    spans: Tensor
    """(candidates, 2) The nodes that a column or a value is read from."""
    candidates: Tensor
    """(candidates, 4) Its kind, which is 0 for a column; its own node; its owner's node; and a value's first token."""


class Encoded(NamedTuple):
    inputs: Inputs
    actions: Tensor
    """(batch, keywords + candidates, width)"""
    keys: Tensor
    memories: list[tuple[Tensor, Tensor]]
    missing: Tensor
    """(batch, nodes) The logit that a word asks for something that the KB lacks."""
    needed: Tensor
    """(batch, keywords + candidates) The logit that the query has an action, wherever it stands."""


class _Block(nn.Module):
    """Attends to the encoder's states, whose keys and values are worked out once."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.memory, self.ask, self.out = nn.Linear(width, 2 * width), nn.Linear(width, width), nn.Linear(width, width)
        self.norm, self.dropout = nn.LayerNorm(width), Dropout(DROPOUT)
        self.feed = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width), Dropout(DROPOUT)
        )

    def remember(self, states: Tensor) -> tuple[Tensor, Tensor]:
        keys, values = self.memory(states).chunk(2, -1)
        return _heads(keys), _heads(values)

    def forward(self, x: Tensor, memory: tuple[Tensor, Tensor], real: Tensor) -> Tensor:
        keys, values = memory
        scores = _heads(self.ask(self.norm(x))) @ keys.transpose(2, 3) / math.sqrt(keys.shape[-1])
        read = scores.masked_fill(~real[:, None, None], _NEVER).softmax(-1) @ values
        x = x + self.dropout(self.out(read.transpose(1, 2).flatten(2)))
        return x + self.feed(x)  # type: ignore[no-any-return]


def _heads(x: Tensor) -> Tensor:
    return torch.unflatten(x, -1, (HEADS, -1)).transpose(1, 2)


class QueryModel(nn.Module):
    def __init__(self, encoder: Bert, sizes: Sizes) -> None:
        super().__init__()
        width, self.sizes, self.encoder = encoder.shape.width, sizes, encoder
        self.features = nn.Parameter(torch.zeros(sizes.features, width))
        self.bias = nn.Parameter(torch.zeros(sizes.relations, encoder.shape.heads))
        self.anchors = nn.Parameter(torch.zeros(4, width))
        self.settle, self.dropout = nn.LayerNorm(width), Dropout(DROPOUT)
        self.keywords, self.kinds = nn.Embedding(sizes.keywords, width), nn.Embedding(sizes.candidate_kinds, 32)
        self.candidate = nn.Sequential(nn.Linear(3 * width + 32, width), nn.LayerNorm(width))
        self.key = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, width))
        self.recurrent = nn.LSTM(width, width, batch_first=True)
        self.blocks = nn.ModuleList(_Block(width) for _ in range(BLOCKS))
        self.norm, self.point = nn.LayerNorm(width), nn.Linear(width, width)
        self.related = nn.Linear(width, sizes.relations + 1)
        self.missing = nn.Sequential(nn.Linear(width, 64), nn.GELU(), nn.Linear(64, 1))
        self.needed = nn.Sequential(nn.Linear(width, 128), nn.GELU(), nn.Linear(128, 1))
        self.cues = nn.Linear(width, sizes.keywords)

    def freeze_below(self, layer: int) -> None:
        """The encoder's layers under this one then need no backward pass, which is most of an update's time."""
        for part in (self.features, self.bias, self.encoder.positions, self.encoder.norm, self.encoder.layers[:layer]):
            part.requires_grad_(False)

    def encode(self, inputs: Inputs) -> Encoded:
        pieces, real, nodes = self.encoder.pieces, inputs.tokens != 0, inputs.nodes
        rows = torch.arange(len(nodes), device=nodes.device)[:, None]
        relations = inputs.relations[rows[..., None], nodes[:, :, None], nodes[:, None, :]]
        bias = functional.embedding(relations, self.bias * _BIAS_SCALE).permute(0, 3, 1, 2)
        embedded = pieces[inputs.tokens] + functional.embedding(inputs.features, self.features).sum(2)
        states = self.encoder(embedded, bias.masked_fill(~real[:, None, None], _NEVER).contiguous(), real)
        states = self.dropout(self.settle(states) + functional.embedding(inputs.anchors, self.anchors * _BIAS_SCALE))

        def mean_over(starts: Tensor, stops: Tensor) -> Tensor:
            inside = (starts[..., None] <= nodes[:, None]) & (nodes[:, None] < stops[..., None]) & real[:, None]
            return torch.matmul(inside / inside.sum(-1, keepdim=True).clamp(min=1), states)

        numbers = torch.arange(inputs.relations.shape[1], device=nodes.device)[None]
        by_node = mean_over(numbers, numbers + 1)
        kind, _, owner, token = inputs.candidates.unbind(-1)
        text = functional.layer_norm(pieces[token], states.shape[-1:])
        candidates = self.candidate(
            torch.cat([mean_over(*inputs.spans.unbind(-1)), by_node[rows, owner], text, self.kinds(kind)], -1)
        )
        actions = torch.cat([self.keywords.weight.expand(len(nodes), -1, -1), candidates], 1)
        memories = [block.remember(states) for block in self.blocks]  # type: ignore[operator]
        cued = self.cues(states).masked_fill(~real[..., None], _NEVER).logsumexp(1) - _CUE_OFFSET
        needed = torch.cat([cued, self.needed(candidates)[..., 0]], 1).float()
        missing = self.missing(by_node)[..., 0].float()
        return Encoded(inputs, actions, actions + self.key(actions), memories, missing, needed)

    def forward(self, encoded: Encoded, taken: Tensor) -> Tensor:
        """The log-probabilities of the action after each of those taken: (batch, steps, actions)."""
        rows = torch.arange(len(taken), device=taken.device)[:, None]
        read = self.dropout(encoded.actions[rows, taken])
        return self._scores(encoded, read + self.recurrent(read)[0], *self._history(encoded, taken))

    def step(
        self, encoded: Encoded, taken: Tensor, state: DecoderState | None, parents: Sequence[int]
    ) -> tuple[Tensor, DecoderState]:
        """For one question's beam, in which each row goes on from a parent's state: (beam, actions)."""
        taken = taken.to(encoded.actions.device)
        read = encoded.actions[0, taken[:, -1]]
        before = [each[parents, :] for each in state] if state else [torch.zeros_like(read)] * 2
        # The module would pack its weights anew for each step, which takes a fifth of a question's time on a CPU.
        after = torch.lstm_cell(read, before, *self.recurrent.parameters())
        last, used = (each[None, :, -1] for each in self._history(encoded, taken))
        return self._scores(encoded, (read + after[0])[None], last, used)[0], after

    def _history(self, encoded: Encoded, taken: Tensor) -> tuple[Tensor, Tensor]:
        """At each step, the node of the last column that was taken, and which actions have been."""
        kind, node = (
            functional.pad(each, (self.sizes.keywords, 0)) for each in encoded.inputs.candidates.unbind(-1)[:2]
        )
        columns = (node * (kind == 0)).expand(len(taken), -1).gather(1, taken)
        latest = (torch.arange(taken.shape[1], device=taken.device) * (columns > 0)).cummax(1).values
        return columns.gather(1, latest), functional.one_hot(taken, kind.shape[1]).cumsum(1) > 0

    def _scores(self, encoded: Encoded, x: Tensor, last: Tensor, used: Tensor) -> Tensor:
        inputs, keywords = encoded.inputs, self.sizes.keywords
        for block, memory in zip(self.blocks, encoded.memories, strict=True):
            x = block(x, memory, inputs.tokens != 0)
        x, node = self.norm(x), inputs.candidates[..., 1]
        rows = torch.arange(len(x), device=x.device)[:, None, None]
        related = self.related(x).float()
        scores = (self.point(x) @ encoded.keys.transpose(1, 2)).float() / math.sqrt(x.shape[-1])
        to_last = related.gather(2, inputs.relations[rows, last[..., None], node[:, None]])
        scores = (
            scores
            + related[..., -1:] * used
            + functional.pad(to_last.masked_fill(node[:, None] == 0, _NEVER), (keywords, 0))
        )
        return functional.log_softmax(scores, -1)
