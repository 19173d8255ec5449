"""The `train-reasoner` and `train-plugin` steps: lines 7 and 12 of Algorithm 1."""

from collections.abc import Callable, Sequence
from dataclasses import fields

import numpy as np
import polars as pl
from safetensors.torch import load_file
from torch import Tensor, nn

from numkb.answering.reasoner.examples import load_examples
from numkb.answering.reasoner.features import Entities, Features
from numkb.answering.reasoner.predictions import predict
from numkb.engine import checkpoints
from numkb.engine.context import Context
from numkb.errors import NumkbError
from numkb.models.batch import Batch, Labels
from numkb.models.plugin.base import Plugin
from numkb.models.plugin.hops import HopPlugin
from numkb.models.reasoners.base import Reasoner, Shape
from numkb.models.trainer import Objective, fit
from numkb.reports.scoring import with_ordinal
from numkb.storage.arrays import Array
from numkb.storage.lazy import picked
from numkb.storage.manifest import Report
from numkb.tasks.prepare.embed import embedder_of
from numkb.tasks.pretrain.gnn import gnn_config
from numkb.tasks.pretrain.transformer import transformer_config
from numkb.tasks.train.labels import joined, labels_of
from numkb.text.determiners import is_ordinal

MOST_REPEATS = 4
PLUGINS = {"all": "plugin", "candidates": "candidate-plugin", "hops": "hop-plugin"}
"""The model for each `plugin.compare`."""


class _Questions:
    """The training and dev questions, ready for a model."""

    def __init__(self, context: Context, entities: Entities, digits: int | None = None) -> None:
        table, examples = load_examples(context.inputs)
        self.table = table.with_row_index().filter(pl.col("split") != "test")
        if (most := context.settings.questions.ordinal_labels) is not None:
            self.table = _with_few_labels(self.table, most, context.settings.seed)
        features = Features(context.inputs, embedder_of(context), entities, digits)
        self.batcher, self.examples = features(picked(examples, self.table["index"].to_list()))
        labels = {
            row: labels_of(self.examples[row], question)
            for row, question in enumerate(self.table.iter_rows(named=True))
            if question["split"] == "train"
        }
        self.labels = {row: each for row, each in labels.items() if each.answers.any()}  # The others teach nothing.
        if not self.labels:
            raise NumkbError(
                "No training question has an answer in its subgraph. Check that `answers` holds IRIs of the KB."
            )

    def is_ordinal(self, row: int) -> bool:
        return is_ordinal(self.table["question"][row])

    def objective(
        self, model: nn.Module, loss: Callable[[Batch, Labels], Tensor], rows: Sequence[int], ordinal: bool = False
    ) -> Objective[tuple[Batch, Labels]]:
        """Given questions are repeated, so that the more numerous generated ones do not drown them.

        The dev score is Hits@1 with the same weights. With no dev questions, it is taken on some training ones.
        """
        given = [row for row in rows if self.table["source"][row] == "given"]
        repeats = max(1, min(MOST_REPEATS, round((len(rows) - len(given)) / max(1, len(given)))))
        order = np.array([*rows, *given * (repeats - 1)])
        dev = [
            row for row in np.flatnonzero(self.table["split"] == "dev").tolist() if not ordinal or self.is_ordinal(row)
        ]

        def collate(numbers: Array, _: np.random.Generator) -> tuple[Batch, Labels]:
            chosen = order[numbers].tolist()
            return self.batcher([self.examples[row] for row in chosen]), joined([self.labels[row] for row in chosen])

        def dev_score() -> float:
            return self._hits(model, dev or rows[:500], repeats)

        return Objective(len(order), collate, lambda inputs: loss(*inputs), dev_score)

    def _hits(self, model: nn.Module, rows: Sequence[int], given_weight: int) -> float:
        gold = self.table[list(rows)]
        found = predict(model, self.batcher, picked(self.examples, rows))
        hits = [
            bool({*each.entities[:1].tolist()} & {*ids}) for each, ids in zip(found, gold["answer_ids"], strict=True)
        ]
        return float(np.average(hits, weights=np.where(gold["source"] == "given", given_weight, 1)))


