"""GRAFT-Net, of Sun et al. (2018), on the KB alone."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from numkb.models.batch import Batch
from numkb.models.reasoners.base import Reasoner, Reasoning, Shape, Steer, unsteered
from numkb.models.reasoners.parts import Edges, Reader, Relations, Start, scaled
from numkb.models.segments import MASKED, segment_log_softmax, segment_max, segment_sum

ONWARD = 0.8
"""The share of PageRank that moves on in each layer."""
NEIGHBOURS = 3
"""The weight of what a node hears, against its own state."""
FAINT = 1e-3
"""A fact with less than this share of the strongest one's weight sends no message."""


class _Layer(nn.Module):
    def __init__(self, dim: int) -> None:
        super().__init__()
        self.own, self.head, self.tail = nn.Linear(dim, dim), nn.Linear(dim, dim), nn.Linear(dim, dim)
        self.asked, self.question, self.entity = nn.Linear(dim, dim), nn.Linear(3 * dim, dim), nn.Linear(3 * dim, dim)

    def forward(
        self, batch: Batch, edges: Edges, attention: Tensor, relations: Tensor, state: tuple[Tensor, Tensor, Tensor]
    ) -> tuple[Tensor, Tensor, Tensor]:
        entities, question, pagerank = state
        weights = attention * pagerank.index_select(0, edges.source)
        pagerank = ONWARD * segment_sum(weights, edges.target, batch.nodes) + (1 - ONWARD) * pagerank

        asker = batch.owner.index_select(0, edges.target)
        weights = weights / segment_max(weights.detach(), asker, batch.questions).clamp(min=1e-12)[asker]
        strong = (weights > FAINT).nonzero().squeeze(1)
        live, weights = edges.at(strong), weights.index_select(0, strong)
        facts = F.relu(
            self.own(relations).index_select(0, live.step) + self.head(entities).index_select(0, live.source)
        )
        heard = segment_sum(weights[:, None] * facts, live.target, batch.nodes)
        heard = heard * segment_sum(weights, live.target, batch.nodes).clamp(min=1).rsqrt()[:, None]
        heard = F.relu(self.own(entities) + self.tail(heard))

        joined = torch.cat([entities, self.asked(question).index_select(0, batch.owner), NEIGHBOURS * heard], 1)
        question = question + self.question(segment_sum(pagerank[:, None] * joined, batch.owner, batch.questions))
        return F.relu(self.entity(joined)), question, pagerank


class GraftNet(Reasoner):
    """A graph convolution in which messages spread from the topics, along the facts that match the question."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.dim, self.walk_length, self.both_directions = shape.dim, shape.steps, shape.both_directions
        self.reader, self.relations, self.start = Reader(shape), Relations(shape), Start(shape)
        self.layers = nn.ModuleList(_Layer(shape.dim) for _ in range(shape.steps))
        self.score = nn.Linear(shape.dim, 1)

    def forward(self, batch: Batch) -> Reasoning:
        return self.walk(batch, unsteered)

    def walk(self, batch: Batch, steer: Steer) -> Reasoning:
        """A layer's belief is the score of its states. What `steer` does to it, is done to the PageRank."""
        (question, words), relations = self.reader(batch), self.relations(batch)
        edges = Edges.of(batch, self.both_directions)
        matches = (words @ relations.T) / self.dim**0.5
        fits = (matches.masked_fill(~batch.token_mask[..., None], MASKED).softmax(1) * matches).sum(1)
        attention = segment_log_softmax(fits.flatten().index_select(0, edges.asked), edges.source, batch.nodes).exp()

        entities, types = self.start(batch, relations)
        entities = entities + F.relu(types * scaled(question).index_select(0, batch.owner))
        pagerank = batch.topic.float()
        for layer in self.layers:
            entities, question, pagerank = layer(batch, edges, attention, relations, (entities, question, pagerank))
            own = Reasoning.from_logits(entities, self.score(entities).squeeze(1), batch)
            if (reasoning := steer(own)) is not own:
                pagerank = _reweighted(pagerank, reasoning.log_probs - own.log_probs, batch)
        return reasoning


def _reweighted(pagerank: Tensor, log_factors: Tensor, batch: Batch) -> Tensor:
    """Each question keeps its total."""
    moved = pagerank * log_factors.clamp(max=20).exp()
    before, after = (segment_sum(each, batch.owner, batch.questions) for each in (pagerank, moved))
    return moved * (before / after.clamp(min=1e-12)).index_select(0, batch.owner)
