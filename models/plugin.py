"""The numerical plug-in (Eq. 10–13), around any reasoner.

With `among_candidates`, it departs from the paper in four ways. A value is ranked only among the entities that a
small head takes for candidates, since "the largest city in China" is not the largest thing near China. The attention
over attributes is per question, so that an entity cannot win by an attribute that is merely its only one. The
pretrained scorer's verdict is added to the final logit. And a gate leaves to the reasoner those questions whose
answer is not itself what is ranked, such as "the capital of the largest country".
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from numkb.models.batch import Batch
from numkb.models.device import Dropout
from numkb.models.numgnn import NumGNN
from numkb.models.numtransformer import NumTransformer
from numkb.models.reasoner import Reasoner, answer_loss
from numkb.models.segments import MASKED, segment_log_softmax, segment_max, segment_sum

SMALL_GROUP = 24
"""Groups up to this size are padded apart from the larger ones."""
UNRANKED = 1e-4
"""The verdict on an entity that has no ranked value."""


class Ranked(NamedTuple):
    log_probs: Tensor
    """(N) Eq. 13 for ordinal questions, and the reasoner's own for the others."""
    basic: Tensor
    """(N) The reasoner's own, for all questions."""
    candidate_logits: Tensor
    """(N)"""
    log_attention: Tensor
    """(G) Over each question's attributes."""
    gate_logits: Tensor
    """(B) Whether the answer is itself what is ranked."""
    support: Tensor
    """(V) How much each value speaks for its entity; zero for values that were not ranked."""


