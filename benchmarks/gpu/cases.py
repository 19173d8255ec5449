"""Each model with its batches and its loss, as its step trains it."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from benchmarks.gpu.data import Data
from numkb.answering.reasoner.examples import padded_tokens
from numkb.models.batch import Labels
from numkb.models.complex import ComplEx
from numkb.models.correlation.classifier import weighted_loss
from numkb.models.correlation.frozen import MARKS
from numkb.models.correlation.gemm import MeasurementHeads
from numkb.models.correlation.head import PairHead
from numkb.models.number_batches import order_loss
from numkb.models.numgnn import NumGNN
from numkb.models.numtransformer import NumTransformer
from numkb.models.plugin.base import Plugin
from numkb.models.plugin.candidates import CandidatePlugin
from numkb.models.plugin.hops import HopPlugin
from numkb.models.plugin.ranker import Ranker
from numkb.models.reasoners import REASONERS
from numkb.models.reasoners.base import Reasoner, Shape
from numkb.storage.arrays import Array


class Case(NamedTuple):
    model: nn.Module
    batch_size: int
    collate: Callable[[Array, np.random.Generator], Any]
    loss: Callable[[Any], Tensor]
    mixed_precision: bool = True
    """Whether its step may train in 16 bits."""


def _gnn(data: Data) -> NumGNN:
    return NumGNN(data.sizes.width, data.sizes.dim, layers=2, edges=["greater"])


def _ranker(data: Data, described: bool = False) -> Ranker:
    return Ranker(_gnn(data), NumTransformer(data.sizes.width, data.sizes.dim, 2, heads=5, described=described))


def numgnn(data: Data) -> Case:
    gnn, graphs = _gnn(data), data.number_graphs

    def collate(numbers: Array, rng: np.random.Generator) -> Any:
        return graphs.drawn((numbers % len(graphs.rows)).tolist(), (len(numbers) + 1) // 2, rng)

    return Case(gnn, data.sizes.graphs, collate, lambda drawn: order_loss(gnn, drawn, 0.5, neighbours=True))


def numtransformer(data: Data) -> Case:
    ranker, graphs, rng = _ranker(data), data.number_graphs, np.random.default_rng(0)
    gnn, transformer = ranker.gnn.requires_grad_(False), ranker.transformer
    tokens = [data.tokens(rng) for _ in range(10)]

    def collate(numbers: Array, _: np.random.Generator) -> Any:
        return graphs.padded((numbers % len(graphs.rows)).tolist()), *padded_tokens(tokens)

    def loss(asked: Any) -> Tensor:
        padded, words, word_mask = asked
        _, log_probs = transformer(transformer.words(words), word_mask, padded.through(gnn), padded.mask)
        return F.nll_loss(log_probs, padded.mask.sum(1) - 1)

    return Case(ranker, len(tokens), collate, loss)


def complex_(data: Data) -> Case:
    entities, steps = data.sizes.entities, 2 * data.sizes.relations
    model = ComplEx(entities, steps, data.sizes.complex_dim)

    def collate(numbers: Array, rng: np.random.Generator) -> Any:
        facts = rng.integers([entities, steps, entities], size=(len(numbers), 3))
        return torch.from_numpy(facts), torch.from_numpy(rng.integers(entities, size=256))

    return Case(model, 4 * data.sizes.graphs, collate, lambda inputs: model.loss(*inputs))


def _reasoner(data: Data, name: str) -> tuple[Reasoner, Callable[[Array, np.random.Generator], Any]]:
    sizes, questions = data.sizes, data.questions
    entity_width = 2 * sizes.complex_dim if name == "embedkgqa" else sizes.width
    batcher = data.batcher(entity_width)

    def collate(numbers: Array, _: np.random.Generator) -> Any:
        examples, labels = zip(*(questions[number % len(questions)] for number in numbers), strict=True)
        return batcher(examples), Labels(*map(torch.cat, zip(*labels, strict=True)))

    shape = Shape(sizes.width, sizes.relations, entity_width, sizes.dim, sizes.steps, 2, 2, 0.3, both_directions=False)
    return REASONERS[name](shape), collate


def reasoner(name: str, data: Data) -> Case:
    model, collate = _reasoner(data, name)

    def loss(inputs: Any) -> Tensor:
        batch, labels = inputs
        return model.loss(batch, model(batch), labels.answers).mean()

    return Case(model, data.sizes.questions, collate, loss)


def plugin(kind: type[Plugin | HopPlugin], data: Data) -> Case:
    """Around NSM. Only the paper's form trains the reasoner itself."""
    nsm, collate = _reasoner(data, "nsm")
    ranker, sizes = _ranker(data, described=kind is HopPlugin).requires_grad_(False), data.sizes
    model = kind(nsm.requires_grad_(kind is Plugin), ranker=ranker, width=sizes.width, attributes=sizes.attributes)
    return Case(model, data.sizes.questions, collate, lambda inputs: model.loss(*inputs))


def correlation_head(data: Data) -> Case:
    head, features = PairHead(data.sizes.width, attending=4), torch.randn(256, 40, data.sizes.width + MARKS)
    features[..., -MARKS:] = 1

    def collate(numbers: Array, _: np.random.Generator) -> Any:
        rows = torch.from_numpy(numbers % len(features))
        return features[rows], rows % 3, torch.ones(len(rows))

    return Case(head, 32, collate, lambda inputs: weighted_loss(head(inputs[0]).mean(0), *inputs[1:]))


def gemm_heads(data: Data) -> Case:
    """Without the language model below them, which needs transformers and a download."""
    units, summaries = 100, torch.randn(1024, data.sizes.width)
    heads = MeasurementHeads(data.sizes.width, [unit % 7 for unit in range(units)], [0.0] * units)

    def collate(numbers: Array, _: np.random.Generator) -> Any:
        rows = torch.from_numpy(numbers % len(summaries))
        return summaries[rows], rows % units, rows.float().log1p()

    return Case(heads, 256, collate, lambda inputs: heads.loss(heads(inputs[0]), *inputs[1:]))


CASES: dict[str, Callable[[Data], Case]] = {
    "numgnn": numgnn,
    "numtransformer": numtransformer,
    "complex": complex_,
    **{name: partial(reasoner, name) for name in REASONERS},
    "plugin": partial(plugin, Plugin),
    "candidate-plugin": partial(plugin, CandidatePlugin),
    "hop-plugin": partial(plugin, HopPlugin),
    "correlation-head": correlation_head,
    "gemm-heads": gemm_heads,
}
