"""One step on from the winners of a ranking."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from numkb.models.batch import Batch
from numkb.models.device import Dropout
from numkb.models.reasoners.base import Reasoning
from numkb.models.reasoners.parts import FAINT, Edges, attend, scaled
from numkb.models.segments import segment_sum


class Onward(nn.Module):
    """Weighs each edge from a winner by how well its relation, and the types at its end, match the question."""

    def __init__(self, width: int, dim: int) -> None:
        super().__init__()
        self.dim, self.dropout = dim, Dropout(0.1)
        self.word, self.order, self.weight = (
            nn.Linear(width, dim),
            nn.LSTM(dim, dim, batch_first=True),
            nn.Linear(dim, 1),
        )
        self.relation, self.type_name = nn.Linear(width, 2 * dim), nn.Linear(width, dim)

    def forward(self, batch: Batch, winning: Tensor) -> Tensor:
        """(N) Log-probabilities, from each node's chance (N) of having won."""
        words = self.word(self.dropout(scaled(batch.tokens)))
        with torch.autocast(words.device.type, enabled=False):
            question = attend(self.weight(self.order(words.float())[0]), words, batch) / self.dim**0.5
        steps = question @ self.relation(scaled(batch.relation_vectors)).view(-1, self.dim).T
        types = (question @ self.type_name(scaled(batch.type_vectors)).T)[batch.owner[batch.typed_node], batch.type_row]
        edges = Edges.of(batch).leaving(winning > FAINT)
        sent = winning[edges.source] * F.softplus(steps.flatten().index_select(0, edges.asked).float() - 2)
        mass = segment_sum(sent, edges.target, batch.nodes)
        logits = mass.clamp(min=1e-20).log() + segment_sum(types, batch.typed_node, batch.nodes)
        return Reasoning.from_logits(mass, logits, batch, mass == 0).log_probs