def _mlp(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


class Plugin(nn.Module):
    def __init__(
        self,
        reasoner: Reasoner,
        gnn: NumGNN,
        transformer: NumTransformer,
        width: int,
        attributes: int,
        among_candidates: bool,
    ) -> None:
        super().__init__()
        dim = reasoner.dim
        self.reasoner, self.among_candidates = reasoner, among_candidates
        self.gnn, self.transformer = gnn.requires_grad_(False), transformer.requires_grad_(False)
        self.dropout = Dropout(0.1)
        self.word, self.word_weight = nn.Linear(width, dim), nn.Linear(dim, 1)
        self.attribute_name, self.attribute_own = nn.Linear(width, dim), nn.Embedding(attributes, dim)
        nn.init.normal_(self.attribute_own.weight, std=0.3)
        self.candidate = _mlp(dim + 1, dim, 1)
        self.context = nn.Linear(dim, dim)
        nn.init.zeros_(
            self.context.weight
        )  # Attention starts even: once it is sharp and wrong, answers cannot move it.
        self.value = _mlp(dim + gnn.dim, dim, dim)
        self.score = _mlp(2 * dim, dim, 1)
        self.gate_word, self.gate = nn.Linear(width, dim), _mlp(dim, dim, 1)

    def forward(self, batch: Batch, candidates: Tensor | None = None) -> Ranked:
        """In training, `candidates` (N) stands in for those that the model would pick, and the gate is open."""
        owner, size = batch.owner, batch.questions
        entities, basic = self.reasoner(batch)
        possible = basic > MASKED / 2
        relative = (basic - segment_max(basic, owner, size).index_select(0, owner)).clamp(min=-10) / 5
        candidate_logits = self.candidate(
            torch.cat([F.layer_norm(entities, entities.shape[1:]), relative[:, None]], 1)
        ).squeeze(1)
        candidate_logits = candidate_logits.masked_fill(~possible, MASKED)
        gated = self.among_candidates and candidates is None
        if not self.among_candidates:
            candidates = torch.ones_like(possible)
        elif candidates is None:
            chance = candidate_logits.sigmoid()
            candidates = chance > segment_max(chance, owner, size)[owner] / 2

        kept = candidates[batch.value_node].nonzero().squeeze(1)
        node, group = batch.value_node[kept], batch.value_group[kept]
        values, verdict = self._rank(batch, kept)
        attributes = self.attribute_name(F.layer_norm(batch.attribute_vectors, batch.attribute_vectors.shape[1:]))
        attributes = F.layer_norm(attributes + self.attribute_own(batch.attribute_ids), attributes.shape[1:])
        relevance = (attributes * self._question(batch).index_select(0, batch.group_owner)).sum(1) / 4
        holders = torch.bincount(group, minlength=len(relevance))  # What few candidates have is seldom what is meant.
        log_attention = (relevance + holders.clamp(min=1).log()).masked_fill(holders == 0, MASKED)
        log_attention = segment_log_softmax(log_attention, batch.group_owner, size)
        if self.among_candidates:
            attention = log_attention.index_select(0, group).exp()
        else:
            attention = segment_log_softmax(relevance.index_select(0, group), node, batch.nodes).exp()  # Eq. 11

        messages = self.value(torch.cat([attributes.index_select(0, group), values], 1))
        numeric = segment_sum(attention[:, None] * messages, node, batch.nodes)  # Eq. 10
        logits = self.score(torch.cat([entities, numeric], 1)).squeeze(1)  # Eq. 12 and 13
        support = attention * verdict
        if self.among_candidates:
            verdicts = segment_sum(support, node, batch.nodes)
            logits = torch.tanh(logits) + F.logsigmoid(candidate_logits) + (verdicts + UNRANKED).log()
        ranked = segment_log_softmax(logits.masked_fill(~possible, MASKED), owner, size).masked_fill(~possible, MASKED)
        gate_logits = self._gate(batch)
        if gated:
            gate = gate_logits[owner]
            ranked = torch.logaddexp(ranked + F.logsigmoid(gate), basic + F.logsigmoid(-gate))
            support = support * gate[node].sigmoid()
        supports = support.new_zeros(len(batch.value_node)).index_copy(0, kept, support.detach())
        log_probs = torch.where(batch.ordinal[owner], ranked, basic)
        return Ranked(log_probs, basic, candidate_logits, log_attention, gate_logits, supports)

    def loss(self, batch: Batch, answers: Tensor, peers: Tensor, groups: Tensor) -> Tensor:
        """Line 12 of Algorithm 1, the gate, and the heads that pick candidates and attributes.

        `peers` (N) marks what each answer was ranked among, and `groups` (G) the attributes by which it wins.
        """
        ranked: Ranked = self(batch, peers)
        numeric = answer_loss(ranked.log_probs, answers, batch)
        if self.among_candidates:
            errors = F.binary_cross_entropy_with_logits(ranked.candidate_logits, peers.float(), reduction="none")
            errors = segment_sum(errors * (ranked.basic > MASKED / 2), batch.owner, batch.questions)
            count = segment_sum(peers.float(), batch.owner, batch.questions)
            numeric = numeric + errors * (count > 0) / (count + 4).sqrt() / 2
            meant, owner = ranked.log_attention[groups], batch.group_owner[groups]
            share = segment_log_softmax(meant, owner, batch.questions).exp().detach()
            numeric = numeric - segment_sum(share * meant, owner, batch.questions)
            rankable = (torch.bincount(owner, minlength=batch.questions) > 0).float()
            numeric = numeric + F.binary_cross_entropy_with_logits(ranked.gate_logits, rankable, reduction="none")
        return (answer_loss(ranked.basic, answers, batch) + numeric * batch.ordinal).mean()

    def _question(self, batch: Batch) -> Tensor:
        words = self.word(self.dropout(F.layer_norm(batch.tokens, batch.tokens.shape[2:])))
        weights = self.word_weight(words).masked_fill(~batch.token_mask[..., None], MASKED).softmax(1)
        question: Tensor = self.context(F.layer_norm((weights * words).sum(1), words.shape[2:]))
        return question

    def _gate(self, batch: Batch) -> Tensor:
        """Takes the strongest sign over the words: one phrase is enough to change what is ranked."""
        words = self.gate_word(self.dropout(F.layer_norm(batch.tokens, batch.tokens.shape[2:])))
        strongest = words.masked_fill(~batch.token_mask[..., None], MASKED).amax(1)
        logits: Tensor = self.gate(F.layer_norm(strongest, strongest.shape[1:])).squeeze(1)
        return logits

    @torch.no_grad()
    def _rank(self, batch: Batch, kept: Tensor) -> tuple[Tensor, Tensor]:
        """Eq. 4 and 6 on the kept values: each one's embedding, and its probability within its group."""
        rank = batch.value_rank[kept]
        is_first = torch.diff(rank, prepend=rank.new_tensor([-1])) > 0  # Equal values share a node.
        group, row = batch.value_group[kept][is_first], batch.value_row[kept][is_first]
        sizes = torch.bincount(group, minlength=len(batch.group_owner))
        embeddings = batch.tokens.new_zeros(len(group), self.gnn.dim)
        verdicts = batch.tokens.new_zeros(len(group))
        words = self.transformer.words(batch.tokens)
        for chosen in ((sizes > 0) & (sizes <= SMALL_GROUP), sizes > SMALL_GROUP):
            if chosen.any():
                mask = torch.arange(int(sizes[chosen].max()), device=sizes.device) < sizes[chosen][:, None]
                rows = row.new_zeros(mask.shape).masked_scatter(mask, row[chosen[group]])
                owner = batch.group_owner[chosen]
                values = self.gnn(batch.number_vectors, rows, mask)
                values, log_probs = self.transformer(words[owner], batch.token_mask[owner], values, mask)
                embeddings[chosen[group]], verdicts[chosen[group]] = values[mask], log_probs[mask].exp()
        shared = is_first.cumsum(0) - 1
        return embeddings[shared], verdicts[shared]
