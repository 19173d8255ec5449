"""The numerical modules, and the models that a run stores."""

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.torch import load_file

from numkb import Model, NumkbError
from numkb.engine import checkpoints
from numkb.engine.scheduler import run_steps
from numkb.models.device import seeded
from numkb.models.numgnn import NumGNN, triplet_gaps, triplet_loss
from numkb.models.order import fit_line, order_kept
from numkb.nn import Dataset, attach
from numkb.storage.store import Store
from numkb.storage.tables import read_table
from numkb.tasks.dag import select
from tests.helpers import X, documented_code, settings_for

EDGES = {"greater": torch.lt, "equal": torch.eq, "less": torch.gt}


@settings(max_examples=30)
@given(
    st.lists(st.integers(1, 9), min_size=1, max_size=3),
    st.lists(st.sampled_from(sorted(EDGES)), min_size=1, unique=True),
    st.booleans(),
)
def test_numgnn_equals_the_dense_form_of_equations_1_to_3(sizes, edges, position):
    with seeded(0):
        gnn, vectors = NumGNN(width=6, dim=4, layers=2, edges=edges, position=position), torch.randn(9, 6)
    rows = torch.arange(max(sizes)).repeat(len(sizes), 1)
    found = gnn(vectors, rows, rows < torch.tensor(sizes)[:, None])
    for graph, size in enumerate(sizes):
        values, numbers = gnn.project(vectors[:size]), torch.arange(size)
        adjacency = {edge: compare(numbers[:, None], numbers).float() for edge, compare in EDGES.items()}
        for layer in gnn.layers:
            total = layer.own(values)
            for edge in edges:
                weights = adjacency[edge] * layer.gate[edge](values).sigmoid().T
                total += weights @ layer.message[edge](values) / adjacency[edge].sum(1, keepdim=True).clamp(min=1)
            if position:
                total += layer.position * (adjacency["greater"].sum(1, keepdim=True) / max(1, size - 1) - 0.5)
            values = total.relu()
        torch.testing.assert_close(found[graph, :size], values)


def test_the_triplet_loss_rewards_order():
    angles = torch.tensor([[0.0, 0.5, 3.0], [0.0, 3.0, 0.5]])
    values, mask = torch.stack([angles.cos(), angles.sin()], 2), torch.ones(1, 3, dtype=torch.bool)
    ordered, swapped = (triplet_loss(triplet_gaps(each[None], mask, torch.rand(1, 4, 3)), 0.5) for each in values)
    assert ordered == 0 < swapped


def test_order_is_kept_only_where_it_is():
    scores = torch.tensor([[1, 2, 3, 4], [1, 3, 2, 4], [2, 1, 3, 4], [4, 3, 2, 1], [1, 1, 2, 3], [1, 2, 0, 0.0]])
    mask = torch.arange(4) < torch.tensor([4, 4, 4, 4, 4, 2])[:, None]
    kept = torch.stack(order_kept(scores, mask), 1).int().tolist()
    assert kept == [[1, 1, 1], [1, 1, 0], [1, 0, 0], [0, 0, 0], [1, 0, 0], [1, 1, 1]]


def test_the_line_finds_a_reversed_order_under_noise_and_none_in_noise_alone():
    with seeded(0):
        noise, mask = torch.randn(2, 50, 10, 3), torch.ones(50, 10, dtype=torch.bool)
    hidden = torch.cat([noise, noise[..., :1] - torch.arange(10)[:, None] / 100], 3)
    shares = [order_kept(test @ fit_line([(train, mask)]), mask)[2].float().mean() for train, test in (hidden, noise)]
    assert shares == [1, 0]


@pytest.fixture(scope="module")
def stored(trained):
    store = Store(trained.folder / ".numkb")
    return store.lineage(store.current("evaluate"))


def rerun(folder, **sections):
    settings = settings_for(folder / "kb.nt", questions={"path": str(folder / "questions")}, **sections)
    outcomes = run_steps(settings, store := Store(folder / ".numkb"), select())
    return {name: store.get(name, each.version) for name, each in outcomes.items()}


