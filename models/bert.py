"""BERT with a bias on its attention. It stands in for transformers' own, which takes four seconds to import."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from numkb.models.device import Dropout

DROPOUT = 0.1
"""There is none on attention weights, where it is slow on a CPU."""
_EPSILON = 1e-12
Places = tuple[Tensor, ...]


class BertShape(NamedTuple):
    pieces: int
    positions: int
    width: int
    hidden: int
    heads: int
    layers: int


def _padded(rows: Tensor, real: Places, bias: Tensor) -> Tensor:
    return rows.new_zeros(len(bias), bias.shape[-1], rows.shape[-1]).index_put_(real, rows)


class _Linear(nn.Linear):
    def reset_parameters(self) -> None:
        """Its weights are always loaded, and to draw them would take a tenth of a cold start."""


class _Layer(nn.Module):
    def __init__(self, shape: BertShape) -> None:
        super().__init__()
        width, self.heads, self.dropout = shape.width, shape.heads, Dropout(DROPOUT)
        self.attend, self.mix = _Linear(width, 3 * width), _Linear(width, width)
        self.widen, self.narrow = _Linear(width, shape.hidden), _Linear(shape.hidden, width)
        self.first_norm, self.second_norm = nn.LayerNorm(width, _EPSILON), nn.LayerNorm(width, _EPSILON)

    def forward(self, x: Tensor, bias: Tensor, real: Places) -> Tensor:
        """`x` has a row for each real token. Only attention needs them padded."""
        padded = _padded(self.attend(x), real, bias)
        queries, keys, values = torch.unflatten(padded, -1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        read = functional.scaled_dot_product_attention(queries, keys, values, bias.to(queries.dtype))
        x = self.first_norm(x + self.dropout(self.mix(read.transpose(1, 2).flatten(2)[real])))
        return self.second_norm(x + self.dropout(self.narrow(functional.gelu(self.widen(x)))))  # type: ignore[no-any-return]


class Bert(nn.Module):
    def __init__(self, shape: BertShape) -> None:
        super().__init__()
        self.shape = shape
        self.pieces = nn.Parameter(torch.zeros(shape.pieces, shape.width), requires_grad=False)
        self.positions = nn.Parameter(torch.zeros(shape.positions, shape.width))
        self.norm, self.dropout = nn.LayerNorm(shape.width, _EPSILON), Dropout(DROPOUT)
        self.layers = nn.ModuleList(_Layer(shape) for _ in range(shape.layers))

    def forward(self, embedded: Tensor, bias: Tensor, is_real: Tensor) -> Tensor:
        """`bias` is (batch, heads, tokens, tokens). The states of padding are 0."""
        real = is_real.nonzero(as_tuple=True)
        x = self.dropout(self.norm((embedded + self.positions[: embedded.shape[1]])[real]))
        for layer in self.layers:
            x = layer(x, bias, real)
        return _padded(x, real, bias)


def from_transformers(model: Any) -> Bert:
    """A copy of a `BertModel`."""
    config, embeddings = model.config, model.embeddings
    sizes = config.hidden_size, config.intermediate_size, config.num_attention_heads, config.num_hidden_layers
    bert = Bert(BertShape(config.vocab_size, config.max_position_embeddings, *sizes))
    parts = {"norm": [embeddings.LayerNorm]}
    for number, layer in enumerate(model.encoder.layer):
        attention, mixed = layer.attention.self, layer.attention.output
        own = {"attend": [attention.query, attention.key, attention.value], "mix": [mixed.dense]}
        own |= {"widen": [layer.intermediate.dense], "narrow": [layer.output.dense]}
        own |= {"first_norm": [mixed.LayerNorm], "second_norm": [layer.output.LayerNorm]}
        parts |= {f"layers.{number}.{name}": modules for name, modules in own.items()}
    state = {
        f"{name}.{kind}": torch.cat([getattr(each, kind) for each in modules])
        for name, modules in parts.items()
        for kind in ("weight", "bias")
    }
    positions = embeddings.position_embeddings.weight + embeddings.token_type_embeddings.weight[0]
    bert.load_state_dict(state | {"pieces": embeddings.word_embeddings.weight, "positions": positions})
    return bert
