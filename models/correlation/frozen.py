"""The default model: a linear head on the middle layers of a frozen encoder. It is not one of the paper's.

With s, a and b the mean states of the sentence and of its two numbers, each standardised:

    p(label) = softmax(W [s; a + b; a ⊙ b; |a − b|])

The last two parts say how alike the two quantities are, which no linear function of a and b can. An encoder's top
layers serve the task that it was last trained on, and tell less about this one, so they are cut off.
"""

import torch
from torch import Tensor, nn

from numkb.models.correlation.backbone import Backbone
from numkb.models.correlation.classifier import zeroed
from numkb.models.correlation.pairs import Batch, PairReader, mean_over
from numkb.models.device import device_of


class MiddleLayers(PairReader):
    def __init__(self, backbone: Backbone, lowest: float, highest: float) -> None:
        """The states are averaged over the layers between these two shares of the encoder's depth."""
        super().__init__(backbone)
        layers = next(each for each in backbone.network.modules() if isinstance(each, nn.ModuleList))
        self.lowest, depth = (max(1, round(share * len(layers))) for share in (lowest, highest))
        del layers[depth:]

    def features(self, batch: Batch) -> Tensor:
        """s, a and b: (sentences, 3, width)."""
        ids, mask = (each.to(device_of(self)) for each in batch.texts)
        layers = self.backbone.network(ids, attention_mask=mask.long(), output_hidden_states=True).hidden_states
        chosen = torch.cat([batch.texts.mask[:, None], batch.numbers], 1)
        return mean_over(chosen, torch.stack(layers[self.lowest :]).mean(0))


class PairHead(nn.Module):
    mean: Tensor
    spread: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.linear = zeroed(4 * width)
        self.register_buffer("mean", torch.zeros(3, width))
        self.register_buffer("spread", torch.ones(3, width))

    def standardise(self, features: Tensor) -> None:
        self.mean, self.spread = features.mean(0), features.std(0, correction=0).clamp(min=1e-6)

    def forward(self, features: Tensor) -> Tensor:
        """Logits: (sentences, 3)."""
        s, a, b = ((features - self.mean) / self.spread).unbind(1)
        logits: Tensor = self.linear(torch.cat([s, (a + b) / 2, a * b, (a - b).abs()], 1))
        return logits