def unchanged(versions, step, part):
    before, after = (load_file(versions[each] / checkpoints.WEIGHTS) for each in (step, "train-plugin"))
    return [torch.equal(tensor, after[f"{part}.{name}"]) for name, tensor in before.items()]


def test_the_pretrained_modules_and_the_reasoner_stay_frozen_while_its_copy_trains_on(stored):
    assert all(unchanged(stored, "pretrain-gnn", "ranker.gnn"))
    assert all(unchanged(stored, "pretrain-transformer", "ranker.transformer"))
    assert all(unchanged(stored, "train-reasoner", "reasoner"))
    assert not any(unchanged(stored, "train-reasoner", "finder")[:3])


def test_pretraining_keeps_the_order_and_finds_the_smallest_as_well_as_the_largest(stored):
    gnn, transformer = (stored[step].manifest.counts for step in ("pretrain-gnn", "pretrain-transformer"))
    assert gnn["extremes kept %"] >= 99 and gnn["whole order kept %"] >= 95
    assert min(transformer["test largest found %"], transformer["test smallest found %"]) >= 85


def test_the_papers_form_trains_the_reasoner_with_the_plug_in(copied):
    versions = rerun(
        copied,
        gnn={"edges": ["greater"], "position": False, "epochs": 1},
        transformer={"epochs": 1},
        reasoner={"both_directions": False, "entities": "names", "epochs": 3},
        plugin={"compare": "all", "epochs": 2},
    )
    first, second = read_table(versions["train-plugin"] / "history.parquet")["loss"]
    assert second < first
    assert not any(unchanged(versions, "train-reasoner", "reasoner")[:3])
    reply = Model(copied / ".numkb").ask("which country borders Land3")
    assert reply[0].iri in {f"{X}country{number}" for number in (1, 2, 4, 5)}


def test_without_the_plug_in_the_reasoner_is_scored_and_asked_alone(copied, trained):
    versions = rerun(copied, plugin={"enabled": False})
    assert not {"pretrain-gnn", "question-graphs", "train-plugin"} & set(versions)
    assert set(read_table(versions["evaluate"] / "scores.parquet")["model"]) == {"reasoner"}
    reply = Model(copied / ".numkb").ask(question := "what is the largest town in Land3")
    assert reply.as_json() == Model(trained.folder / ".numkb", "train-reasoner").ask(question).as_json()
    assert reply[0].iri in trained.towns[X + "country3"]  # It reads no number, so any of these towns may come first.
    assert {answer.evidence for answer in reply} == {None}
    with pytest.raises(NumkbError, match=r"no step train-plugin, because plugin\.enabled is false"):
        select(only="train-plugin").under(settings_for("kb.nt", plugin={"enabled": False}))


def test_the_documented_example_gives_a_users_reasoner_the_plug_in(copied, monkeypatch):
    monkeypatch.chdir(copied)
    with seeded(0):
        exec(documented_code("python.md")["The plug-in on your own reasoner"], names := {})
    test, model = names["test"], names["model"]
    batches = [test.collate([test[row]]) for row, kind in enumerate(test.questions["kind"]) if kind == "ordinal"]
    alone, attached = (
        sum(bool(labels.answers[each(batch).log_probs.argmax()]) for batch, labels in batches) / len(batches)
        for each in (model.reasoner, model)
    )
    assert attached > alone + 0.2
    assert names["hits"] >= attached * len(batches)
    assert names["walker"](batches[0][0]).support.any()


def test_the_dataset_and_attach_explain_mistakes(trained):
    store = trained.folder / ".numkb"
    with pytest.raises(NumkbError, match="Did you mean train"):
        Dataset(store, "training")
    given = Dataset(store, "dev", source="given")
    assert given.questions["id"].to_list() == ["q15", "q16", "q17", "q18"]
    with pytest.raises(NumkbError, match="must subclass"):
        attach(torch.nn.Linear(1, 1), given)
