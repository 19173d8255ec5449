"""The Neural State Machine of He et al. (2021), without its teacher."""

import torch
from torch import nn
from torch.nn import functional as F

from numkb.models.batch import Batch
from numkb.models.reasoners.base import Reasoner, Reasoning, Shape, Steer, unsteered
from numkb.models.reasoners.parts import Edges, Reader, Relations, Start, attend, belief_from
from numkb.models.segments import segment_sum


class _Step(nn.Module):
    def __init__(self, dim: int) -> None:
        super().__init__()
        self.question, self.relation, self.update = nn.Linear(dim, dim), nn.Linear(dim, dim), nn.Linear(3 * dim, dim)


class NSM(Reasoner):
    """Each step attends to a part of the question, and moves a belief along the relations that match it."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        dim = self.dim = shape.dim
        self.walk_length, self.both_directions = shape.steps, shape.both_directions
        self.reader, self.relations, self.start = Reader(shape), Relations(shape), Start(shape)
        self.control, self.attention = nn.Linear(2 * dim, dim), nn.Linear(dim, 1)
        self.self_loop = nn.Parameter(torch.randn(dim) * 0.5)
        self.steps = nn.ModuleList(_Step(dim) for _ in range(shape.steps))
        self.score = nn.Linear(dim, 1)

    def forward(self, batch: Batch) -> Reasoning:
        return self.walk(batch, unsteered)

    def walk(self, batch: Batch, steer: Steer) -> Reasoning:
        (question, words), relations = self.reader(batch), self.relations(batch)
        entities, types = self.start(batch, relations)
        edges = Edges.of(batch, self.both_directions)
        instruction, belief, reached = torch.zeros_like(question), batch.topic.float(), batch.topic
        for step in self.steps:
            assert isinstance(step, _Step)
            control = self.control(torch.cat([instruction, step.question(question)], 1))
            instruction = attend(self.attention(control[:, None] * words), words, batch)
            received, mass = edges.send(step.relation(relations), instruction[:, None], belief)
            kept = F.relu(step.relation(self.self_loop) * instruction).index_select(0, batch.owner)
            received = (received + belief[:, None] * kept) / (mass + belief).clamp(min=1).sqrt()[:, None]
            fit = F.relu(types * instruction.index_select(0, batch.owner))
            entities = F.relu(step.update(torch.cat([entities, received, fit], 1)))
            reached = reached | (segment_sum(reached.index_select(0, edges.source), edges.target, batch.nodes) > 0)
            reasoning = steer(Reasoning.from_logits(entities, self.score(entities).squeeze(1), batch, ~reached))
            belief = belief_from(reasoning.log_probs, batch)
        return reasoning
