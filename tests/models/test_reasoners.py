"""The contract that every reasoner keeps, alone and with each form of the plug-in."""

from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file

from numkb.answering.reasoner.examples import Batcher, EntityVectors, Example
from numkb.answering.reasoner.predictions import predict
from numkb.config.section import Training
from numkb.config.settings import ReasonerSettings
from numkb.engine import checkpoints
from numkb.kb.vectors import SchemaVectors
from numkb.models.batch import Labels
from numkb.models.complex import ComplEx
from numkb.models.device import seeded
from numkb.models.reasoners import REASONERS
from numkb.models.reasoners.base import Shape
from numkb.models.reasoners.embedkgqa import EmbedKGQA
from numkb.models.trainer import Objective, Session, fit
from numkb.storage.subgraph import Subgraph
from numkb.tasks.train.labels import joined

WIDTH, RELATIONS, ENTITIES = 12, 5, 200
SHAPE = {"width": WIDTH, "relations": RELATIONS, "dim": 16, "steps": 2, "stages": 2, "instructions": 2}
SHAPE |= {"dropout": 0.1, "both_directions": True}
READERS = [*((name, "relations") for name in REASONERS if name != "embedkgqa"), ("embedkgqa", "vectors")]
READERS += [(name, "vectors") for name in ("graftnet", "nsm", "rearev")]
CASES = [(form, *each) for form in ("alone", "plugin", "candidate-plugin") for each in READERS]
CASES += [("hop-plugin", *each) for each in READERS[: len(REASONERS)]]


def normal(rng, *shape):
    return rng.normal(size=shape).astype(np.float32)


def example(rng, number):
    """A topic with one neighbour by each relation, and further nodes at random. One neighbour is asked for."""
    size, asked = RELATIONS + int(rng.integers(3, 9)), number % RELATIONS
    extra = rng.integers([1, 0, 1], [size, RELATIONS, size], (2 * size, 3))
    edges = np.concatenate([[[0, relation, relation + 1] for relation in range(RELATIONS)], extra])
    valued = np.repeat(np.arange(1, size), 2)
    graph = Subgraph(
        rng.choice(ENTITIES, size, replace=False),
        1,
        *edges.T,
        typed_nodes=np.arange(1, size),
        types=rng.integers(3, size=size - 1),
        attributes=np.array([1, 0]),
        value_nodes=valued,
        value_groups=np.arange(len(valued)) % 2,
        values=rng.integers(6, size=len(valued)).astype(float),
    )
    ordinal, answers = number % 2 == 1, torch.arange(size) == asked + 1
    asking = (normal(rng, WIDTH), normal(rng, int(rng.integers(2, 7)), WIDTH), graph)
    labels = Labels(
        answers, answers | (torch.arange(size) == size - 1) & ordinal, answers, torch.tensor([ordinal, False])
    )
    return Example("the largest", *asking, graph.values.astype(int)) if ordinal else Example("which", *asking), labels


def reader(name, entities):
    rng = np.random.default_rng(0)
    vectors = EntityVectors(np.arange(ENTITIES), normal(rng, ENTITIES, 32)) if entities == "vectors" else None
    schema = SchemaVectors(normal(rng, RELATIONS, WIDTH), normal(rng, 2, WIDTH), normal(rng, 3, WIDTH))
    config = {"model": name, "arguments": SHAPE | {"entity_width": 32 if vectors else 0}}
    return (
        config,
        Batcher(schema, normal(rng, 6, WIDTH), vectors),
        *zip(*(example(rng, n) for n in range(8)), strict=True),
    )


@pytest.fixture(params=CASES, ids=lambda case: "{}-{}-from-{}".format(*case))
def case(request):
    form, name, entities = request.param
    config, *rest = reader(name, entities)
    if form != "alone":
        modules = {
            "gnn": {"model": "numgnn", "arguments": {"width": WIDTH, "dim": 8, "layers": 1, "edges": ["greater"]}},
            "transformer": {
                "model": "numtransformer",
                "arguments": {"width": WIDTH, "dim": 8, "layers": 1, "heads": 2, "described": form == "hop-plugin"},
            },
        }
        parts = {"reasoner": config, "ranker": {"model": "ranker", "parts": modules}}
        config = {"model": form, "arguments": {"width": WIDTH, "attributes": 2}, "parts": parts}
    return config, *rest


def trained(config, batcher, examples, labels, epochs, device="cpu", **session):
    model = checkpoints.build(config, 0, device)

    def loss(inputs):
        batch, given = inputs
        if "parts" in config:
            return model.loss(batch, given)
        return model.loss(batch, model(batch), given.answers).mean()

    def collate(rows, _):
        return batcher([examples[row] for row in rows]), joined([labels[row] for row in rows])

    schedule = Training(epochs=epochs, patience=epochs, learning_rate=0.02)
    fit(model, Objective(len(examples), collate, loss, lambda: 0.0), schedule, Session(0, lambda *_: None, **session))
    return model


def chances(model, batch):
    with torch.no_grad():
        return model(batch).log_probs.exp()


def same(found, expected):
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=0)


