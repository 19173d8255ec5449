"""The planner: reads a question, and writes a program one action at a time while it sees what each action gives.

B questions, W words, P pointers (mentions, then numbers), L actions, V possible actions, H the encoder's width.
"""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from numkb.models.segments import MASKED, segment_count, weighted_sums

UNRELATED = 0.25
"""The cosine of two words up to which they do not match at all."""


class Questions(NamedTuple):
    vectors: Tensor
    """(U, H) Of the distinct words, each read alone by the encoder."""
    words: Tensor
    """(B, W) Rows of `vectors`."""
    lengths: Tensor
    word_features: Tensor
    spans: Tensor
    """(B, P, W) The words of each pointer."""
    pointer_features: Tensor
    pointer_kinds: Tensor
    """(B, P, k) Ids plus one, and zero for none."""


class Situations(NamedTuple):
    """What the program has given before each action."""

    previous: Tensor
    """(B, L) The last action."""
    kinds: Tensor
    features: Tensor
    ops: Tensor
    """(B, L, ops) What the grammar allows."""
    pointers: Tensor
    """(B, L, P) Those that are there and unused."""
    offers: Tensor
    """(2, O) A place among the B × L, and an action that the KB has there."""
    offer_features: Tensor
    leads: Tensor
    """(3, R) A place, a kind, and the action that leads there best."""


class Reading(NamedTuple):
    states: Tensor
    """(B, W, dim)"""
    keys: Tensor
    mask: Tensor
    content: Tensor
    """(B, W) How much each word asks to be accounted for."""
    matches: Tensor
    """(B, W, V) How near each word is to each action's name."""
    covered: Tensor
    """(B, V) How much of each action's name the question has."""
    pointers: Tensor
    spans: Tensor


class Memory(NamedTuple):
    hidden: Tensor
    cell: Tensor
    output: Tensor
    coverage: Tensor
    """(B, W) The attention so far."""


class Schema(NamedTuple):
    """The planner's view of a KB's schema. It is the same for every question."""

    actions: Tensor
    """(V, dim)"""
    kinds: Tensor


