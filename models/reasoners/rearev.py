"""ReaRev, of Mavromatis and Karypis (2022)."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from numkb.models.batch import Batch
from numkb.models.reasoners.base import Reasoner, Reasoning, Shape, Steer, unsteered
from numkb.models.reasoners.parts import Edges, Reader, Relations, Start, attend, belief_from, topic_sums


class _Revision(nn.Module):
    """Rewrites one instruction in the light of what the topics have learnt."""

    def __init__(self, dim: int) -> None:
        super().__init__()
        self.gate, self.revised = nn.Linear(3 * dim, dim, bias=False), nn.Linear(3 * dim, dim, bias=False)

    def forward(self, instruction: Tensor, topics: Tensor) -> Tensor:
        seen = torch.cat([instruction, topics, instruction - topics], 1)
        gate = torch.sigmoid(self.gate(seen))
        revised: Tensor = gate * self.revised(seen) + (1 - gate) * instruction
        return revised


class ReaRev(Reasoner):
    """Every layer follows all instructions at once. Each stage starts again from the topics, with revised ones."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        dim, count = shape.dim, shape.instructions
        self.dim, self.stages, self.directions = dim, shape.stages, 1 + shape.both_directions
        self.walk_length = shape.steps
        self.reader, self.relations, self.start = Reader(shape), Relations(shape), Start(shape)
        self.questions = nn.ModuleList(nn.Linear(dim, dim) for _ in range(count))
        self.control, self.attention = nn.Linear(4 * dim, dim), nn.Linear(dim, 1)
        self.revisions = nn.ModuleList(_Revision(dim) for _ in range(count))
        self.self_loop = nn.Parameter(torch.randn(dim) * 0.5)
        self.relation = nn.ModuleList(nn.Linear(dim, dim) for _ in range(shape.steps))
        self.update = nn.ModuleList(nn.Linear((2 + count * self.directions) * dim, dim) for _ in range(shape.steps))
        self.score = nn.Linear(dim, 1)

    def forward(self, batch: Batch) -> Reasoning:
        return self.walk(batch, unsteered)

    def walk(self, batch: Batch, steer: Steer) -> Reasoning:
        """Only the last stage is steered: the others serve to revise the instructions."""
        instructions, relations = self._instructions(batch), self.relations(batch)
        entities, types = self.start(batch, relations)
        edges = Edges.of(batch)
        ways = [edges.where(edges.step % 2 == parity) for parity in range(self.directions)]
        for stage in range(self.stages):
            if stage:
                topics = topic_sums(entities, batch)
                instructions = [revise(each, topics) for revise, each in zip(self.revisions, instructions, strict=True)]
            together, belief = torch.stack(instructions, 1), batch.topic.float()
            fit = F.relu(types * together.sum(1).index_select(0, batch.owner))
            for relation, update in zip(self.relation, self.update, strict=True):
                kept = F.relu(relation(self.self_loop) * together).flatten(1).index_select(0, batch.owner)
                kept, heard = belief[:, None] * kept, [entities, fit]
                for way in ways:
                    received, mass = way.send(relation(relations), together, belief)
                    heard.append((received + kept) * (mass + belief).clamp(min=1).rsqrt()[:, None])
                entities = F.relu(update(torch.cat(heard, 1)))
                reasoning = Reasoning.from_logits(entities, self.score(entities).squeeze(1), batch)
                reasoning = steer(reasoning) if stage == self.stages - 1 else reasoning
                belief = belief_from(reasoning.log_probs, batch)
        return reasoning

    def _instructions(self, batch: Batch) -> list[Tensor]:
        question, words = self.reader(batch)
        instructions = [torch.zeros_like(question)]
        for layer in self.questions:
            last, asked = instructions[-1], layer(question)
            control = self.control(torch.cat([last, asked, asked - last, asked * last], 1))
            instructions.append(attend(self.attention(control[:, None] * words), words, batch))
        return instructions[1:]
