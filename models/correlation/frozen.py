"""The default model's encoder: the middle layers of a frozen language model.

An encoder's top layers serve the task that it was last trained on, and tell less about this one, so they are cut off.
"""

import threading
from typing import Any

import torch
from torch import Tensor, nn

from numkb.models.correlation.backbone import Backbone, Padded
from numkb.models.correlation.pairs import Batch, PairReader, mean_over
from numkb.models.device import device_of

MARKS = 3
"""Columns after a token's state: whether it is no padding, is of the first number, and is of the second."""


def pooled(features: Tensor) -> Tensor:
    """(3, width) From one sentence's features, the mean states of the sentence and of its two numbers."""
    return mean_over(features[:, -MARKS:].mT, features[:, :-MARKS].float())


class MiddleLayers(PairReader):
    def __init__(self, backbone: Backbone, lowest: float, highest: float) -> None:
        """The states are averaged over the layers between these two shares of the encoder's depth."""
        super().__init__(backbone)
        layers = next(each for each in backbone.network.modules() if isinstance(each, nn.ModuleList))
        self.lowest, depth = (max(1, round(share * len(layers))) for share in (lowest, highest))
        del layers[depth:]
        is_deberta = backbone.config.model_type == "deberta-v2" and backbone.config.relative_attention
        self._distances = backbone.network.encoder.rel_embeddings.weight.detach() if is_deberta else None
        self._one_at_a_time = threading.Lock()

    def states(self, texts: Padded) -> Tensor:
        """(sentences, tokens, width)"""
        ids, mask = (each.to(device_of(self)) for each in texts)
        with self._one_at_a_time:
            if self._distances is not None:
                _narrow(self.backbone.network.encoder, self._distances.to(ids.device), ids.shape[1])
            layers = self.backbone.network(ids, attention_mask=mask.long(), output_hidden_states=True).hidden_states
        return torch.stack(layers[self.lowest :]).mean(0)

    def features(self, batch: Batch) -> Tensor:
        """(sentences, tokens, width + `MARKS`), in half precision."""
        states = self.states(batch.texts)
        marks = torch.cat([batch.texts.mask[:, None], batch.numbers], 1).mT.to(states)
        return torch.cat([states, marks], 2).half()


def _narrow(encoder: Any, distances: Tensor, tokens: int) -> None:
    """DeBERTa scores each token against 512 distances. Leaving out those that cannot occur changes only the time."""
    middle = len(distances) // 2
    reach = min(tokens, middle)
    encoder.rel_embeddings = nn.Embedding.from_pretrained(distances[middle - reach : middle + reach])
    for layer in encoder.layer:
        layer.attention.self.pos_ebd_size = reach
