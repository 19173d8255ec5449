"""One ranking among the entities that a reasoner believes in."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from numkb.models.batch import Batch
from numkb.models.plugin.base import DIM, mlp
from numkb.models.plugin.ranker import Ranker
from numkb.models.reasoners.base import Reasoning
from numkb.models.reasoners.parts import scaled
from numkb.models.segments import MASKED, segment_log_softmax, segment_max, segment_sum

UNRANKED = 1e-4
"""The share of its weight that even a beaten entity keeps, or one with no value."""
BELIEVED = 0.2
"""The weight from which an entity's values are in the number graphs."""
ENDS = 4
"""Values from each end of a graph that the modules read. The others cannot win."""
DOUBT = 1e-3
"""The chance that is left to a choice which the modules rule out, so that the answers can overrule them."""


def beaten_by(weights: Tensor, group: Tensor, rank: Tensor, groups: int) -> Tensor:
    """(V, 2) The summed weight (V) of the larger values in each value's group, and that of the smaller ones.

    `group` and `rank` are as in `Batch`. Each group has its own running sums, so no rounding passes between questions.
    """
    if not len(rank):
        return weights.new_zeros(0, 2)
    place = rank - rank[torch.searchsorted(group, group)] + 1
    width = int(place.max()) + 2
    cell = group * width + place
    table = segment_sum(weights, cell, groups * width).view(groups, width)
    from_top, from_bottom = table.flip(1).cumsum(1).flip(1).flatten(), table.cumsum(1).flatten()
    return torch.stack([from_top.index_select(0, cell + 1), from_bottom.index_select(0, cell - 1)], 1)


class Outcome(NamedTuple):
    log_probs: Tensor
    """(N) The belief, if the question does rank here."""
    log_choice: Tensor
    """(G, 2) Over each question's attributes, and for each whether the largest or the smallest wins."""
    support: Tensor
    """(V) How much of its entity's new weight is owed to each value."""
    asked: Tensor | float = 0.0
    """(B) The modules' logit that the question ranks these entities, if they can tell."""


class SoftRanking(nn.Module):
    """Scales an entity's weight by exp(−sharpness × the weight of those that beat it), averaged over the choices."""

    def __init__(self, width: int, attributes: int) -> None:
        super().__init__()
        self.attribute_name, self.attribute_own = nn.Linear(width, DIM), nn.Embedding(attributes, DIM)
        nn.init.normal_(self.attribute_own.weight, std=0.3)
        self.type_name, self.wanted = nn.Linear(width, DIM), nn.Linear(2 * DIM, DIM)
        nn.init.zeros_(self.wanted.weight)  # The choice starts even: once sharp and wrong, answers cannot move it.
        self.direction, self.turn = nn.Linear(DIM, 1), mlp(2 * DIM, 1)
        self.log_slope, self.margin = nn.Parameter(torch.tensor(0.7)), nn.Parameter(torch.tensor(1.5))
        self.log_sharpness = nn.Parameter(torch.tensor(1.4))

    def forward(
        self, batch: Batch, belief: Reasoning, for_attribute: Tensor, for_direction: Tensor, ranker: Ranker | None
    ) -> Outcome:
        """`for_attribute` and `for_direction` are readings of the question (B, DIM). They correct the ranker."""
        barred = belief.log_probs <= MASKED / 2
        best = segment_max(belief.log_probs, batch.owner, batch.questions).index_select(0, batch.owner)
        # Levels the likely entities, so that their values decide, and silences the many unlikely ones.
        log_weights = F.logsigmoid(self.log_slope.exp() * ((belief.log_probs - best).clamp(min=-50) + self.margin))
        weights = log_weights.exp() * ~barred
        held = weights.index_select(0, batch.value_node)
        log_choice = self._choose(batch, weights.detach(), for_attribute, for_direction)
        asked: Tensor | float = 0.0
        if ranker is not None:
            log_choice, asked = _advised(batch, log_choice, ranker, held > BELIEVED)
        beaten = beaten_by(held, batch.value_group, batch.value_rank, len(batch.group_owner))
        kept = (log_choice.index_select(0, batch.value_group) - self.log_sharpness.exp() * beaten).exp().sum(1)
        logits = log_weights + (segment_sum(kept, batch.value_node, batch.nodes) + UNRANKED).log()
        ranked = Reasoning.from_logits(belief.entities, logits, batch, barred)
        return Outcome(ranked.log_probs, log_choice, held * kept, asked)

    def _choose(self, batch: Batch, weights: Tensor, for_attribute: Tensor, for_direction: Tensor) -> Tensor:
        """The candidates have a say through their types, and through the share of them that hold each attribute."""
        owner, size = batch.group_owner, batch.questions
        shares = weights / segment_sum(weights, batch.owner, size).clamp(min=1e-6).index_select(0, batch.owner)
        types = self.type_name(scaled(batch.type_vectors)).index_select(0, batch.type_row)
        types = segment_sum(shares[batch.typed_node, None] * types, batch.owner[batch.typed_node], size)
        holders = segment_sum(shares[batch.value_node], batch.value_group, len(owner))

        attributes = self.attribute_name(scaled(batch.attribute_vectors)) + self.attribute_own(batch.attribute_ids)
        attributes, for_direction = scaled(attributes), for_direction.index_select(0, owner)
        wanted = self.wanted(torch.cat([for_attribute, scaled(types)], 1)).index_select(0, owner)
        fit = (attributes * wanted).sum(1).float() / 4 + (holders + UNRANKED).log()
        largest = (self.direction(for_direction) + self.turn(torch.cat([for_direction, attributes], 1))).float()
        return segment_log_softmax(fit, owner, size)[:, None] + F.logsigmoid(torch.cat([largest, -largest], 1))


def _advised(batch: Batch, log_choice: Tensor, ranker: Ranker, believed: Tensor) -> tuple[Tensor, Tensor | float]:
    """The choice, times the modules' chance that a group's largest or smallest believed value is the one asked for."""
    owner, size = batch.group_owner, batch.questions
    beaten = beaten_by(believed.float(), batch.value_group, batch.value_rank, len(owner))
    kept = (believed & (beaten < ENDS).any(1)).nonzero().squeeze(1)
    at_end, group = (beaten[kept] == 0).float(), batch.value_group[kept]
    chances = ranker(batch, kept)[1].exp()[:, None] * at_end / at_end.sum(1, keepdim=True).clamp(min=1)
    chances = segment_sum(chances, group, len(owner)) / segment_sum(at_end, group, len(owner)).clamp(min=1)
    logits = (log_choice + (chances + DOUBT).log()).flatten()
    advised = segment_log_softmax(logits, owner.repeat_interleave(2), size).view(-1, 2)
    if not ranker.described:
        return advised, 0.0
    return advised, segment_sum(chances.sum(1), owner, size).logit(eps=DOUBT**0.5)
