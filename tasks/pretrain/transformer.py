"""The `pretrain-transformer` step: line 5 of Algorithm 1."""

import numpy as np
import polars as pl
import torch
from torch import Tensor
from torch.nn import functional as F

from numkb.answering.reasoner.examples import padded_tokens
from numkb.config.settings import Settings
from numkb.engine import checkpoints
from numkb.engine.context import Context
from numkb.kb.vectors import QuestionVectors
from numkb.models.device import device_of
from numkb.models.number_batches import Padded
from numkb.models.numgnn import NumGNN
from numkb.models.numtransformer import NumTransformer
from numkb.models.prefetch import on_device
from numkb.models.trainer import Objective, fit
from numkb.storage.manifest import Report
from numkb.tasks.pretrain.value_graphs import ValueGraphs

Asked = tuple[Padded, Tensor, Tensor, Tensor]
"""The graphs, the questions' tokens and their mask, and the place of each answer."""


def transformer_config(settings: Settings, width: int) -> checkpoints.Config:
    arguments = settings.transformer.model_dump(include={"layers", "heads"})
    return {"model": "numtransformer", "arguments": arguments | {"width": width, "dim": settings.gnn.dim}}


def pretrain_transformer(context: Context) -> Report:
    settings, graphs = context.settings, ValueGraphs(context, "question-graphs")
    gnn: NumGNN = checkpoints.load(context.inputs["pretrain-gnn"], settings.runtime.device).requires_grad_(False)
    tokens = QuestionVectors.load(context.inputs["embed-questions"]).tokens
    questions = graphs.table["question"].to_list()
    largest = graphs.table.select(pl.col("answer") == pl.col("values").list.last()).to_series().to_numpy()
    config = transformer_config(settings, graphs.vectors.shape[1])
    transformer: NumTransformer = checkpoints.build(config, settings.seed, settings.runtime.device)

    def collate(indices: list[int]) -> Asked:
        padded = graphs.padded(indices)
        answers = (padded.mask.sum(1) - 1) * torch.tensor(largest[indices])
        return padded, *padded_tokens([tokens[questions[index]] for index in indices]), answers

    def predict(asked: Asked) -> tuple[Tensor, Tensor]:
        padded, words, word_mask, answers = asked
        return transformer(transformer.words(words), word_mask, padded.through(gnn), padded.mask)[1], answers

    @torch.no_grad()
    def accuracy(indices: list[int]) -> float:
        batches = map(predict, on_device(map(collate, graphs.by_size(indices)), device_of(gnn)))
        return sum(int((log_probs.argmax(1) == answers).sum()) for log_probs, answers in batches) / len(indices)

    training, test = np.array(graphs.of("train")), graphs.of("test")
    objective = Objective(
        len(training),
        lambda numbers, _: collate(training[numbers].tolist()),
        lambda asked: F.nll_loss(*predict(asked)),
        lambda: accuracy(graphs.of("dev") or graphs.of("train")),
    )
    history = fit(transformer, objective, settings.transformer, checkpoints.session_of(context))
    ends = {
        "answer": test,
        "largest": [each for each in test if largest[each]],
        "smallest": [each for each in test if not largest[each]],
    }
    scores = {f"test {end} found %": round(100 * accuracy(indices), 1) for end, indices in ends.items() if indices}
    return checkpoints.save(context, transformer, config, history, scores)