def fitted(model, batcher, examples, labels):
    return all(
        given.answers[each.places[0]] for each, given in zip(predict(model, batcher, examples), labels, strict=True)
    )


def test_the_contract_covers_every_reasoner_that_can_be_chosen():
    assert {name for name, _ in READERS} == set(get_args(ReasonerSettings.model_fields["name"].annotation))


def test_batching_padding_order_and_storing_change_no_score(case, tmp_path):
    config, batcher, examples, _ = case
    model, rng = trained(*case, epochs=4), np.random.default_rng(1)
    alone = [chances(model, batcher([each])) for each in examples]
    same(torch.stack([each.sum() for each in alone]), torch.ones(len(alone)))
    assert all(each[0] == 0 and each[1:].std() > 1e-4 for each in alone)

    batch = batcher(examples)
    same(chances(model, batch), torch.cat(alone))
    mask = torch.nn.functional.pad(batch.token_mask, (0, 3))
    tokens = torch.nn.functional.pad(batch.tokens, (0, 0, 0, 3)) + ~mask[..., None] * torch.arange(WIDTH)
    same(chances(model, batch._replace(tokens=tokens, token_mask=mask)), torch.cat(alone))

    for each, expected in zip(examples, alone, strict=True):
        graph = each.subgraph
        place, edges = np.r_[0, 1 + rng.permutation(len(graph.nodes) - 1)], rng.permutation(len(graph.heads))
        typings = np.argsort(place[graph.typed_nodes])
        moved = replace(
            graph,
            nodes=graph.nodes[np.argsort(place)],
            heads=place[graph.heads][edges],
            relations=graph.relations[edges],
            tails=place[graph.tails][edges],
            typed_nodes=place[graph.typed_nodes][typings],
            types=graph.types[typings],
            value_nodes=place[graph.value_nodes],
        )
        same(chances(model, batcher([replace(each, subgraph=moved)]))[place], expected)

    save_file({name: each.clone() for name, each in model.state_dict().items()}, tmp_path / "weights")
    loaded = checkpoints.build(config, 1, "cpu").eval()
    loaded.load_state_dict(load_file(tmp_path / "weights"))
    assert torch.equal(chances(loaded, batch), chances(model, batch))


def test_a_tiny_set_can_be_fitted(case):
    assert not fitted(checkpoints.build(case[0], 0, "cpu").eval(), *case[1:])
    assert fitted(trained(*case, epochs=20 if case[0]["model"] == "hop-plugin" else 50), *case[1:])


def test_mixed_precision_trains(case):
    model, full = trained(*case, epochs=2, mixed_precision=True), trained(*case, epochs=2)
    batch = case[1](case[2])
    assert chances(model, batch).isfinite().all()
    assert not torch.equal(chances(model, batch), chances(full, batch))


def test_a_question_with_no_subgraph_or_no_edge_disturbs_no_other(case):
    _, batcher, examples, _ = case
    model, none = trained(*case, epochs=1), np.empty(0, np.int64)
    empty, lone = (Subgraph(nodes, len(nodes), *[none] * 8, np.empty(0)) for nodes in (none, np.array([7])))
    odd = [replace(examples[1], subgraph=graph, number_rows=none) for graph in (empty, lone)]
    assert [len(each.answers) for one in odd for each in predict(model, batcher, [one])] == [0, 0]
    same(chances(model, batcher([*odd, examples[1]]))[1:], chances(model, batcher([examples[1]])))


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
def test_a_tiny_set_can_be_fitted_on_cuda(case):
    assert fitted(trained(*case, epochs=50, device="cuda"), *case[1:])


def test_complex_scores_as_complex_numbers_do():
    with seeded(0):
        model = ComplEx(entities=5, steps=2, dim=3)
    entities, steps = (torch.complex(*each.weight.chunk(2, 1)) for each in (model.entities, model.steps))
    expected = (entities[0] * steps[1] * entities[[2, 3, 4]].conj()).sum(1).real
    same(model(torch.tensor([[0, 1, 2]]), torch.tensor([3, 4]))[0], expected)


def test_relation_matching_counts_the_predicted_relations_on_shortest_paths():
    """0 —a→ 1 —b→ 2, 1 —a→ 3, 0 —c→ 4 —b→ 5, 4 —c→ 6 and 2 —a→ 7, where a and b are predicted."""
    rng, none = np.random.default_rng(0), np.empty(0, np.int64)
    edges = np.array([[0, 0, 1], [1, 1, 2], [1, 0, 3], [0, 2, 4], [4, 1, 5], [4, 2, 6], [2, 0, 7]])
    graph = Subgraph(np.arange(8), 1, *edges.T, *[none] * 5, np.empty(0))
    batcher = Batcher(SchemaVectors(*(normal(rng, RELATIONS, WIDTH) for _ in range(3))))
    matcher = EmbedKGQA(Shape(entity_width=4, **SHAPE)).matcher
    matcher._logits = lambda *_: torch.tensor([[2.0, -1, 1, -1, 0.5, -1]])
    found = matcher(batcher([Example("which", normal(rng, WIDTH), normal(rng, 2, WIDTH), graph)]))
    assert found.tolist() == [0, 1, 2, 1, 0, 1, 0, 0]
