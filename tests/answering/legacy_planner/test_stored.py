"""A planner that the first release stored answers as that release did, right or wrong."""

import json

import numpy as np
import pytest
from safetensors.numpy import save_file

from numkb import Model
from numkb.answering.legacy_planner.cutoffs import load_cutoffs
from numkb.answering.legacy_planner.relation_classifier import RelationClassifier
from numkb.engine.runner import run_step, versions_of
from numkb.engine.scheduler import run_selection
from numkb.runs.upstream_versions import as_last_run, on_base_model
from numkb.storage.store import Store
from numkb.storage.tables import read_table
from numkb.tasks.dag import DAG
from tests.helpers import released, released_store


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return Store(released_store(tmp_path_factory.mktemp("released")))


@pytest.fixture(scope="module")
def model(store):
    return Model(store.root, "production")


@pytest.mark.parametrize(("question", "expected"), released("replies").items())
def test_it_gives_the_released_reply(model, question, expected):
    reply = model.ask(question)
    said = {"answers": [each.name for each in reply], "values": list(reply.values)}
    assert said | {"program": list(reply.program), "reason": reply.reason} == expected


@pytest.mark.parametrize("text", ["?", "中文", "1e99 " * 300, "{x} <b>\x01\x02 Land3's", "0th largest town"])
def test_any_text_gets_a_reply(model, text):
    reply = model.ask(text)
    assert bool(reply) != bool(reply.reason)
    json.dumps(reply.as_json(), allow_nan=False)


def test_what_its_tuning_stored_still_counts(model, tmp_path):
    planner = model._answerer._planner
    env, borders = planner.env, planner.env.schema.relation_names.index("borders")
    question, edge_types = env.read("towns in Land3"), 2 * env.schema.vocabulary.relations
    bias = np.where(np.arange(edge_types) == 2 * borders, 9, 0).astype(np.float32)
    weight = np.zeros((env.words.of(["a"]).shape[1], edge_types), np.float32)
    save_file(
        dict(zip(released("weights")["relation classifier"], (bias, weight), strict=True)),
        tmp_path / "hunch.safetensors",
    )
    programs = RelationClassifier.load(tmp_path).added(planner.searcher.search(question)[:1], question, env)
    assert [each.state.program[1].argument // 2 for each in programs[:2]] == [
        env.schema.relation_names.index("country"),
        borders,
    ]
    (tmp_path / "cutoffs.json").write_text('[{"kind": 0, "attribute": 1, "above": 5.0}]')
    assert load_cutoffs(tmp_path) == {(0, 1): 5.0}


def test_it_is_scored_again_as_it_was(store):
    def hits(version):
        predictions = read_table(version / "predictions.parquet").filter(model="planner")
        return predictions.select("source", "id", "hit").sort("source", "id").rows()

    before, (settings, earlier) = store.current("evaluate"), as_last_run(store, "evaluate")
    again = run_step(DAG.under(settings)["evaluate"], settings, store, versions_of(earlier))
    assert again.version != before.manifest.version
    assert hits(store.get("evaluate", again.version)) == hits(before)


def test_its_versions_given_to_a_new_tuning_lead_to_the_base_model(tmp_path):
    store = Store(released_store(tmp_path))
    settings, earlier = as_last_run(store, "train-planner")
    settings = settings.changed({"tuning.rounds": 0})

    def run(step, done):
        return run_step(step, settings, store, versions_of(done))

    selection, earlier = on_base_model(store, DAG.select(["train-planner"]), earlier)
    made = run_selection(settings, store, selection, run, earlier)
    assert list(made) == ["index", "pretrain-planner", "train-planner"]
    reply = Model(store.root, made["train-planner"].version).ask("which town in Land1 has the largest population")
    assert reply and reply.sparql
