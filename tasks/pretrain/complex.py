"""The `pretrain-complex` step: vectors for all the KB's entities, which EmbedKGQA scores its answers with."""

import numpy as np
import torch
from torch import Tensor

from numkb.engine import checkpoints
from numkb.engine.context import Context
from numkb.errors import TooLarge
from numkb.kb.catalogue import Catalogue
from numkb.kb.graph import Graph
from numkb.models.complex import ComplEx
from numkb.models.device import device_of
from numkb.models.trainer import Objective, fit
from numkb.storage.arrays import Array
from numkb.storage.manifest import Report

MOST_ENTITIES = 2_000_000
CHECKED = 4096


def pretrain_complex(context: Context) -> Report:
    """A type is one more entity, and having it one more relation.

    No fact is held out, since EmbedKGQA needs the vectors to remember the KB. The dev score is the share of a sample
    of facts whose tail beats at least 99 % of its rivals.
    """
    settings, graph = context.settings.complex, Graph.load(context.inputs["graph"].path)
    catalogue, nodes = Catalogue(context.inputs["normalise"]), len(graph.mediator)
    if nodes > MOST_ENTITIES:
        raise TooLarge(
            f"The KB has {nodes:,} entities, and ComplEx is limited to {MOST_ENTITIES:,}. Choose another reasoner, or "
            "train on the subgraphs alone: `numkb export` them, and give the export to `numkb run --subgraphs`."
        )
    facts, entities = len(graph.neighbour) + len(graph.type), nodes + catalogue.types.height
    typing = 2 * catalogue.relations.height
    config = {"model": "complex", "arguments": {"entities": entities, "steps": typing + 1, "dim": settings.dim}}
    model: ComplEx = checkpoints.build(config, context.settings.seed, context.settings.runtime.device)

    def collate(numbers: Array, rng: np.random.Generator) -> tuple[Tensor, Tensor]:
        numbers = np.sort(numbers % facts)
        edges, typings = numbers[numbers < len(graph.neighbour)], numbers[numbers >= len(graph.neighbour)]
        groups, typings = _owners(graph.group_start, edges), typings - len(graph.neighbour)
        linked = [_owners(graph.node_groups, groups), graph.group_edge_type[groups], graph.neighbour[edges]]
        typed = [_owners(graph.node_types, typings), np.full(len(typings), typing), nodes + graph.type[typings]]
        rows = np.concatenate([np.stack(linked, 1), np.stack(typed, 1)])
        return torch.from_numpy(rows), torch.from_numpy(rng.integers(entities, size=settings.rivals))

    def remembered() -> float:
        rng = np.random.default_rng(0)
        scores = model(*(each.to(device_of(model)) for each in collate(rng.integers(facts, size=CHECKED), rng)))
        return float(((scores[:, 1:] >= scores[:, :1]).float().mean(1) <= 0.01).float().mean())

    examples = max(facts, settings.least_updates * settings.batch_size)
    objective = Objective(examples, collate, lambda inputs: model.loss(*inputs), remembered)
    history = fit(model, objective, settings, checkpoints.session_of(context))
    return checkpoints.save(context, model, config, history, {"entities": entities, "facts": facts})


def _owners(starts: Array, rows: Array) -> Array:
    owners: Array = np.searchsorted(starts, rows.astype(starts.dtype), "right") - 1
    return owners
