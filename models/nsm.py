"""The Neural State Machine of He et al. (2021), without its teacher.

Departures: the LSTM reads the frozen encoder's tokens, not GloVe; a relation's vector starts from its name, and it
has one for each direction; types are facts about a node, matched against each instruction; and a node's first
state is divided by the root of its degree.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from numkb.models.batch import Batch
from numkb.models.device import Dropout
from numkb.models.reasoner import Reasoner, Reasoning
from numkb.models.segments import MASKED, segment_log_softmax, segment_max, segment_sum, weighted_sums

FAINT = 1e-5
"""A node with less belief than this sends no message."""


def scaled(vectors: Tensor) -> Tensor:
    """The encoder's vectors at a length that suits a freshly initialised layer."""
    return F.layer_norm(vectors, vectors.shape[-1:])


class Instructions(nn.Module):
    """For each step, attends to the part of the question that it should follow."""

    def __init__(self, width: int, dim: int, steps: int, dropout: float) -> None:
        super().__init__()
        self.dropout = Dropout(dropout)
        self.token, self.sentence = nn.Linear(width, dim), nn.Linear(width, dim)
        self.lstm = nn.LSTM(dim, dim, batch_first=True)
        self.question = nn.ModuleList(nn.Linear(dim, dim) for _ in range(steps))
        self.control, self.attention = nn.Linear(2 * dim, dim), nn.Linear(dim, 1)

    def forward(self, batch: Batch) -> list[Tensor]:
        words = self.token(self.dropout(scaled(batch.tokens)))
        states = self.lstm(words)[0]
        last = states[torch.arange(batch.questions, device=words.device), batch.token_mask.sum(1) - 1]
        question, words = last + self.sentence(self.dropout(scaled(batch.sentences))), words + states
        instructions = [torch.zeros_like(question)]
        for layer in self.question:
            control = self.control(torch.cat([instructions[-1], layer(question)], 1))
            attention = self.attention(control[:, None] * words).masked_fill(~batch.token_mask[..., None], MASKED)
            instructions.append((attention.softmax(1) * words).sum(1))
        return instructions[1:]


class NSM(Reasoner):
    def __init__(self, width: int, relations: int, dim: int, steps: int, dropout: float, both_directions: bool) -> None:
        super().__init__()
        self.dim, self.both_directions = dim, both_directions
        self.instructions = Instructions(width, dim, steps, dropout)
        self.relation_name, self.relation_own = nn.Linear(width, 2 * dim), nn.Embedding(relations, 2 * dim)
        nn.init.normal_(self.relation_own.weight, std=0.3)
        self.self_loop = nn.Parameter(torch.randn(dim) * 0.5)
        self.type_name, self.start = nn.Linear(width, dim), nn.Linear(dim, dim)
        self.relation = nn.ModuleList(nn.Linear(dim, dim) for _ in range(steps))
        self.update = nn.ModuleList(nn.Linear(3 * dim, dim) for _ in range(steps))
        self.score = nn.Linear(dim, 1)

    def forward(self, batch: Batch) -> Reasoning:
        size, owner = batch.nodes, batch.owner
        relations = self.relation_name(scaled(batch.relation_vectors)) + self.relation_own(batch.relation_ids)
        relations = relations.reshape(-1, self.dim)
        types = weighted_sums(self.type_name(scaled(batch.type_vectors)), batch.type_row, None, batch.typed_node, size)
        types = types / _root_count(batch.typed_node, size)
        around = weighted_sums(self.start(relations), batch.step, None, batch.target, size)
        entities = F.relu(around / _root_count(batch.target, size) + types)

        source, target, step = batch.source, batch.target, batch.step
        if not self.both_directions:
            source, target, step = (each[step % 2 == 0] for each in (source, target, step))
        message_row = owner[target] * len(relations) + step  # A message depends only on question and relation.
        belief, reached = batch.topic.float(), batch.topic
        for instruction, relation, update in zip(self.instructions(batch), self.relation, self.update, strict=True):
            messages = F.relu(relation(relations)[None] * instruction[:, None]).flatten(0, 1)
            live = (belief > FAINT)[source].nonzero().squeeze(1)
            sent = belief.index_select(0, source[live])
            received = weighted_sums(messages, message_row[live], sent, target[live], size)
            received = received + belief[:, None] * F.relu(relation(self.self_loop) * instruction).index_select(
                0, owner
            )
            received = received / (segment_sum(sent, target[live], size) + belief).clamp(min=1).sqrt()[:, None]
            fit = F.relu(types * instruction.index_select(0, owner))
            entities = F.relu(update(torch.cat([entities, received, fit], 1)))
            reached = reached | (segment_sum(reached[source].float(), target, size) > 0)
            logits = self.score(entities).squeeze(1).masked_fill(~reached | batch.topic, MASKED)
            log_probs = segment_log_softmax(logits, owner, batch.questions)
            belief = (log_probs - segment_max(log_probs, owner, batch.questions).index_select(0, owner)).exp()
        return Reasoning(entities, log_probs.masked_fill(~reached | batch.topic, MASKED))


def _root_count(owner: Tensor, size: int) -> Tensor:
    return torch.bincount(owner, minlength=size).clamp(min=1).sqrt()[:, None]
