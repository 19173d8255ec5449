"""What the reasoners share: reading the question and the relations, first states, and messages along edges."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from numkb.models.batch import Batch
from numkb.models.device import Dropout
from numkb.models.reasoners.base import Shape
from numkb.models.segments import MASKED, segment_count, segment_max, segment_sum, weighted_sums

FAINT = 1e-4
"""A node with less belief than this sends no message."""


def scaled(vectors: Tensor) -> Tensor:
    """The encoder's vectors at a length that suits a freshly initialised layer."""
    return F.layer_norm(vectors, vectors.shape[-1:])


class Reader(nn.Module):
    """An LSTM over the frozen encoder's tokens."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.dropout = Dropout(shape.dropout)
        self.token, self.sentence = nn.Linear(shape.width, shape.dim), nn.Linear(shape.width, shape.dim)
        self.lstm = nn.LSTM(shape.dim, shape.dim, batch_first=True)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The question (B, dim) and its words (B, T, dim)."""
        words = self.token(self.dropout(scaled(batch.tokens)))
        with torch.autocast(words.device.type, enabled=False):
            states = self.lstm(words.float())[0]
        last = states[torch.arange(batch.questions, device=words.device), batch.token_mask.sum(1) - 1]
        return last + self.sentence(self.dropout(scaled(batch.sentences))), words + states


def attend(scores: Tensor, words: Tensor, batch: Batch) -> Tensor:
    """(B, dim) The words' mean, weighted by a softmax of their scores (B, T, 1)."""
    return (scores.masked_fill(~batch.token_mask[..., None], MASKED).softmax(1) * words).sum(1)


class Relations(nn.Module):
    """A vector for each relation of the batch in each direction, from its name and from a table of its own."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.dim = shape.dim
        self.name, self.own = nn.Linear(shape.width, 2 * shape.dim), nn.Embedding(shape.relations, 2 * shape.dim)
        nn.init.normal_(self.own.weight, std=0.3)

    def forward(self, batch: Batch) -> Tensor:
        """Indexed by `Batch.step`."""
        both: Tensor = self.name(scaled(batch.relation_vectors)) + self.own(batch.relation_ids)
        return both.reshape(-1, self.dim)


class Start(nn.Module):
    """A node's first state: from its name if the batch has names, or else from the relations around it."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.from_names = shape.entity_width > 0
        self.type_name, self.start = (
            nn.Linear(shape.width, shape.dim),
            nn.Linear(shape.entity_width or shape.dim, shape.dim),
        )

    def forward(self, batch: Batch, relations: Tensor) -> tuple[Tensor, Tensor]:
        """The states (N, dim), and the part of them that is owed to types."""
        types = _root_mean(self.type_name(scaled(batch.type_vectors)), batch.type_row, batch.typed_node, batch.nodes)
        if self.from_names:
            own = self.start(scaled(batch.entity_vectors)).index_select(0, batch.entity_row)
        else:
            own = _root_mean(self.start(relations), batch.step, batch.target, batch.nodes)
        return F.relu(own + types), types


def _root_mean(table: Tensor, rows: Tensor, owner: Tensor, size: int) -> Tensor:
    count = segment_count(owner, size).clamp(min=1)
    return weighted_sums(table, rows, None, owner, size) / count.sqrt()[:, None]


class Edges(NamedTuple):
    source: Tensor
    target: Tensor
    step: Tensor
    asked: Tensor
    """The edge's place in a flattened table of (question, step)."""

    @classmethod
    def of(cls, batch: Batch, both_directions: bool = True) -> "Edges":
        asked = batch.owner.index_select(0, batch.target) * 2 * len(batch.relation_ids) + batch.step
        edges = cls(batch.source, batch.target, batch.step, asked)
        return edges if both_directions else edges.where(edges.step % 2 == 0)

    def where(self, mask: Tensor) -> "Edges":
        return self.at(mask.nonzero().squeeze(1))

    def at(self, kept: Tensor) -> "Edges":
        return Edges(*(column.index_select(0, kept) for column in self))

    def leaving(self, nodes: Tensor) -> "Edges":
        return self.where(nodes.index_select(0, self.source))

    def send(self, relations: Tensor, instructions: Tensor, belief: Tensor) -> tuple[Tensor, Tensor]:
        """For each target, Σ belief(source) × ReLU(relation ⊙ instruction), and Σ belief(source).

        `instructions` is (B, K, dim), and the K sums are joined. A message is made once for all edges that carry it.
        """
        live = self.leaving(belief > FAINT)
        used = segment_count(live.asked, len(instructions) * len(relations)) > 0
        pairs, steps = used.nonzero().squeeze(1), max(1, len(relations))
        messages = F.relu(
            relations.index_select(0, pairs % steps)[:, None] * instructions.index_select(0, pairs // steps)
        )
        sent, rows = belief.index_select(0, live.source), (used.cumsum(0) - 1).index_select(0, live.asked)
        received = weighted_sums(messages.flatten(1), rows, sent, live.target, len(belief))
        return received, segment_sum(sent, live.target, len(belief))


def topic_sums(vectors: Tensor, batch: Batch) -> Tensor:
    """(B, dim) From a vector for each node."""
    topics = batch.topic.nonzero().squeeze(1)
    return segment_sum(vectors.index_select(0, topics), batch.owner.index_select(0, topics), batch.questions)


def belief_from(log_probs: Tensor, batch: Batch) -> Tensor:
    """Scaled so that a question's likeliest node has 1, which keeps a large set from fading on the next hop."""
    return (log_probs - segment_max(log_probs, batch.owner, batch.questions).index_select(0, batch.owner)).exp()
