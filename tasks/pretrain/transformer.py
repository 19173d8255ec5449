"""The `pretrain-transformer` step: line 5 of Algorithm 1."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
import torch
from torch import Tensor

from numkb.answering.reasoner.examples import padded_tokens
from numkb.config.settings import Settings
from numkb.engine import checkpoints
from numkb.engine.context import Context
from numkb.kb.vectors import QuestionVectors, SchemaVectors
from numkb.models.device import device_of
from numkb.models.number_batches import SCORING_BATCH, Padded
from numkb.models.numgnn import NumGNN
from numkb.models.numtransformer import NumTransformer
from numkb.models.prefetch import on_device
from numkb.models.segments import segment_max
from numkb.models.trainer import Objective, fit
from numkb.storage.arrays import Array
from numkb.storage.manifest import Report
from numkb.tasks.pretrain.value_graphs import ValueGraphs

RIVALS = 2
"""Wrong graphs for each right one: one of entities of the same types, and one of any."""


class _Asked(NamedTuple):
    graphs: Padded
    words: Tensor
    word_mask: Tensor
    about: Tensor
    answers: Tensor
    """The place of each answer, or -1 in a graph that its question does not ask about."""


class _Graphs(ValueGraphs):
    def __init__(self, context: Context, described: bool) -> None:
        super().__init__(context, "question-graphs")
        tokens = QuestionVectors.load(context.inputs["embed-questions"]).tokens
        self.words = [tokens[row] for row in self.table["question"]]
        self.largest = self.table.select(pl.col("answer") == pl.col("values").list.last()).to_series().to_numpy()
        self.attributes, self.types = self.table["attribute"].to_numpy(), self.table["types"].to_list()
        self.kinds = self.table["types"].cast(pl.List(pl.String)).list.join(" ").rank("dense").to_numpy()
        self.about = np.zeros((self.table.height, 2, self.vectors.shape[1] * described), np.float32)
        if described:
            schema = SchemaVectors.load(context.inputs["embed-schema"])
            self.about[:, 0] = schema.attributes[self.attributes]
            self.about[:, 1] = [schema.types[types].sum(0) for types in self.types]

    def asked(self, pairs: Sequence[tuple[int, int]]) -> _Asked:
        """Each pair has the graph whose question is asked, and the graph that is shown with it."""
        own, shown = map(list, zip(*pairs, strict=True))
        padded = self.padded(shown)
        places = (padded.mask.sum(1) - 1) * torch.tensor(self.largest[shown])
        answers = places.masked_fill(torch.tensor(own) != torch.tensor(shown), -1)
        return _Asked(
            padded, *padded_tokens([self.words[each] for each in own]), torch.tensor(self.about[shown]), answers
        )

    def rivals(self, graph: int, among: Array, rng: np.random.Generator) -> list[int]:
        """Graphs of another attribute, or of entities that share no type with this one's."""
        alike, other = self.kinds[among] == self.kinds[graph], self.attributes[among] != self.attributes[graph]
        drawn = [int(rng.choice(pool)) for pool in (among[alike & other], among[~alike], among[~alike]) if len(pool)]
        return [each for each in drawn if self._differ(each, graph)][:RIVALS]

    def _differ(self, one: int, other: int) -> bool:
        ours, theirs = self.types[one], self.types[other]
        apart = ours and theirs and set(ours).isdisjoint(theirs)
        return bool(apart or self.attributes[one] != self.attributes[other])


def transformer_config(settings: Settings, width: int) -> checkpoints.Config:
    arguments = settings.transformer.model_dump(include={"layers", "heads"})
    arguments |= {"width": width, "dim": settings.gnn.dim, "described": settings.plugin.compare == "hops"}
    return {"model": "numtransformer", "arguments": arguments}


def pretrain_transformer(context: Context) -> Report:
    """A described NumTransformer also learns which graph a question asks about, by seeing it with wrong ones."""
    settings, device = context.settings, context.settings.runtime.device
    gnn: NumGNN = checkpoints.load(context.inputs["pretrain-gnn"], device).requires_grad_(False)
    config = transformer_config(settings, gnn.project.in_features)
    graphs = _Graphs(context, described := config["arguments"]["described"])
    transformer: NumTransformer = checkpoints.build(config, settings.seed, device)
    training, test = np.array(graphs.of("train")), graphs.of("test")

    def with_rivals(indices: Sequence[int], rng: np.random.Generator) -> list[tuple[int, int]]:
        rivals = (graphs.rivals(own, training, rng) if described else [] for own in indices)
        return [(own, shown) for own, wrong in zip(indices, rivals, strict=True) for shown in (own, *wrong)]

    def collate(numbers: Array, rng: np.random.Generator) -> tuple[_Asked, ...]:
        pairs = sorted(with_rivals(training[numbers].tolist(), rng), key=lambda pair: len(graphs.rows[pair[1]]))
        return tuple(graphs.asked(pairs[at : at + len(numbers)]) for at in range(0, len(pairs), len(numbers)))

    def predict(asked: _Asked) -> Tensor:
        words, values = transformer.words(asked.words), asked.graphs.through(gnn)
        log_probs: Tensor = transformer(words, asked.word_mask, values, asked.graphs.mask, asked.about)[1]
        return log_probs

    def losses(asked: _Asked) -> Tensor:
        log_probs = predict(asked).float()
        none = (1 - log_probs.exp().sum(1, keepdim=True)).clamp(min=1e-6).log()
        return -torch.cat([none, log_probs], 1).gather(1, asked.answers[:, None] + 1)

    @torch.no_grad()
    def accuracy(indices: list[int]) -> float:
        """The answer must be the likeliest value of its graph and of the rivals."""
        pairs = with_rivals(indices, np.random.default_rng(0))
        batches = (graphs.asked(pairs[at : at + SCORING_BATCH]) for at in range(0, len(pairs), SCORING_BATCH))
        found = [(*predict(each).max(1), each.answers) for each in on_device(batches, device_of(gnn))]
        best, place, answer = (torch.cat(column).cpu() for column in zip(*found, strict=True))
        owner = torch.tensor([own for own, _ in pairs])
        wins = best == segment_max(best, owner, graphs.table.height)[owner]
        return int((wins & (place == answer)).sum()) / len(indices)

    objective = Objective(
        len(training),
        collate,
        lambda parts: torch.cat(list(map(losses, parts))).mean(),
        lambda: accuracy(graphs.of("dev") or graphs.of("train")),
    )
    history = fit(transformer, objective, settings.transformer, checkpoints.session_of(context))
    ends = {
        "answer": test,
        "largest": [each for each in test if graphs.largest[each]],
        "smallest": [each for each in test if not graphs.largest[each]],
    }
    scores = {f"test {end} found %": round(100 * accuracy(indices), 1) for end, indices in ends.items() if indices}
    return checkpoints.save(context, transformer, config, history, scores)
