import copy
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.torch import load_file

from numkb.errors import NumkbError
from numkb.models.device import Dropout, pick_device, seeded
from numkb.models.numgnn import NumGNN, triplet_gaps, triplet_loss
from numkb.models.trainer import Objective, fit
from numkb.storage.store import Store
from numkb.tasks.embed.source import encoder_of
from numkb.tasks.embed.texts import Embedder
from numkb.tasks.graph.catalogue import Catalogue
from numkb.tasks.runner import run_steps
from numkb.tasks.settings import Training
from numkb.tasks.steps import Selection
from numkb.tasks.training import checkpoints
from numkb.tasks.training.examples import load_examples
from tests.helpers import settings_for


@settings(max_examples=20)
@given(st.lists(st.integers(1, 9), min_size=1, max_size=3), st.sampled_from([["greater"], ["greater", "less"]]))
def test_numgnn_equals_equations_1_to_3_written_out(sizes, edges):
    with seeded(0):
        gnn, vectors = NumGNN(width=6, dim=4, layers=2, edges=edges), torch.randn(9, 6)
    rows = torch.arange(max(sizes)).repeat(len(sizes), 1)
    found = gnn(vectors, rows, rows < torch.tensor(sizes)[:, None])
    for graph, size in enumerate(sizes):
        values = gnn.project(vectors[:size])
        for layer in gnn.layers:
            updated = []
            for i in range(size):
                total = layer.own(values[i])
                for edge in edges:
                    neighbours = range(i + 1, size) if edge == "greater" else range(i)
                    for j in neighbours:
                        total = total + layer.gate[edge](values[j]).sigmoid() * layer.message[edge](values[j]) / len(
                            neighbours
                        )
                updated.append(total.relu())
            values = torch.stack(updated)
        torch.testing.assert_close(found[graph, :size], values)


def test_the_triplet_loss_rewards_order():
    angles = torch.tensor([[0.0, 0.5, 3.0], [0.0, 3.0, 0.5]])
    values, mask = torch.stack([angles.cos(), angles.sin()], 2), torch.ones(1, 3, dtype=torch.bool)
    ordered, swapped = (triplet_loss(triplet_gaps(each[None], mask, torch.Generator()), 0.5) for each in values)
    assert ordered == 0 < swapped


@pytest.fixture(scope="module")
def stored(trained):
    store = Store(trained.folder / ".numkb")
    versions = store.lineage(store.current("evaluate"))
    _, examples, batcher = load_examples(versions)
    embedder = Embedder(encoder_of(store, versions["embed-schema"]), store, "cpu")
    return versions, *batcher.with_numbers(examples[::40], embedder, Catalogue(versions["normalise"]).is_date, 2)


def probabilities(model, batcher, examples):
    with torch.no_grad():
        return model(batcher(examples).to(checkpoints.device_of(model))).log_probs.exp().cpu()


@pytest.mark.parametrize("step", ["train-reasoner", "train-plugin"])
def test_batching_and_the_order_of_nodes_change_no_score(stored, step):
    versions, batcher, examples = stored
    model = checkpoints.load(versions[step], "cpu")
    assert {example.ordinal for example in examples} == {True, False}
    alone = [probabilities(model, batcher, [example]) for example in examples]
    torch.testing.assert_close(probabilities(model, batcher, examples), torch.cat(alone), atol=1e-4, rtol=0)
    for example, expected in zip(examples, alone, strict=True):
        graph = example.subgraph
        order = np.r_[0, len(graph.nodes) - 1 : 0 : -1]  # Its own inverse, and the topic stays first.
        typings = np.argsort(order[graph.typed_nodes], kind="stable")
        moved = {name: order[getattr(graph, name)] for name in ("heads", "tails", "value_nodes")}
        graph = replace(graph, typed_nodes=order[graph.typed_nodes][typings], types=graph.types[typings], **moved)
        found = probabilities(model, batcher, [replace(example, subgraph=graph)])
        torch.testing.assert_close(found[order], expected, atol=1e-4, rtol=0)


def test_the_pretrained_modules_stay_frozen_while_the_reasoner_trains_on(stored):
    weights = {step: load_file(version / checkpoints.WEIGHTS) for step, version in stored[0].items() if "train" in step}

    def unchanged(step, part):
        return [
            torch.equal(tensor, weights["train-plugin"][f"{part}.{name}"]) for name, tensor in weights[step].items()
        ]

    assert all(unchanged("pretrain-gnn", "gnn") + unchanged("pretrain-transformer", "transformer"))
    assert not any(unchanged("train-reasoner", "reasoner")[:3])


def test_the_transformer_finds_the_smallest_as_well_as_the_largest(stored):
    counts = stored[0]["pretrain-transformer"].manifest.counts
    assert min(counts["test largest found %"], counts["test smallest found %"]) >= 85


def test_the_papers_form_trains(copied):
    paper = {"gnn": {"edges": ["greater"], "epochs": 1}, "plugin": {"compare": "all", "epochs": 2}}
    paper |= {"reasoner": {"both_directions": False, "epochs": 1}, "transformer": {"epochs": 1}}
    settings = settings_for(copied / "kb.nt", questions={"path": str(copied / "questions")}, **paper)
    store = Store(copied / ".numkb")
    run_steps(settings, store, Selection.of())
    first, second = (loss for _, loss, _ in store.current("train-plugin").manifest.tables[0].rows)
    assert second < first


def fitted(seed, dev_scores=(0, 0, 0), snapshots=None):
    with seeded(seed):
        model = torch.nn.Sequential(torch.nn.Linear(2, 8), Dropout(0.5), torch.nn.Linear(8, 1))
    scores = iter(dev_scores)

    def score():
        (snapshots if snapshots is not None else []).append(copy.deepcopy(model[0].weight))
        return next(scores)

    objective = Objective([[n, 1.0] for n in range(200)], lambda rows: model(torch.tensor(rows)).square().mean(), score)
    history = fit(model, objective, Training(epochs=len(dev_scores), patience=2), seed, lambda *message: None)
    return model[0].weight, history


def test_training_is_seeded_even_side_by_side():
    with ThreadPoolExecutor() as threads:
        first, second, other = (weight for weight, _ in threads.map(fitted, [1, 1, 2]))
    assert torch.equal(first, second)
    assert torch.equal(first, fitted(1)[0])
    assert not torch.equal(first, other)


def test_the_best_epoch_on_dev_is_kept_and_patience_ends_training():
    snapshots = []
    weight, history = fitted(0, [0.1, 0.9, 0.5, 0.5, 1.0], snapshots)
    assert len(history) == 4
    assert [torch.equal(weight, each) for each in snapshots] == [False, True, False, False]


@pytest.mark.skipif(torch.cuda.is_available(), reason="this machine has CUDA")
def test_asking_for_an_absent_device_is_an_error():
    with pytest.raises(NumkbError, match=r"runtime\.device is cuda"):
        pick_device("cuda")


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
def test_cuda_scores_like_the_cpu(stored):
    versions, batcher, examples = stored
    on_cpu, on_cuda = (
        probabilities(checkpoints.load(versions["train-plugin"], name), batcher, examples) for name in ("cpu", "cuda")
    )
    torch.testing.assert_close(on_cuda, on_cpu, atol=1e-2, rtol=0)
