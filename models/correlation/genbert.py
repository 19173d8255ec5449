"""GenBERT (Geva, Gupta and Berant, 2020): one BERT that serves as encoder and as decoder.

    p(answer) = p(span | first token) · Σ_spans p(start) p(end) + p(generate | first token) · Π_t p(a_t | a_<t)

As decoder, each layer attends to the earlier tokens of the answer, and then, with the same weights, to the encoder's
output. Masked language modelling runs alongside. Only the encoder is kept for the correlation task.
"""

from copy import deepcopy
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, linear, scaled_dot_product_attention

from numkb.models.correlation.backbone import Backbone, Padded

MASKED_WEIGHT = 0.5
IGNORED = -100
_IMPOSSIBLE = -1e9


class Questions(NamedTuple):
    texts: Padded
    positions: Tensor
    """(questions, tokens): shifted at random in training, so that short inputs do not tie a skill to a place."""
    answers: Padded
    """Between BERT's two special tokens, which start and end the decoding."""
    starts: Tensor
    """(questions, spans): where the text holds the answer. Padded with −1."""
    ends: Tensor


class Masked(NamedTuple):
    texts: Padded
    hidden: Tensor
    """(texts, tokens): the token that was masked, or `IGNORED`."""


class GenBERT(nn.Module):
    def __init__(self, backbone: Backbone, predictions: Any) -> None:
        """`predictions` is BERT's own head for masked words. Both top blocks start from it."""
        super().__init__()
        backbone.config.digit_tokens = True
        self.backbone = backbone
        self.encoder_top, self.decoder_top = deepcopy(predictions.transform), deepcopy(predictions.transform)
        self.word_bias = nn.Parameter(predictions.bias.data.clone())
        self.kind, self.span = nn.Linear(backbone.width, 2), nn.Linear(backbone.width, 2)

    def answer_loss(self, questions: Questions) -> Tensor:
        """For each question, −log p(answer)."""
        kinds, ends, words = self._scores(questions)
        wanted = words.gather(2, questions.answers.ids[:, 1:, None])[..., 0]
        generated = (wanted * questions.answers.mask[:, 1:]).sum(1)
        spans = ends[..., 0].gather(1, questions.starts.clamp(min=0))
        spans = spans + ends[..., 1].gather(1, questions.ends.clamp(min=0))
        found = spans.masked_fill(questions.starts < 0, _IMPOSSIBLE).logsumexp(1)
        return -(kinds + torch.stack([found, generated], 1)).logsumexp(1)

    def exact(self, questions: Questions) -> Tensor:
        """For each question, whether the answer is right. Greedy decoding is right just if each next token is."""
        kinds, ends, words = self._scores(questions)
        generated = ((words.argmax(2) == questions.answers.ids[:, 1:]) | ~questions.answers.mask[:, 1:]).all(1)
        start, end = ends.argmax(1).split(1, dim=1)
        found = ((questions.starts == start) & (questions.ends == end)).any(1)
        return torch.where(kinds.argmax(1) == 0, found, generated)

    def masked_loss(self, masked: Masked) -> Tensor:
        """For each masked word, its weighted cross-entropy."""
        chosen = masked.hidden != IGNORED
        logits = self._words(self.encoder_top(self.backbone(masked.texts)[1][chosen]))
        return MASKED_WEIGHT * cross_entropy(logits, masked.hidden[chosen], reduction="none")

    def _scores(self, questions: Questions) -> tuple[Tensor, Tensor, Tensor]:
        """Log-probabilities of the two kinds of answer, of a span's two ends, and of each next token."""
        first, states = self.backbone(questions.texts, position_ids=questions.positions)
        ends = self.span(self.encoder_top(states)).float().masked_fill(~questions.texts.mask[..., None], _IMPOSSIBLE)
        decoded = self._decode(questions.answers.ids[:, :-1], states, questions.texts.mask)
        words = self._words(self.decoder_top(decoded))
        return self.kind(first).float().log_softmax(1), ends.log_softmax(1), words.log_softmax(2)

    def _decode(self, ids: Tensor, source: Tensor, mask: Tensor) -> Tensor:
        bert = self.backbone.network
        x: Tensor = bert.embeddings(input_ids=ids)
        for layer in bert.encoder.layer:
            x = _attend(layer.attention, x, x, is_causal=True)
            x = _attend(layer.attention, x, source, attn_mask=mask[:, None, None])
            x = layer.output(layer.intermediate(x), x)
        return x

    def _words(self, states: Tensor) -> Tensor:
        return linear(states, self.backbone.network.get_input_embeddings().weight, self.word_bias).float()


def _attend(block: Any, x: Tensor, source: Tensor, **masking: Any) -> Tensor:
    """One of BERT's attention blocks, with its residual and norm, from `x` to any `source`."""
    own = block.self
    heads = (
        each.unflatten(2, (own.num_attention_heads, -1)).transpose(1, 2)
        for each in (own.query(x), own.key(source), own.value(source))
    )
    mixed: Tensor = block.output(scaled_dot_product_attention(*heads, **masking).transpose(1, 2).flatten(2), x)
    return mixed