class Planner(nn.Module):
    """Relations, kinds and attributes are known by their names' vectors, and only a little by their ids."""

    names: Tensor
    """(V, H) The vector of each action's name, or zeros."""
    name_words: Tensor
    """(N, H) The distinct words of those names."""
    spelt: Tensor
    """(2, S) An action, and a word of its name, sorted."""
    centre: Tensor
    op: Tensor

    def __init__(
        self, width: int, dim: int, sizes: list[int], words: int, spelt: int, features: dict[str, int]
    ) -> None:
        """`sizes` counts each op's actions. The last six ops are mentions, numbers, steps, kinds twice, attributes."""
        super().__init__()
        actions, self.sizes = sum(sizes), sizes
        self.pointed = slice(sum(sizes[:-6]), sum(sizes[:-4]))
        self.kept = slice(sum(sizes[:-3]), sum(sizes[:-2]))
        self.register_buffer("names", torch.zeros(actions, width))
        self.register_buffer("name_words", torch.zeros(words, width))
        self.register_buffer("spelt", torch.zeros(2, spelt, dtype=torch.long))
        self.register_buffer("centre", torch.zeros(width))
        self.register_buffer("op", torch.arange(len(sizes)).repeat_interleave(torch.tensor(sizes)), persistent=False)
        self.word = nn.Sequential(nn.Linear(width, 2 * dim), nn.GELU(), nn.Linear(2 * dim, dim))
        self.word_features = nn.Linear(features["word"] + 3, dim)
        self.pointer_features = nn.Linear(features["pointer"], dim)
        self.norm = nn.LayerNorm(dim)
        self.recurrent = nn.ModuleList(nn.LSTM(dim, dim // 2, batch_first=True) for _ in range(4))
        self.name = nn.Linear(width, 2 * dim, bias=False)
        self.own = nn.Parameter(0.1 * torch.randn(actions, dim))
        self.of_op = nn.Parameter(0.5 * torch.randn(len(sizes), dim))
        self.situation = nn.Linear(features["situation"], dim)
        self.key, self.pointer = nn.Linear(dim, dim + 1), nn.Linear(2 * dim, dim)
        self.cell, self.query = nn.LSTMCell(3 * dim, dim), nn.Linear(dim, dim + 1)
        self.output = nn.Linear(3 * dim, dim)
        self.choice, self.destination = nn.Linear(dim, dim), nn.Linear(dim, dim)
        self.offer_width = features["offer"]
        self.gains = nn.Linear(dim, len(sizes) * (2 + self.offer_width) + 2)
        """How much a match with a name, and each feature of an offer, counts for each op."""

    def schema(self) -> Schema:
        ahead, back = self.name.weight.chunk(2)
        relations, kinds, attributes = (self._whitened(self.names.split(self.sizes)[op]) for op in (-4, -3, -1))
        steps = (relations[::2] @ self.name.weight.T).view(-1, len(ahead))
        kinds = kinds @ ahead.T
        named = F.pad(torch.cat([steps, kinds, kinds, attributes @ back.T]), (0, 0, self.pointed.stop, 0))
        actions = named + self.own + self.of_op[self.op]
        return Schema(actions, F.pad(kinds + self.own[self.kept], (0, 0, 1, 0)))

    def _whitened(self, vectors: Tensor) -> Tensor:
        return F.normalize(vectors - self.centre, dim=-1) * math.sqrt(vectors.shape[-1])

    def read(self, questions: Questions, schema: Schema) -> Reading:
        vectors, words = self._whitened(questions.vectors), questions.words
        mask = torch.arange(words.shape[1], device=words.device) < questions.lengths[:, None]
        cosines = vectors @ self._whitened(self.name_words).T / vectors.shape[1]
        matches = ((cosines - UNRELATED).clamp(min=0) / (1 - UNRELATED)).square()
        named = self._by_name(matches)
        best = torch.stack([F.pad(named.split(self.sizes, 1)[op], (0, 1)).amax(1) for op in (-4, -3, -1)], 1)
        pointers = self.pointer_features(questions.pointer_features) + _mean(schema.kinds, questions.pointer_kinds)
        spans = questions.spans
        states = F.embedding(words, self.word(vectors))
        states = states + self.word_features(torch.cat([questions.word_features, best[words]], 2))
        states = self.norm(states + (spans / spans.sum(1, keepdim=True).clamp(min=1)).mT @ pointers)
        places = torch.arange(words.shape[1], device=words.device)
        flip = torch.where(mask, questions.lengths[:, None] - 1 - places, places)
        flip = (flip + len(places) * torch.arange(len(words), device=words.device)[:, None]).flatten()

        def flipped(rows: Tensor) -> Tensor:
            """Each question's words backwards, with the padding still last."""
            return rows.flatten(0, 1).index_select(0, flip).view(rows.shape)

        for ahead, back in zip(self.recurrent[::2], self.recurrent[1::2], strict=True):
            states = states + 2 * torch.cat([ahead(states)[0], flipped(back(flipped(states))[0])], 2)
        keys, covered = self.key(states), self._by_name((F.embedding(words, matches) * mask[..., None]).amax(1))
        pointers = self.pointer(torch.cat([pointers, spans @ states / spans.sum(2, keepdim=True).clamp(min=1)], 2))
        content = keys[..., -1].sigmoid() * mask
        return Reading(states, keys[..., :-1], mask, content, F.embedding(words, named), covered, pointers, spans)

    def _by_name(self, scores: Tensor) -> Tensor:
        """From (…, N) to (…, V): the mean over the words of each action's name."""
        action, word = self.spelt
        weights = 1 / segment_count(action, len(self.op))[action]
        table = scores.flatten(0, -2).T.contiguous()
        return weighted_sums(table, word, weights, action, len(self.op)).T.reshape(*scores.shape[:-1], -1)

    def start(self, reading: Reading) -> Memory:
        summary = (reading.states * reading.content[..., None]).sum(1) / 8
        return Memory(summary.tanh(), summary, torch.zeros_like(summary), torch.zeros_like(reading.content))

    def forward(
        self, reading: Reading, schema: Schema, situations: Situations, memory: Memory
    ) -> tuple[Tensor, Tensor, Memory]:
        """Log-probabilities (B, L, V), attention (B, L, W), and the memory to go on with."""
        previous, first = situations.previous, self.pointed.start
        chosen = (previous - first).clamp(0, reading.pointers.shape[1] - 1)
        pointed = reading.pointers.gather(1, chosen[..., None].expand(-1, -1, reading.pointers.shape[2]))
        is_pointer = (previous >= first) & (previous < self.pointed.stop)
        done = torch.where(
            is_pointer[..., None], pointed + self.of_op[self.op[previous]], F.embedding(previous, schema.actions)
        )
        seen = self.situation(situations.features) + _mean(schema.kinds, situations.kinds)
        outputs, attentions = [], []
        for given in torch.cat([done, seen], 2).unbind(1):
            memory, attention = self._advance(reading, memory, given)
            outputs.append(memory.output)
            attentions.append(attention)
        attention = torch.stack(attentions, 1)
        logits = self._logits(reading, schema, situations, torch.stack(outputs, 1), attention)
        return logits.float().log_softmax(2), attention, memory

    def _advance(self, reading: Reading, memory: Memory, given: Tensor) -> tuple[Memory, Tensor]:
        """Attend to the next words. The output also sees those that no action has accounted for yet."""
        hidden, cell = self.cell(torch.cat([given, memory.output], 1), (memory.hidden, memory.cell))
        query, used = self.query(hidden), memory.coverage.clamp(max=1)
        scores = (reading.keys @ query[:, :-1, None]).squeeze(2) / hidden.shape[1] ** 0.25 - 2 * query[:, -1:] * used
        attention = scores.float().masked_fill(~reading.mask, MASKED).softmax(1)
        read = torch.stack([attention, reading.content * (1 - used) / 3], 1) @ reading.states
        output = self.output(torch.cat([hidden, read.flatten(1)], 1)).tanh()
        return Memory(hidden, cell, output, memory.coverage + attention), attention

    def _logits(
        self, reading: Reading, schema: Schema, situations: Situations, outputs: Tensor, attention: Tensor
    ) -> Tensor:
        choice, gains, ops = self.choice(outputs), self.gains(outputs).float(), len(self.sizes)
        matched, spread = attention @ reading.matches, F.one_hot(self.op, ops).T.float()
        attended, covered = ((3 + 3 * each) @ spread for each in (gains[..., :ops], gains[..., ops : 2 * ops]))
        logits = (
            (choice / 2 @ schema.actions.T).addcmul(attended, matched).addcmul(covered, reading.covered[:, None] / 2)
        )
        pointed = choice @ reading.pointers.mT / 2 + attended[..., self.pointed] * (attention @ reading.spans.mT)
        pointed = (pointed + (choice @ self.of_op.T / 2)[..., self.op[self.pointed]]).masked_fill(
            ~situations.pointers, MASKED
        )
        logits = torch.cat([logits[..., : self.pointed.start], pointed, logits[..., self.pointed.stop :]], 2)

        place, action = situations.offers
        weights = gains[..., 2 * ops : -2].reshape(-1, self.offer_width).index_select(0, place * ops + self.op[action])
        offered = (situations.offer_features * (3 * weights + 1)).sum(1)
        wanted = (
            self.destination(outputs) @ schema.kinds[1:].T / 2 + 6 * (1 + gains[..., -1:]) * matched[..., self.kept]
        )
        at, kind, step = situations.leads
        led = (4 * (1 + gains[..., -2:-1]) * wanted.float().softmax(2)).flatten(0, 1)[at, kind]
        places = torch.cat([place * len(self.op) + action, at * len(self.op) + step])
        logits = logits.float().flatten().index_add(0, places, torch.cat([offered, led])).view_as(logits)
        return logits.masked_fill(situations.ops.float() @ spread == 0, MASKED)


def _mean(table: Tensor, rows: Tensor) -> Tensor:
    """Row zero is padding."""
    return F.embedding(rows, table).sum(-2) / (rows > 0).sum(-1, keepdim=True).clamp(min=1)
