"""The numerical plug-in (Eq. 10–13), around any reasoner."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from numkb.models.batch import Batch, Labels
from numkb.models.device import Dropout
from numkb.models.plugin.ranker import Ranker
from numkb.models.reasoners.base import Reasoner, Reasoning, answer_loss
from numkb.models.reasoners.parts import scaled
from numkb.models.segments import MASKED, segment_log_softmax, segment_sum

DIM = 64


class Ranked(NamedTuple):
    log_probs: Tensor
    """(N) Eq. 13 for ordinal questions, and the reasoner's own for the others."""
    support: Tensor
    """(V) How much each value speaks for its entity; zero for values that were not ranked."""
    onward: Tensor | None = None
    """(B) Whether the answers lie one step on from the winners."""


def mlp(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, DIM), nn.ReLU(), nn.Linear(DIM, outputs))


class Plugin(nn.Module):
    """The paper's form: a value competes with all values of its attribute in the subgraph."""

    def __init__(self, reasoner: Reasoner, ranker: Ranker, width: int, attributes: int) -> None:
        super().__init__()
        self.reasoner, self.ranker, self.dropout = reasoner, ranker, Dropout(0.1)
        self.word, self.word_weight = nn.Linear(width, DIM), nn.Linear(DIM, 1)
        self.attribute_name, self.attribute_own = nn.Linear(width, DIM), nn.Embedding(attributes, DIM)
        nn.init.normal_(self.attribute_own.weight, std=0.3)
        self.context = nn.Linear(DIM, DIM)
        nn.init.zeros_(self.context.weight)  # Attention starts even: once sharp and wrong, answers cannot move it.
        self.value, self.score = mlp(DIM + ranker.dim, DIM), mlp(reasoner.dim + DIM, 1)

    def forward(self, batch: Batch) -> Ranked:
        basic: Reasoning = self.reasoner(batch)
        if not batch.ordinal.any():
            return Ranked(basic.log_probs, basic.log_probs.new_zeros(len(batch.value_node)))
        ranked = self._rank(batch, basic)
        return ranked._replace(log_probs=torch.where(batch.ordinal[batch.owner], ranked.log_probs, basic.log_probs))

    def loss(self, batch: Batch, labels: Labels) -> Tensor:
        """Line 12 of Algorithm 1."""
        basic = self.reasoner(batch)
        numeric = answer_loss(self._rank(batch, basic).log_probs, labels.answers, batch)
        return (self.reasoner.loss(batch, basic, labels.answers) + numeric * batch.ordinal).mean()

    def _rank(self, batch: Batch, basic: Reasoning) -> Ranked:
        kept = torch.arange(len(batch.value_node), device=batch.owner.device)
        attributes, relevance = self._attributes(batch)
        by_value = relevance.index_select(0, batch.value_group)
        attention = segment_log_softmax(by_value, batch.value_node, batch.nodes).exp()  # Eq. 11
        logits, support = self._fuse(batch, basic.entities, kept, attributes, attention)
        return Ranked(among_possible(logits, basic, batch), support.detach())

    def _attributes(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Each group's attribute (G, DIM), and how well it fits its question (G)."""
        words = self.word(self.dropout(scaled(batch.tokens)))
        weights = self.word_weight(words).masked_fill(~batch.token_mask[..., None], MASKED).softmax(1)
        question = self.context(scaled((weights * words).sum(1)))
        attributes = self.attribute_name(scaled(batch.attribute_vectors)) + self.attribute_own(batch.attribute_ids)
        attributes = scaled(attributes)
        return attributes, (attributes * question.index_select(0, batch.group_owner)).sum(1) / 4

    def _fuse(
        self, batch: Batch, entities: Tensor, kept: Tensor, attributes: Tensor, attention: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Each node's logit, and each kept value's support."""
        values, decision = self.ranker(batch, kept)
        messages = self.value(torch.cat([attributes.index_select(0, batch.value_group[kept]), values], 1))
        numeric = segment_sum(attention[:, None] * messages, batch.value_node[kept], batch.nodes)  # Eq. 10
        return self.score(torch.cat([entities, numeric], 1)).squeeze(1), attention * decision.exp()  # Eq. 12


def among_possible(logits: Tensor, basic: Reasoning, batch: Batch) -> Tensor:
    """Eq. 13, over what the reasoner takes to be possible."""
    return Reasoning.from_logits(basic.entities, logits, batch, basic.log_probs <= MASKED / 2).log_probs
