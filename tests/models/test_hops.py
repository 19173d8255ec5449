"""Ranking after each hop, and the rule that it is compared with. `test_reasoners` holds it to the shared contract."""

import re
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.rule import Rule, answer, main
from numkb import Model, NumkbError
from numkb.answering.reasoner.examples import Batcher, Example
from numkb.answering.reasoner.predictions import Prediction
from numkb.engine import checkpoints
from numkb.engine.scheduler import run_steps
from numkb.kb.vectors import SchemaVectors
from numkb.models.device import seeded
from numkb.models.plugin.hops import HopPlugin, _evidence, _Hop
from numkb.models.plugin.soft_ranking import Outcome, _advised, beaten_by
from numkb.models.reasoners import REASONERS
from numkb.models.reasoners.base import Shape, answer_loss
from numkb.models.segments import segment_max
from numkb.nn import Dataset, attach
from numkb.storage.store import Store
from numkb.storage.subgraph import Subgraph
from numkb.storage.tables import read_table
from numkb.tasks.dag import select
from numkb.tasks.train.labels import joined
from tests.helpers import settings_for, write_questions
from tests.models.test_reasoners import RELATIONS, SHAPE, WIDTH, example, normal


@settings(max_examples=40)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 4), st.floats(0, 1, width=32)), max_size=20))
def test_the_running_sums_equal_a_comparison_of_all_pairs(rows):
    rows = sorted(rows)
    distinct = sorted({row[:2] for row in rows})
    group = torch.tensor([row[0] for row in rows], dtype=torch.int64)
    rank = torch.tensor([distinct.index(row[:2]) + 1 for row in rows], dtype=torch.int64)
    expected = [
        [sum(w for g, v, w in rows if g == own and sign * v > sign * value) for sign in (1, -1)]
        for own, value, _ in rows
    ]
    found = beaten_by(torch.tensor([row[2] for row in rows]), group, rank, 4)
    torch.testing.assert_close(found, torch.tensor(expected, dtype=torch.float32).view(-1, 2))


def small(name):
    rng = np.random.default_rng(0)
    schema = SchemaVectors(normal(rng, RELATIONS, WIDTH), normal(rng, 2, WIDTH), normal(rng, 3, WIDTH))
    examples, labels = zip(*(example(rng, number) for number in (1, 3, 5)), strict=True)
    with seeded(0):
        model = HopPlugin(REASONERS[name](Shape(entity_width=0, **SHAPE)), WIDTH, 2).eval()
    return model, Batcher(schema, normal(rng, 6, WIDTH))(examples), joined(labels)


@pytest.mark.parametrize(("name", "hops"), [("nsm", 2), ("graftnet", 2), ("rearev", 2), ("linear", 1)])
def test_the_answers_alone_reach_every_hops_gate_and_the_choice(name, hops):
    model, batch, labels = small(name)
    answer_loss(model(batch).log_probs, labels.answers, batch).sum().backward()
    assert (model.gate[-1].bias.grad != 0).tolist() == [True] * hops
    contest = model.contest
    for each in (contest.wanted.weight, contest.direction.weight, contest.log_sharpness, contest.margin):
        assert each.grad.isfinite().all() and each.grad.any()
    assert any(each.grad is not None and each.grad.any() for each in model.finder.parameters())


@pytest.mark.parametrize(("hops", "problem"), [(1, "more hops"), (3, "fewer hops")])
def test_a_walk_must_make_the_hops_that_it_declares(hops, problem):
    model, batch, _ = small("nsm")
    model.reasoner.walk_length = hops
    with pytest.raises(NumkbError, match=problem):
        HopPlugin(model.reasoner, WIDTH, 2)(batch)


@pytest.mark.parametrize(("best", "gates", "onward"), [(3, (9, -9), True), (2, (9, -9), False), (3, (-9, 9), False)])
def test_the_evidence_tells_an_answer_a_step_on_from_the_winner(best, gates, onward):
    """The topic leads to 1 and 2, of which 2 wins and leads to 3."""
    rng, none = np.random.default_rng(0), np.empty(0, np.int64)
    edges, values = np.array([[0, 0, 2], [0, 0, 0], [1, 2, 3]]), np.array([[1, 2], [0, 0], [0, 1]])
    graph = Subgraph(np.arange(4), 1, *edges, none, none, np.array([0]), *values)
    asked = Example("the largest", normal(rng, WIDTH), normal(rng, 2, WIDTH), graph, values[2])
    batch = Batcher(SchemaVectors(*normal(rng, 3, 1, WIDTH)), normal(rng, 2, WIDTH))([asked])
    before, after = torch.tensor([[0, 0.5, 0.5, 0], [0, 0, 1, 0]]).log()
    hops = [_Hop(before, torch.tensor([float(gate)]), Outcome(after, None, torch.tensor([0.0, 1]))) for gate in gates]
    support, found = _evidence(batch, hops, torch.eye(4)[best].log())
    assert (support.round().tolist(), found.tolist()) == ([0, 1], [onward])


