"""The form of the plug-in that ranks once, among candidates."""

from copy import deepcopy

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from numkb.models.batch import Batch, Labels
from numkb.models.plugin.base import DIM, Plugin, Ranked, among_possible, mlp
from numkb.models.plugin.onward import Onward
from numkb.models.plugin.ranker import Ranker
from numkb.models.reasoners.base import Reasoner, Reasoning, answer_loss
from numkb.models.reasoners.parts import scaled
from numkb.models.segments import MASKED, segment_count, segment_log_softmax, segment_max, segment_sum

UNRANKED = 1e-4
"""The decision on an entity that has no ranked value."""
WINNERS, ONWARD, NEITHER = range(3)


class CandidatePlugin(Plugin):
    """A value competes only with those of the likely answers: the largest city in China is not the largest thing near.

    A copy of the reasoner learns to find those candidates, so the reasoner itself need not change. Attention over
    attributes is per question, so that an entity cannot win by an attribute that is merely its only one. The ranker's
    decision is added to the logit. And a gate says what the question wants: the winners, what lies one step on ("the
    capital of the largest country"), or neither, which is left to the reasoner.
    """

    def __init__(self, reasoner: Reasoner, ranker: Ranker, width: int, attributes: int) -> None:
        super().__init__(reasoner, ranker, width, attributes)
        self.finder = deepcopy(reasoner).requires_grad_().train()
        self.candidate = mlp(reasoner.dim + 1, 1)
        self.gate_word, self.gate = nn.Linear(width, DIM), mlp(DIM, 3)
        self.onward, self.gate_order = Onward(width, DIM), nn.Conv1d(DIM, DIM, 3, padding=1)

    def loss(self, batch: Batch, labels: Labels) -> Tensor:
        """The true peers stand in for the candidates. The reasoner trains too, unless it is frozen."""
        found, candidate_logits = self._find(batch)
        ranked, log_attention = self._rank_among(batch, found, candidate_logits, labels.peers)
        groups = labels.groups.nonzero().squeeze(1)
        owner, size = batch.group_owner[groups], batch.questions
        rankable = segment_count(owner, size) > 0

        errors = F.binary_cross_entropy_with_logits(candidate_logits, labels.peers.float(), reduction="none")
        errors = segment_sum(errors * (found.log_probs > MASKED / 2), batch.owner, size)
        finding = errors / (segment_sum(labels.peers, batch.owner, size) + 4).sqrt() / 2
        finding = finding + self.finder.loss(batch, found, labels.peers)
        meant = log_attention.index_select(0, groups)
        choosing = -segment_sum(segment_log_softmax(meant.detach(), owner, size).exp() * meant, owner, size)
        total = (answer_loss(ranked.log_probs, labels.winners, batch) + choosing) * rankable + finding
        nested = segment_sum(labels.winners != labels.answers, batch.owner, size) > 0
        total = total + answer_loss(self.onward(batch, labels.winners.float()), labels.answers, batch) * nested
        wanted = torch.where(rankable, torch.where(nested, ONWARD, WINNERS), NEITHER)
        total = total + F.nll_loss(self._gate(batch), wanted, reduction="none")
        total = total * batch.ordinal
        if any(each.requires_grad for each in self.reasoner.parameters()):
            total = total + self.reasoner.loss(batch, self.reasoner(batch), labels.answers)
        return total.mean()

    def _rank(self, batch: Batch, basic: Reasoning) -> Ranked:
        found, candidate_logits = self._find(batch)
        chance = candidate_logits.sigmoid()
        candidates = chance > segment_max(chance, batch.owner, batch.questions)[batch.owner] / 2
        ranked, _ = self._rank_among(batch, found, candidate_logits, candidates)
        gate = self._wanted(batch, segment_sum(basic.log_probs.exp() * candidates, batch.owner, batch.questions))
        options = torch.stack([ranked.log_probs, self.onward(batch, ranked.log_probs.exp()), basic.log_probs], 1)
        logits, barred = (gate[batch.owner] + options).logsumexp(1), options.amax(1) <= MASKED / 2
        support = ranked.support * (1 - gate[batch.owner[batch.value_node], NEITHER].exp())
        mixed = Reasoning.from_logits(basic.entities, logits, batch, barred)
        return Ranked(mixed.log_probs, support, gate.argmax(1) == ONWARD)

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
        holders = segment_count(group, len(relevance))  # What few candidates have is seldom what is meant.
        relevance = (relevance + holders.clamp(min=1).log()).masked_fill(holders == 0, MASKED)
        log_attention = segment_log_softmax(relevance, batch.group_owner, batch.questions)
        logits, support = self._fuse(
            batch, found.entities, kept, attributes, log_attention.index_select(0, group).exp()
        )
        verdicts = segment_sum(support, batch.value_node[kept], batch.nodes)
        logits = torch.tanh(logits) + F.logsigmoid(candidate_logits) + (verdicts + UNRANKED).log()
        supports = support.new_zeros(len(batch.value_node)).index_copy(0, kept, support.detach())
        return Ranked(among_possible(logits, found, batch), supports), log_attention

    def _wanted(self, batch: Batch, agreed: Tensor) -> Tensor:
        """(B, 3) The gate, corrected by the reasoner's belief (B) that the answer is among the candidates.

        In telling the winners from what lies beyond them, the words alone are sure of themselves even in a wording
        that is new to them. The reasoner cannot rank, but it knows what kind of thing is asked for.
        """
        ranking, neither = self._gate(batch).split(2, 1)
        evidence = torch.stack([agreed + 0.005, (1.1 - agreed) / 2], 1)
        which = (ranking / 3 + evidence.log()).log_softmax(1)
        return torch.cat([which + ranking.logsumexp(1, keepdim=True), neither], 1)

    def _gate(self, batch: Batch) -> Tensor:
        """(B, 3) Takes the strongest sign over the phrases: one is enough to change what is ranked."""
        words = self.gate_word(self.dropout(scaled(batch.tokens))) * batch.token_mask[..., None]
        phrases = words + self.gate_order(words.mT).mT
        logits: Tensor = self.gate(scaled(phrases.masked_fill(~batch.token_mask[..., None], MASKED).amax(1)))
        return logits.float().log_softmax(1)
