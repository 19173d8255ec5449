"""The `pretrain-gnn` and `pretrain-transformer` steps: lines 3 and 5 of Algorithm 1."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from numkb.models.numgnn import NumGNN, triplet_gaps, triplet_loss
from numkb.models.numtransformer import NumTransformer
from numkb.models.trainer import Objective, fit
from numkb.storage.manifest import Report
from numkb.storage.tables import read_table
from numkb.tasks.context import Context
from numkb.tasks.embed.step import embedder_of
from numkb.tasks.embed.vectors import QuestionVectors
from numkb.tasks.training import checkpoints
from numkb.tasks.training.examples import padded_tokens

SCORING_BATCH = 128


class _Graphs:
    """A table of number graphs, with each value as a row of the encoder's vectors."""

    def __init__(self, context: Context, step: str, digits: int) -> None:
        self.table = read_table(context.inputs[step] / "graphs.parquet")
        flat = self.table.select("is_date", "values").explode("values", empty_as_null=False)
        vectors, rows = embedder_of(context).numbers(flat["values"].to_numpy(), flat["is_date"].to_numpy(), digits)
        self.vectors = torch.from_numpy(vectors)
        self.rows = torch.from_numpy(rows).split(self.table["values"].list.len().to_list())

    def of(self, split: str) -> list[int]:
        return np.flatnonzero(self.table["split"] == split).tolist()

    def by_size(self, indices: Sequence[int], most: int) -> Iterator[list[int]]:
        """Batches of graphs of like size, which need little padding."""
        ordered = sorted(indices, key=lambda index: len(self.rows[index]))
        return (ordered[start : start + most] for start in range(0, len(ordered), most))

    def embed(self, gnn: NumGNN, indices: Sequence[int]) -> tuple[Tensor, Tensor]:
        self.vectors = self.vectors.to(checkpoints.device_of(gnn))
        rows = pad_sequence([self.rows[index] for index in indices], batch_first=True, padding_value=-1)
        rows = rows.to(self.vectors.device)
        return gnn(self.vectors, rows.clamp(min=0), rows >= 0), rows >= 0


def pretrain_gnn(context: Context) -> Report:
    settings, seed = context.settings.gnn, context.settings.seed
    graphs = _Graphs(context, "number-graphs", settings.digits)
    arguments = settings.model_dump(include={"dim", "layers", "edges"}) | {"width": graphs.vectors.shape[1]}
    config = {"model": "numgnn", "arguments": arguments, "digits": settings.digits}
    gnn: NumGNN = checkpoints.build(config, seed, context.settings.runtime.device)
    generator = torch.Generator().manual_seed(seed)

    def gaps(indices: Sequence[int], most: int, generator: torch.Generator) -> Tensor:
        return torch.cat(
            [triplet_gaps(*graphs.embed(gnn, batch), generator) for batch in graphs.by_size(indices, most)]
        )

    def loss(indices: list[int]) -> Tensor:
        return triplet_loss(gaps(indices, (len(indices) + 1) // 2, generator), settings.margin)

    @torch.no_grad()
    def accuracy(split: str) -> float:
        found = gaps(graphs.of(split), SCORING_BATCH, torch.Generator().manual_seed(0))
        return int((found > 0).sum()) / max(1, len(found))

    history = fit(gnn, Objective(graphs.of("train"), loss, lambda: accuracy("dev")), settings, seed, context.progress)
    return checkpoints.save(
        context, gnn, config, history, {"test triplets in order %": round(100 * accuracy("test"), 1)}
    )


def pretrain_transformer(context: Context) -> Report:
    settings, seed, device = context.settings.transformer, context.settings.seed, context.settings.runtime.device
    gnn: NumGNN = checkpoints.load(context.inputs["pretrain-gnn"], device).requires_grad_(False)
    graphs = _Graphs(context, "question-graphs", checkpoints.config_of(context.inputs["pretrain-gnn"])["digits"])
    tokens = QuestionVectors.load(context.inputs["embed-questions"]).tokens
    questions = graphs.table["question"].to_list()
    largest = graphs.table.select(pl.col("answer") == pl.col("values").list.last()).to_series().to_numpy()
    arguments = {"width": graphs.vectors.shape[1], "dim": gnn.dim, "layers": settings.layers, "heads": settings.heads}
    config = {"model": "numtransformer", "arguments": arguments}
    transformer: NumTransformer = checkpoints.build(config, seed, device)

    def predict(indices: list[int]) -> tuple[Tensor, Tensor]:
        values, mask = graphs.embed(gnn, indices)
        words, word_mask = (
            each.to(mask.device) for each in padded_tokens([tokens[questions[index]] for index in indices])
        )
        answers = (mask.sum(1) - 1) * torch.tensor(largest[indices], device=mask.device)
        return transformer(transformer.words(words), word_mask, values, mask)[1], answers

    @torch.no_grad()
    def accuracy(indices: list[int]) -> float:
        batches = map(predict, graphs.by_size(indices, SCORING_BATCH))
        return sum(int((log_probs.argmax(1) == answers).sum()) for log_probs, answers in batches) / len(indices)

    dev = graphs.of("dev") or graphs.of("train")
    objective = Objective(
        graphs.of("train"), lambda batch: torch.nn.functional.nll_loss(*predict(batch)), lambda: accuracy(dev)
    )
    history = fit(transformer, objective, settings, seed, context.progress)
    ends = {
        "largest": [each for each in graphs.of("test") if largest[each]],
        "smallest": [each for each in graphs.of("test") if not largest[each]],
    }
    scores = {f"test {end} found %": round(100 * accuracy(indices), 1) for end, indices in ends.items() if indices}
    return checkpoints.save(context, transformer, config, history, scores)