def test_a_run_that_ranks_once_among_candidates_shows_the_value(copied, trained):
    sections = {"questions": {"path": str(copied / "questions")}, "plugin": {"compare": "candidates", "epochs": 2}}
    run_steps(settings_for(copied / "kb.nt", **sections), Store(copied / ".numkb"), select(until="train-plugin"))
    country, towns = list(trained.towns.items())[20]
    best = Model(copied / ".numkb").ask("what is the largest town in Land20", [country])[0]
    assert (best.iri, best.evidence.entity, best.evidence.attribute) == (towns[-1], best.name, "population")
    assert checkpoints.config_of(Store(copied / ".numkb").current("train-plugin"))["model"] == "candidate-plugin"


@pytest.mark.parametrize("end", [0, 1])
def test_the_modules_choose_the_attribute_and_its_end_among_the_believed_values(end):
    _, batch, _ = small("nsm")
    believed = batch.value_node % 3 > 0

    def ranker(batch, kept):
        """Asks for one end of each question's second attribute."""
        assert believed[kept].all()
        signed, group = batch.value_rank[kept] * (1 - 2 * end), batch.value_group[kept]
        wanted = (signed == segment_max(signed, group, 6)[group]) & (group % 2 == 1)
        return None, torch.where(wanted, 0.8, 1e-9).log()

    ranker.described = True
    choice, asked = _advised(batch, torch.zeros(6, 2), ranker, believed)
    assert choice.exp().view(3, 4)[:, 2 + end].tolist() == pytest.approx([1, 1, 1], abs=0.01)
    assert asked.sigmoid().tolist() == pytest.approx([0.8] * 3)


def test_pretrained_modules_answer_ordinal_questions_with_no_label(copied, trained):
    settings = settings_for(copied / "kb.nt", questions={"path": str(copied / "questions"), "ordinal_labels": 0})
    with pytest.raises(NumkbError, match="leaves nothing to train on"):
        run_steps(settings, store := Store(copied / ".numkb"), select(until="train-reasoner"))
    plain = [
        {"id": text, "question": text, "topic_entities": [country], "answers": towns}
        for number, (country, towns) in enumerate(trained.towns.items())
        for text in (f"which towns lie in Land{number}", f"what is a town in Land{number}")
    ]
    write_questions(copied / "questions" / "train.jsonl", plain)
    found = run_steps(settings, store, select())
    asked = read_table(store.get("evaluate", found["evaluate"].version) / "predictions.parquet")
    hits = dict(asked.filter(kind="ordinal").group_by("model").agg(pl.mean("hit")).rows())
    assert hits["plugin"] > hits["reasoner"] + 0.1


def test_attach_chooses_the_form(trained):
    dataset, reasoner = Dataset(trained.folder / ".numkb", "dev", source="given"), small("nsm")[0].reasoner
    assert attach(reasoner, dataset, each_hop=True).ranker.described
    with pytest.raises(NumkbError, match="cannot be combined"):
        attach(reasoner, dataset, each_hop=True, among_candidates=False)


@pytest.mark.parametrize(
    ("text", "rule", "expected"),
    [
        ("the largest", Rule(0.1, False), 13),
        ("the largest", Rule(0.1, True), 11),
        ("the smallest", Rule(0.1, True), 12),
        ("the largest", Rule(0.001, True), 14),
        ("which", Rule(0.1, False), 11),
    ],
)
def test_the_rule_sorts_the_candidates_by_the_nearest_attribute(text, rule, expected):
    none, places = np.empty(0, np.int64), np.arange(1, 5)
    graph = Subgraph(np.arange(10, 15), 1, none, none, none, places, np.array([0, 0, 1, 0]), *[none] * 4)
    values = {"value_nodes": np.tile(places, 2), "value_groups": np.repeat([0, 1], 4)}
    graph = replace(graph, values=np.array([5.0, 3, 7, 9, 1, 8, 2, 0]), **values)
    prediction = Prediction(places, graph.nodes[places], np.array([0.5, 0.3, 0.19, 0.01]), none, False)
    assert answer(Example(text, none, none, graph), prediction, rule) == expected


def test_the_rule_starts_from_the_evaluated_reasoner_and_improves_on_it(trained, capsys):
    main(["--store", str(store := trained.folder / ".numkb")])
    alone, ruled = re.search(r"generated, all .*: (.*) alone, (.*) by the rule", capsys.readouterr().out).groups()
    scores = read_table(Store(store).current("evaluate") / "scores.parquet").filter(split="test", kind="all")
    assert alone == f"{scores.filter(model='reasoner', source='generated')['hits_at_1'].item():.1f}"
    assert float(ruled) > float(alone)