def _with_few_labels(questions: pl.DataFrame, most: int, seed: int) -> pl.DataFrame:
    """The given ones, with at most so many ordinal ones for training. For one seed, a smaller set is in a larger."""
    given = with_ordinal(questions.filter(source="given"))
    if not given["ordinal"].any():  # Their kinds have other names.
        given = with_ordinal(given.with_columns(kind=pl.lit(None, pl.String)))
    labels = given.filter("ordinal", split="train")["index"].to_numpy()
    kept = given.filter(~pl.col("index").is_in(np.random.default_rng(seed).permutation(labels)[most:].tolist()))
    if "train" not in kept.filter(pl.col("answer_ids").list.len() > 0)["split"]:
        raise NumkbError(
            f"questions.ordinal_labels={most} leaves nothing to train on. "
            "Give --questions, with some that are not ordinal and have entities as answers."
        )
    return kept


def train_reasoner(context: Context) -> Report:
    settings = context.settings.reasoner
    entities: Entities = "complex" if settings.name == "embedkgqa" else settings.entities
    questions = _Questions(context, entities)
    schema, vectors = questions.batcher.schema, questions.batcher.entities
    arguments = settings.model_dump(include={field.name for field in fields(Shape)})
    arguments |= {"width": schema.relations.shape[1], "relations": len(schema.relations)}
    arguments |= {"entity_width": vectors.vectors.shape[1] if vectors else 0}
    config = {"model": settings.name, "arguments": arguments, "entities": entities}
    model: Reasoner = checkpoints.build(config, context.settings.seed, context.settings.runtime.device)

    def loss(batch: Batch, labels: Labels) -> Tensor:
        return model.loss(batch, model(batch), labels.answers).mean()

    objective = questions.objective(model, loss, list(questions.labels))
    history = fit(model, objective, settings, checkpoints.session_of(context))
    counts: dict[str, float] = {"training questions": len(questions.labels)}
    if "ordinal" in questions.table:
        counts["ordinal labels"] = questions.table.filter("ordinal", split="train").height
    return checkpoints.save(context, model, config, history, counts)


def train_plugin(context: Context) -> Report:
    settings, reasoner = context.settings.plugin, checkpoints.config_of(context.inputs["train-reasoner"])
    questions = _Questions(context, reasoner["entities"], context.settings.gnn.digits)
    attributes, width = questions.batcher.schema.attributes.shape
    probe = {"model": "probe", "arguments": {"width": width, "dim": context.settings.gnn.dim}}
    modules = {
        "gnn": gnn_config(context.settings, width),
        "transformer": transformer_config(context.settings, width) if settings.transformer else probe,
    }
    among_candidates = settings.compare != "all"
    config = {
        "model": PLUGINS[settings.compare],
        "arguments": {"width": width, "attributes": attributes},
        "parts": {"reasoner": reasoner, "ranker": {"model": "ranker", "parts": modules}},
        "entities": reasoner["entities"],
        "digits": context.settings.gnn.digits,
    }
    model: Plugin | HopPlugin = checkpoints.build(config, context.settings.seed, context.settings.runtime.device)
    for name in ["reasoner", "finder"] if among_candidates else ["reasoner"]:
        model.get_submodule(name).load_state_dict(load_file(context.inputs["train-reasoner"] / checkpoints.WEIGHTS))
    model.reasoner.requires_grad_(not among_candidates)
    for name, module in model.get_submodule("ranker").named_children():
        if version := context.inputs.get(f"pretrain-{name}"):
            module.requires_grad_(False).load_state_dict(load_file(version / checkpoints.WEIGHTS))

    ordinal = [row for row in questions.labels if questions.is_ordinal(row)]
    if not ordinal and context.settings.questions.ordinal_labels != 0:
        raise NumkbError(
            "No training question is ordinal, so the plug-in has nothing to learn from. "
            "Raise questions.generated, or set plugin.enabled=false."
        )
    rows = ordinal if among_candidates and ordinal else list(questions.labels)
    objective = questions.objective(model, model.loss, rows, ordinal=among_candidates)
    history = fit(model, objective, settings, checkpoints.session_of(context))
    explained = sum(bool(questions.labels[row].groups.any()) for row in ordinal)
    counts = {"training questions": len(rows), "ordinal": len(ordinal), "with known peers": explained}
    return checkpoints.save(context, model, config, history, {**counts})
