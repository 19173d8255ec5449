"""The `pretrain-planner` step: imitate the programs of the composed questions."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl
import torch

from numkb.answering.planner.environment import Environment
from numkb.answering.planner.tensors import WIDTHS
from numkb.answering.planner.training_examples import (
    Bundle,
    TrainingExample,
    bundles_of,
    composed_example,
    loss_on,
    replayed,
    with_vectors,
)
from numkb.answering.planner.word_vectors import NAME_WORDS
from numkb.config.settings import PlannerSettings
from numkb.engine import checkpoints
from numkb.engine.checkpoints import Config
from numkb.engine.context import Context
from numkb.errors import NumkbError
from numkb.kb.queries.language import Op
from numkb.kb.vectors import SchemaVectors
from numkb.models.device import device_of
from numkb.models.planner import Planner
from numkb.models.prefetch import on_device
from numkb.models.trainer import Objective, Session, fit
from numkb.models.training_state import Epoch
from numkb.storage.manifest import Report
from numkb.storage.tables import read_table
from numkb.tasks.prepare.embed import embedder_of
from numkb.text.words import FUNCTION_WORDS

WITH_TOPICS = 0.35
"""The share of examples whose topics are given. In the others, the planner chooses among the linker's mentions."""


class Schedule(NamedTuple):
    epochs: int
    patience: int
    learning_rate: float
    batch_size: int = 1
    """The trainer's examples are whole bundles."""


def pretrain_planner(context: Context) -> Report:
    settings, rng = context.settings.planner, np.random.default_rng(context.settings.seed)
    env = Environment(context.inputs, embedder_of(context))
    table = read_table(context.inputs["compose"] / "questions.parquet")
    train, dev = (composed_examples(context, env, table.filter(split=split), rng) for split in ("train", "dev"))
    if not train:
        raise NumkbError("The planner has no composed question to learn from. Raise compose.train.")
    env.words.learn((token for each in (*train, *dev) for token in each.question.tokens), NAME_WORDS)
    model, config = new_planner(env, settings, context.settings.seed, context.settings.runtime.device)
    counts = {"training questions": len(train), "words": len(env.words.vectors)}
    bundles, held_out = (bundles_of(env, each, settings.batch_size, rng) for each in (train, dev or train[:500]))
    del train

    def dev_score() -> float:
        """The share of programs in which each action is the planner's first choice."""
        return float(torch.cat([right for _, right, _ in replay_all(model, env, held_out)]).float().mean())

    schedule = Schedule(settings.epochs, settings.patience, settings.learning_rate)
    history = imitate(model, env, bundles, dev_score, schedule, checkpoints.session_of(context))
    return checkpoints.save(context, model, config, history, {**counts})


def new_planner(env: Environment, settings: PlannerSettings, seed: int, device: str) -> tuple[Planner, Config]:
    schema, stored = env.schema, SchemaVectors.load(env.inputs["embed-schema"])
    first, kinds = schema.vocabulary.starts[Op.FOLLOW], schema.kind_names
    texts = [*(name for name in schema.relation_names for _ in range(2)), *kinds, *kinds, *schema.attribute_names]
    parts = [[word for word in text.split() if word not in FUNCTION_WORDS] or text.split() for text in texts]
    rows = {word: row for row, word in enumerate(sorted({word for words in parts for word in words}))}
    spelt = [(action, rows[word]) for action, words in enumerate(parts, first) for word in words]
    width = stored.relations.shape[1]
    arguments = {"width": width, "dim": settings.dim, "dropout": settings.dropout, "sizes": schema.vocabulary.sizes}
    config = {
        "model": "planner",
        "arguments": arguments | {"words": len(rows), "spelt": len(spelt), "features": WIDTHS},
    }
    model: Planner = checkpoints.build(config, seed, device)
    of_kinds = env.embedder.cached(kinds).reshape(-1, width)
    names = np.concatenate([stored.relations.repeat(2, 0), of_kinds, of_kinds, stored.attributes])
    model.names[first:] = torch.from_numpy(names)
    model.name_words[:] = torch.from_numpy(env.embedder.cached(list(rows)))
    model.spelt[:] = torch.tensor(spelt).T
    model.centre[:] = env.words.vectors.mean(0)
    return model, config


def composed_examples(
    context: Context, env: Environment, table: pl.DataFrame, rng: np.random.Generator
) -> list[TrainingExample]:
    examples: list[TrainingExample] = []
    for row in table.iter_rows(named=True):
        context.progress(f"{len(examples):,} of {table.height:,} questions read")
        if example := composed_example(env, row, rng.random() < WITH_TOPICS):
            examples.append(example)
    env.executor.sets.clear_caches()
    env.action_finder.valid_actions.cache_clear()
    return examples


def imitate(
    model: Planner,
    env: Environment,
    bundles: Sequence[Bundle],
    dev_score: Callable[[], float],
    schedule: Schedule,
    session: Session,
) -> list[Epoch]:
    objective = Objective(
        len(bundles),
        lambda numbers, rng: with_vectors(bundles[numbers[0]], env.words.vectors, rng),
        lambda bundle: loss_on(model, bundle),
        dev_score,
    )
    return fit(model, objective, schedule, replace(session, mixed_precision=False))


@torch.no_grad()
def replay_all(model: Planner, env: Environment, bundles: Sequence[Bundle]) -> list[tuple[torch.Tensor, ...]]:
    batches = on_device((with_vectors(bundle, env.words.vectors) for bundle in bundles), device_of(model.eval()))
    return [tuple(each.cpu() for each in replayed(model, bundle)) for bundle in batches]
