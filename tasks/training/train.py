"""The `train-reasoner` and `train-plugin` steps: lines 7 and 12 of Algorithm 1."""

from collections.abc import Callable, Sequence

import numpy as np
import polars as pl
import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from numkb.errors import NumkbError
from numkb.models.plugin import Plugin
from numkb.models.reasoner import Reasoner, answer_loss
from numkb.models.trainer import Objective, fit
from numkb.storage.arrays import Array
from numkb.storage.manifest import Report
from numkb.tasks.context import Context
from numkb.tasks.embed.step import embedder_of
from numkb.tasks.graph.catalogue import Catalogue
from numkb.tasks.peers import explain
from numkb.tasks.training import checkpoints
from numkb.tasks.training.examples import Batcher, Example, load_examples
from numkb.tasks.training.predictions import predict

MOST_REPEATS = 4


def train_reasoner(context: Context) -> Report:
    settings = context.settings.reasoner
    questions, examples, batcher = load_examples(context.inputs)
    sizes = {"width": batcher.schema.attributes.shape[1], "relations": len(batcher.schema.relations)}
    arguments = sizes | settings.model_dump(include={"dim", "steps", "dropout", "both_directions"})
    config = {"model": settings.name, "arguments": arguments}
    model: Reasoner = checkpoints.build(config, context.settings.seed, context.settings.runtime.device)
    answers, device = _answer_masks(questions, examples), checkpoints.device_of(model)

    def loss(rows: list[int]) -> Tensor:
        batch = batcher([examples[row] for row in rows]).to(device)
        return answer_loss(model(batch).log_probs, _mask(answers, rows, device), batch).mean()

    objective = Objective(_training_rows(questions, answers), loss, _dev_score(model, batcher, questions, examples))
    history = fit(model, objective, settings, context.settings.seed, context.progress)
    return checkpoints.save(context, model, config, history, {"training questions": len(answers)})


def train_plugin(context: Context) -> Report:
    settings = context.settings.plugin
    parts = {"reasoner": "train-reasoner", "gnn": "pretrain-gnn", "transformer": "pretrain-transformer"}
    configs = {name: checkpoints.config_of(context.inputs[step]) for name, step in parts.items()}
    questions, examples, batcher = load_examples(context.inputs)
    is_date = Catalogue(context.inputs["normalise"]).is_date
    batcher, examples = batcher.with_numbers(examples, embedder_of(context), is_date, configs["gnn"]["digits"])
    attributes, width = batcher.schema.attributes.shape
    arguments = {"width": width, "attributes": attributes, "among_candidates": settings.compare == "candidates"}
    config = {"model": "plugin", "arguments": arguments, "parts": configs}
    model: Plugin = checkpoints.build(config, context.settings.seed, context.settings.runtime.device)
    for name, step in parts.items():
        model.get_submodule(name).load_state_dict(load_file(context.inputs[step] / checkpoints.WEIGHTS))

    answers, device = _answer_masks(questions, examples), checkpoints.device_of(model)
    ordinal = [row for row in answers if examples[row].ordinal]
    rankings = {row: explain(examples[row].subgraph, questions.row(row, named=True)) for row in ordinal}
    explained = {row: ranking.peers for row, ranking in rankings.items() if ranking}
    peers = answers | explained
    groups = {row: np.zeros(len(examples[row].subgraph.attributes), bool) for row in answers}
    for row, ranking in rankings.items():
        groups[row][ranking.groups if ranking else []] = True

    def loss(rows: list[int]) -> Tensor:
        batch = batcher([examples[row] for row in rows]).to(device)
        return model.loss(batch, *(_mask(masks, rows, device) for masks in (answers, peers, groups)))

    objective = Objective(_training_rows(questions, answers), loss, _dev_score(model, batcher, questions, examples))
    history = fit(model, objective, settings, context.settings.seed, context.progress)
    counts = {"training questions": len(answers), "ordinal": len(ordinal), "with known peers": len(explained)}
    return checkpoints.save(context, model, config, history, {**counts})


def _answer_masks(questions: pl.DataFrame, examples: Sequence[Example]) -> dict[int, Array]:
    """By row, for the training questions that have an answer in their subgraph. The others teach nothing."""
    rows = questions.with_row_index().filter(pl.col("split") == "train").select("index", "answer_ids")
    masks = {row: np.isin(examples[row].subgraph.nodes, answers) for row, answers in rows.iter_rows()}
    if not (masks := {row: mask for row, mask in masks.items() if mask.any()}):
        raise NumkbError(
            "No training question has an answer in its subgraph. Check that `answers` holds IRIs of the KB."
        )
    return masks


def _training_rows(questions: pl.DataFrame, answers: dict[int, Array]) -> list[int]:
    """Given questions are repeated, so that the more numerous generated ones do not drown them."""
    given = [row for row in answers if questions["source"][row] == "given"]
    repeats = min(MOST_REPEATS, round((len(answers) - len(given)) / max(1, len(given))))
    return [*answers, *given * max(0, repeats - 1)]


def _mask(masks: dict[int, Array], rows: list[int], device: torch.device) -> Tensor:
    return torch.from_numpy(np.concatenate([masks[row] for row in rows])).to(device)


def _dev_score(
    model: nn.Module, batcher: Batcher, questions: pl.DataFrame, examples: Sequence[Example]
) -> Callable[[], float]:
    """Hits@1, with given and generated questions weighing alike. With no dev questions, on some training ones."""
    split = "dev" if (questions["split"] == "dev").any() else "train"
    dev = questions.with_row_index().filter(pl.col("split") == split)
    dev = dev if split == "dev" else dev.head(500)

    def score() -> float:
        found = predict(model, batcher, [examples[row] for row in dev["index"]])
        hits = [
            len(each.entities) > 0 and each.entities[0] in gold
            for each, gold in zip(found, dev["answer_ids"].to_list(), strict=True)
        ]
        return float(
            np.mean([np.mean(np.array(hits)[dev["source"] == source]) for source in sorted(dev["source"].unique())])
        )

    return score
