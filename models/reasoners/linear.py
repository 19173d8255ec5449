"""The baseline that a reasoner should beat."""

import torch
from torch import nn

from numkb.models.batch import Batch
from numkb.models.device import Dropout
from numkb.models.reasoners.base import Reasoner, Reasoning, Shape
from numkb.models.reasoners.parts import Edges, scaled
from numkb.models.segments import segment_count, segment_max


class OneHop(Reasoner):
    """A linear classifier from the question's vector to one of the topic's relations. Its ends are the answers."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.dim, self.both_directions, self.dropout = 1, shape.both_directions, Dropout(shape.dropout)
        self.weight = nn.Parameter(torch.zeros(shape.relations, 2, shape.width))
        self.bias = nn.Parameter(torch.zeros(shape.relations, 2))

    def forward(self, batch: Batch) -> Reasoning:
        weight, bias = (each.index_select(0, batch.relation_ids).flatten(0, 1) for each in (self.weight, self.bias))
        scores = self.dropout(scaled(batch.sentences)) @ weight.T + bias
        edges = Edges.of(batch, self.both_directions).leaving(batch.topic)
        logits = segment_max(scores.flatten().index_select(0, edges.asked), edges.target, batch.nodes)
        apart = segment_count(edges.target, batch.nodes) == 0
        return Reasoning.from_logits(logits[:, None], logits, batch, apart)
