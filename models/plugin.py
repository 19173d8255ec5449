"""The numerical plug-in (Eq. 10–13), around any reasoner."""

from copy import deepcopy
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from numkb.models.batch import Batch, Labels
from numkb.models.device import Dropout
from numkb.models.ranker import Ranker
from numkb.models.reasoners.base import Reasoner, Reasoning, answer_loss
from numkb.models.reasoners.parts import scaled
from numkb.models.segments import MASKED, segment_log_softmax, segment_max, segment_sum

DIM = 64
UNRANKED = 1e-4
"""The verdict on an entity that has no ranked value."""


class Ranked(NamedTuple):
    log_probs: Tensor
    """(N) Eq. 13 for ordinal questions, and the reasoner's own for the others."""
    support: Tensor
    """(V) How much each value speaks for its entity; zero for values that were not ranked."""


def _mlp(inputs: int, outputs: int) -> nn.Module:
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
        self.value, self.score = _mlp(DIM + ranker.dim, DIM), _mlp(reasoner.dim + DIM, 1)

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
        return Ranked(_softmax(logits, basic, batch), support.detach())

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
        values, verdict = self.ranker(batch, kept)
        messages = self.value(torch.cat([attributes.index_select(0, batch.value_group[kept]), values], 1))
        numeric = segment_sum(attention[:, None] * messages, batch.value_node[kept], batch.nodes)  # Eq. 10
        return self.score(torch.cat([entities, numeric], 1)).squeeze(1), attention * verdict  # Eq. 12


class CandidatePlugin(Plugin):
    """A value competes only with those of the likely answers: the largest city in China is not the largest thing near.

    A copy of the reasoner learns to find those candidates, so the reasoner itself need not change. Attention over
    attributes is per question, so that an entity cannot win by an attribute that is merely its only one. The ranker's
    verdict is added to the logit. And a gate leaves to the reasoner those questions whose answer is not itself what
    is ranked, such as "the capital of the largest country".
    """

    def __init__(self, reasoner: Reasoner, ranker: Ranker, width: int, attributes: int) -> None:
        super().__init__(reasoner, ranker, width, attributes)
        self.finder = deepcopy(reasoner).requires_grad_()
        self.candidate = _mlp(reasoner.dim + 1, 1)
        self.gate_word, self.gate = nn.Linear(width, DIM), _mlp(DIM, 1)

    def loss(self, batch: Batch, labels: Labels) -> Tensor:
        """The true peers stand in for the candidates. The reasoner trains too, unless it is frozen."""
        found, candidate_logits = self._find(batch)
        ranked, log_attention = self._rank_among(batch, found, candidate_logits, labels.peers)
        owner, size = batch.group_owner[labels.groups], batch.questions
        rankable = torch.bincount(owner, minlength=size) > 0

        errors = F.binary_cross_entropy_with_logits(candidate_logits, labels.peers.float(), reduction="none")
        errors = segment_sum(errors * (found.log_probs > MASKED / 2), batch.owner, size)
        finding = errors / (segment_sum(labels.peers, batch.owner, size) + 4).sqrt() / 2
        finding = finding + self.finder.loss(batch, found, labels.peers)
        meant = log_attention[labels.groups]
        choosing = -segment_sum(segment_log_softmax(meant.detach(), owner, size).exp() * meant, owner, size)
        total = (answer_loss(ranked.log_probs, labels.answers, batch) + choosing) * rankable + finding
        total = total + F.binary_cross_entropy_with_logits(self._gate(batch), rankable.float(), reduction="none")
        total = total * batch.ordinal
        if any(each.requires_grad for each in self.reasoner.parameters()):
            total = total + self.reasoner.loss(batch, self.reasoner(batch), labels.answers)
        return total.mean()

    def _rank(self, batch: Batch, basic: Reasoning) -> Ranked:
        found, candidate_logits = self._find(batch)
        chance = candidate_logits.sigmoid()
        candidates = chance > segment_max(chance, batch.owner, batch.questions)[batch.owner] / 2
        ranked, _ = self._rank_among(batch, found, candidate_logits, candidates)
        gate = self._gate(batch)[batch.owner]
        mixed = torch.logaddexp(ranked.log_probs + F.logsigmoid(gate), basic.log_probs + F.logsigmoid(-gate))
        return Ranked(mixed, ranked.support * gate[batch.value_node].sigmoid())

    def _find(self, batch: Batch) -> tuple[Reasoning, Tensor]:
        found: Reasoning = self.finder(batch)
        best = segment_max(found.log_probs, batch.owner, batch.questions).index_select(0, batch.owner)
        seen = torch.cat([scaled(found.entities), (found.log_probs - best).clamp(min=-10)[:, None] / 5], 1)
        return found, self.candidate(seen).squeeze(1).float().masked_fill(found.log_probs <= MASKED / 2, MASKED)

    def _rank_among(
        self, batch: Batch, found: Reasoning, candidate_logits: Tensor, candidates: Tensor
    ) -> tuple[Ranked, Tensor]:
        """Also gives the log of the attention over each question's attributes (G)."""
        kept = candidates[batch.value_node].nonzero().squeeze(1)
        group = batch.value_group[kept]
        attributes, relevance = self._attributes(batch)
        holders = torch.bincount(group, minlength=len(relevance))  # What few candidates have is seldom what is meant.
        relevance = (relevance + holders.clamp(min=1).log()).masked_fill(holders == 0, MASKED)
        log_attention = segment_log_softmax(relevance, batch.group_owner, batch.questions)
        logits, support = self._fuse(batch, found.entities, kept, attributes, log_attention.index_select(0, group).exp())
        verdicts = segment_sum(support, batch.value_node[kept], batch.nodes)
        logits = torch.tanh(logits) + F.logsigmoid(candidate_logits) + (verdicts + UNRANKED).log()
        supports = support.new_zeros(len(batch.value_node)).index_copy(0, kept, support.detach())
        return Ranked(_softmax(logits, found, batch), supports), log_attention

    def _gate(self, batch: Batch) -> Tensor:
        """(B) Takes the strongest sign over the words: one phrase is enough to change what is ranked."""
        words = self.gate_word(self.dropout(scaled(batch.tokens)))
        logits: Tensor = self.gate(scaled(words.masked_fill(~batch.token_mask[..., None], MASKED).amax(1)))
        return logits.squeeze(1).float()


def _softmax(logits: Tensor, basic: Reasoning, batch: Batch) -> Tensor:
    """Eq. 13, over what the reasoner takes to be possible."""
    return Reasoning.from_logits(basic.entities, logits, batch, basic.log_probs <= MASKED / 2).log_probs
