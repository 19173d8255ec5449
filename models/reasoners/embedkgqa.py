"""EmbedKGQA, of Saxena et al. (2020), with its relation matching."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from numkb.models.batch import Batch
from numkb.models.complex import product
from numkb.models.device import Dropout
from numkb.models.reasoners.base import Reasoner, Reasoning, Shape, answer_loss
from numkb.models.reasoners.parts import Edges, Reader, Relations, scaled, topic_sums
from numkb.models.segments import MASKED, segment_count, segment_max, segment_sum

SMOOTHING = 0.05


class _Matcher(nn.Module):
    """Predicts the question's relations, and counts those on each node's shortest paths of one or two edges."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.both_directions = shape.both_directions
        self.reader, self.relations = Reader(shape), Relations(shape)

    def forward(self, batch: Batch) -> Tensor:
        """(N) From 0 to 2. Of several shortest paths the best counts, so that their order does not."""
        first, second = self._paths(batch)
        with torch.no_grad():
            best = F.pad(self._logits(batch, first, second), (0, 2), value=MASKED).topk(2, 1)
        chosen = best.indices.masked_fill(best.values <= 0, -1)
        early, late = ((each.step[:, None] == chosen[batch.owner[each.target]]).float() for each in (first, second))
        passed = segment_sum(early, first.target, batch.nodes).clamp(max=1)
        onward = (late + passed[second.source].flip(1)).amax(1)
        return passed.amax(1) + segment_max(onward, second.target, batch.nodes)

    def loss(self, batch: Batch, answers: Tensor) -> Tensor:
        """No gold path is given: its relations are taken to be those by which most answers are reached."""
        first, second = self._paths(batch)
        logits = self._logits(batch, first, second)

        def commonest(asked: Tensor, counted: Tensor) -> Tensor:
            counts = segment_sum(counted, asked, logits.numel()).view_as(logits)
            return counts > F.pad(counts, (0, 1)).amax(1, keepdim=True) / 2

        last = commonest(torch.cat([first.asked, second.asked]), answers[torch.cat([first.target, second.target])])
        passed = segment_sum(answers[second.target] & last.flatten()[second.asked], second.source, batch.nodes) > 0
        gold = last | commonest(first.asked, passed[first.target])
        return F.binary_cross_entropy_with_logits(logits, gold.float(), reduction="none").sum(1)

    def _paths(self, batch: Batch) -> tuple[Edges, Edges]:
        edges = Edges.of(batch, self.both_directions)
        first = edges.where(batch.topic[edges.source] & ~batch.topic[edges.target])
        near = segment_count(first.target, batch.nodes) > 0
        return first, edges.where(near[edges.source] & ~(near | batch.topic)[edges.target])

    def _logits(self, batch: Batch, first: Edges, second: Edges) -> Tensor:
        """(B, steps) Masked for steps that are on none of the question's paths."""
        question, _ = self.reader(batch)
        logits: Tensor = (question @ self.relations(batch).T).float() / question.shape[1] ** 0.5 - 3
        met = segment_count(torch.cat([first.asked, second.asked]), logits.numel())
        return logits.masked_fill(met.view_as(logits) == 0, MASKED)


class EmbedKGQA(Reasoner):
    """Reads the question as a ComplEx relation from the topic to the answer. The entities' vectors stay frozen."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.dim = shape.entity_width // 2 + 1
        self.reader, self.matcher, self.dropout = Reader(shape), _Matcher(shape), Dropout(shape.dropout)
        self.question = nn.Linear(shape.dim + shape.width, shape.entity_width)
        self.topic_norm, self.asked_norm = nn.BatchNorm1d(2), nn.BatchNorm1d(2)
        self.match = nn.Parameter(torch.zeros(()))  # The log of what a matched relation adds to φ.

    def forward(self, batch: Batch) -> Reasoning:
        """A node's embedding is the terms of φ, and its count of matched relations."""
        vectors = batch.entity_vectors.index_select(0, batch.entity_row)
        topics = topic_sums(vectors, batch)
        question = self.question(torch.cat([self.reader(batch)[0], self.dropout(scaled(batch.sentences))], 1))
        asked = product(self.topic_norm(topics.unflatten(1, (2, -1))).flatten(1), question)
        asked = self.asked_norm(asked.unflatten(1, (2, -1))).index_select(0, batch.owner)
        terms = (asked * vectors.unflatten(1, (2, -1))).sum(1) / self.dim**0.5
        entities = torch.cat([terms, self.match.exp() * self.matcher(batch)[:, None]], 1)
        return Reasoning.from_logits(entities, entities.sum(1), batch)

    def loss(self, batch: Batch, reasoning: Reasoning, answers: Tensor) -> Tensor:
        right, any_ = (answer_loss(reasoning.log_probs, mask, batch) for mask in (answers, ~batch.topic))
        return (1 - SMOOTHING) * right + SMOOTHING * any_ + self.matcher.loss(batch, answers)
