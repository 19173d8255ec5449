"""The plug-in's default form, which may rank after each of the reasoner's hops."""

from copy import deepcopy
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from numkb.errors import NumkbError
from numkb.models.batch import Batch, Labels
from numkb.models.device import Dropout
from numkb.models.plugin.base import DIM, Ranked, mlp
from numkb.models.plugin.ranker import Ranker
from numkb.models.plugin.soft_ranking import Outcome, SoftRanking, beaten_by
from numkb.models.reasoners.base import Reasoner, Reasoning, answer_loss
from numkb.models.reasoners.parts import attend, scaled
from numkb.models.segments import MASKED, segment_log_softmax, segment_max, segment_sum


class _Hop(NamedTuple):
    before: Tensor
    """(N) The reasoner's own log-probabilities."""
    gate: Tensor
    """(B) The logit of ranking here."""
    outcome: Outcome


class HopPlugin(nn.Module):
    """After each hop, a gate may hand the belief to the entities that no believed one beats. The next hop starts there.

    A copy of the reasoner is steered so, and answers the ordinal questions; the reasoner itself answers the others.
    The `ranker` says whether these entities are the ones to rank, by which attribute, and from which end. With none,
    all that is learnt from the answers. Values are then compared by their exact order.
    """

    def __init__(self, reasoner: Reasoner, width: int, attributes: int, ranker: Ranker | None = None) -> None:
        super().__init__()
        self.ranker = ranker
        self.reasoner, self.finder = reasoner, deepcopy(reasoner).requires_grad_().train()
        self.contest, self.dropout = SoftRanking(width, attributes), Dropout(0.1)
        self.word, self.order = nn.Linear(width, DIM), nn.Conv1d(DIM, DIM, 3, padding=1)
        self.attention, self.gate = nn.Linear(DIM, 2 * reasoner.walk_length), mlp(DIM, reasoner.walk_length)
        nn.init.zeros_(self.attention.weight)
        self.taught = max(0, reasoner.walk_length - 2)
        """The hop at which a known ranking is taught: the last but one, which leaves a hop to stay or to step on."""

    def forward(self, batch: Batch) -> Ranked:
        basic: Reasoning = self.reasoner(batch)
        if not batch.ordinal.any():
            return Ranked(basic.log_probs, basic.log_probs.new_zeros(len(batch.value_node)))
        found, hops = self._walk(batch)
        log_probs = torch.where(batch.ordinal[batch.owner], found.log_probs, basic.log_probs)
        return Ranked(log_probs, *_evidence(batch, hops, log_probs))

    def loss(self, batch: Batch, labels: Labels) -> Tensor:
        """The answers teach every hop, and known peers one of them. The reasoner trains too, unless it is frozen."""
        found, hops = self._walk(batch)
        total = self.finder.loss(batch, found, labels.answers)
        rankable = segment_sum(labels.groups, batch.group_owner, batch.questions) > 0
        direct = segment_sum(labels.winners != labels.answers, batch.owner, batch.questions) == 0
        hop, right = hops[self.taught], _right_choices(batch, labels)
        teaching = answer_loss(hop.before, labels.peers, batch) + _choice_loss(batch, hop.outcome, right)
        teaching = teaching + answer_loss(hop.outcome.log_probs, labels.winners, batch) - F.logsigmoid(hop.gate)
        total = total + teaching * (rankable & (direct | (len(hops) > 1)))
        if len(hops) > 1:
            total = total + _choice_loss(batch, hops[-1].outcome, right) * direct
        total = total * batch.ordinal
        if any(each.requires_grad for each in self.reasoner.parameters()):
            total = total + self.reasoner.loss(batch, self.reasoner(batch), labels.answers)
        return total.mean()

    def _walk(self, batch: Batch) -> tuple[Reasoning, list[_Hop]]:
        words = self.word(self.dropout(scaled(batch.tokens))) * batch.token_mask[..., None]
        phrases = words + self.order(words.mT).mT
        readings = [scaled(attend(scores, words, batch)) for scores in self.attention(phrases).split(1, 2)]
        gates = self.gate(scaled(phrases.masked_fill(~batch.token_mask[..., None], MASKED).amax(1))).float()
        hops: list[_Hop] = []

        def rank(belief: Reasoning) -> Reasoning:
            hop = len(hops)
            if hop == self.finder.walk_length:
                raise NumkbError(f"The reasoner's `walk` makes more hops than its `walk_length`, {hop}.")
            outcome = self.contest(batch, belief, readings[2 * hop], readings[2 * hop + 1], self.ranker)
            gate = gates[:, hop] + outcome.asked - 3 * (hop < self.taught)  # Earlier gates start nearly shut.
            hops.append(_Hop(belief.log_probs, gate, outcome))
            opened = gate.index_select(0, batch.owner)
            mixed = torch.logaddexp(F.logsigmoid(opened) + outcome.log_probs, F.logsigmoid(-opened) + belief.log_probs)
            return Reasoning(belief.entities, mixed.masked_fill(belief.log_probs <= MASKED / 2, MASKED))

        found = self.finder.walk(batch, rank)
        if len(hops) < self.finder.walk_length:
            raise NumkbError(f"The reasoner's `walk` makes fewer hops than its `walk_length`: only {len(hops)}.")
        return found, hops


def _right_choices(batch: Batch, labels: Labels) -> Tensor:
    """(R, 2) Each group by which the winners win, with a direction in which no peer beats them."""
    groups = len(batch.group_owner)
    beaten = beaten_by(labels.peers[batch.value_node].float(), batch.value_group, batch.value_rank, groups)
    losses = segment_sum(beaten * labels.winners[batch.value_node, None], batch.value_group, groups)
    return (labels.groups[:, None] & (losses == 0)).nonzero()


def _choice_loss(batch: Batch, outcome: Outcome, right: Tensor) -> Tensor:
    """(B) Has the gradient of −log Σ p over the right choices. Zero for a question with none."""
    group, direction = right.unbind(1)
    owner, meant = batch.group_owner[group], outcome.log_choice[group, direction]
    shares = segment_log_softmax(meant.detach(), owner, batch.questions).exp()
    return -segment_sum(shares * meant, owner, batch.questions)


@torch.no_grad()
def _evidence(batch: Batch, hops: list[_Hop], log_probs: Tensor) -> tuple[Tensor, Tensor]:
    """The support (V) at the hop that moved the most belief, and whether the answer is next to its winner (B)."""
    size, asker = batch.questions, batch.owner[batch.value_node]
    gates = torch.stack([hop.gate.sigmoid() for hop in hops], 1)
    moved = torch.stack([(hop.outcome.log_probs.exp() - hop.before.exp()).abs() for hop in hops], 1)
    chosen = (gates * (segment_sum(moved, batch.owner, size) + 0.1)).argmax(1)
    supports = torch.stack([hop.outcome.support for hop in hops], 1) * gates[asker]
    support = supports.gather(1, chosen[asker, None]).squeeze(1)

    backing = segment_max(support, batch.value_node, batch.nodes)
    winner = (backing > 0) & (backing == segment_max(backing, batch.owner, size)[batch.owner])
    next_to_winner = segment_sum(winner[batch.source], batch.target, batch.nodes) > 0
    best = log_probs == segment_max(log_probs, batch.owner, size)[batch.owner]
    onward = segment_sum(best & next_to_winner & ~winner, batch.owner, size) > 0
    return support, onward & (chosen < len(hops) - 1)
