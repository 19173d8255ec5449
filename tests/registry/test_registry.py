"""Aliases, cards, differences and exports."""

import json
import shutil

import pytest
from typer.testing import CliRunner

from numkb import Model, NumkbError
from numkb.cli import app
from numkb.engine.runner import versions_of
from numkb.engine.scheduler import run_steps
from numkb.registry import comparison
from numkb.registry.gc import collect
from numkb.registry.names import model_version
from numkb.registry.promotion import drop, promote, promote_if_no_worse, roll_back
from numkb.reports.card import card
from numkb.storage.aliases import read_alias
from numkb.storage.lineage import best_model
from numkb.storage.store import Store
from numkb.storage.tables import read_table
from numkb.storage.verify import verify
from numkb.tasks.dag import select
from tests.helpers import X, flip_a_bit, json_lines, numkb, released_store, silent_base_model, world

QUESTION = "which town in Land3 has the largest population"


@pytest.fixture(scope="module")
def history(tiny, tmp_path_factory):
    """A store, and the versions of its runs in order: a fair model, a silent one, and one of another KB."""
    folder = tmp_path_factory.mktemp("history")
    store, other = Store(shutil.copytree(tiny.store.root, folder / "store")), folder / "other.nt"
    other.write_text(tiny.dump.read_text().replace(X + "town", X + "village"))
    changes = {
        "other": {"pull.dumps": [str(other)], "planner.enabled": False, "plugin.enabled": False},
        "poor": {"base_model.path": silent_base_model(folder / "silent"), "tuning.beam": 4},
    }
    runs = {name: run_steps(tiny.settings.changed(each), store, select()) for name, each in changes.items()}
    return store, {name: versions_of(each) for name, each in ({"fair": tiny.outcomes} | runs).items()}


@pytest.fixture
def store(history, tmp_path):
    return Store(shutil.copytree(history[0].root, tmp_path / ".numkb"))


@pytest.fixture
def runs(history):
    return history[1]


@pytest.fixture
def models(store, runs):
    return {name: best_model(store, versions) for name, versions in runs.items()}


def test_an_alias_moves_to_a_better_model_and_not_to_a_worse(store, runs, models):
    assert promote_if_no_worse(store, "production", runs["poor"]).endswith("it is the first model.")
    assert promote_if_no_worse(store, "production", runs["fair"]).startswith(f"production moved to {models['fair']}")
    scores = {
        name: read_table(store.get("evaluate", runs[name]["evaluate"]) / "predictions.parquet")
        .filter(split="dev", model="planner")["hit"]
        .sum()
        for name in ("fair", "poor")
    }
    said = promote_if_no_worse(store, "production", runs["poor"])
    assert said.startswith(f"production stays at {models['fair']}")
    assert f"it gets {scores['poor']} of " in said and said.endswith(f"right, against {scores['fair']}.")
    assert model_version(store, "production") == models["fair"]
    assert model_version(store) == models["poor"]


def test_asking_the_holder_gives_what_its_own_evaluation_did_and_a_tie_does_not_swap_back(
    store, runs, models, monkeypatch
):
    stored = comparison.compare(store, runs["poor"], "planner", models["fair"])
    monkeypatch.setattr(comparison, "evaluation_of", lambda *_: None)
    assert comparison.compare(store, runs["poor"], "planner", models["fair"]) == stored
    monkeypatch.setattr(comparison, "compare", lambda *_: (0, "a tie"))
    said = [promote_if_no_worse(store, "production", runs[name]).split()[1] for name in ("fair", "poor", "fair")]
    assert said == ["moved", "moved", "stays"]


def test_a_slow_run_on_an_older_dump_does_not_take_the_alias_back(store, runs, models):
    promote_if_no_worse(store, "production", runs["other"])
    assert "a newer dump was pulled" in promote_if_no_worse(
        store, "production", runs["fair"], models["fair"].manifest.created
    )


def test_another_kb_never_takes_an_alias_over(store, runs, models):
    promote_if_no_worse(store, "production", runs["poor"])
    assert "it is of another KB" in promote_if_no_worse(store, "production", runs["other"])
    assert promote_if_no_worse(store, "villages", runs["other"]).startswith("villages moved")
    assert [model_version(store, name) for name in ("production", "villages")] == [models["poor"], models["other"]]


def test_a_choice_by_hand_outlasts_runs_that_make_nothing_new(store, runs, models, monkeypatch):
    monkeypatch.setattr(comparison, "compare", lambda *_: pytest.fail("the models were compared"))
    promote_if_no_worse(store, "production", runs["fair"])
    promote(store, "production", models["other"])
    assert all("set by hand" in promote_if_no_worse(store, "production", runs[name]) for name in ("fair", "poor"))
    assert roll_back(store, "production") == f"production moved back from {models['other']} to {models['fair']}."
    assert "set by hand" in promote_if_no_worse(store, "production", runs["other"])
    with pytest.raises(NumkbError, match="no earlier model"):
        roll_back(store, "production")
    drop(store, "production")
    assert read_alias(store, "production").model is None


def test_a_holder_that_cannot_be_loaded_keeps_its_alias(store, runs, models, monkeypatch):
    monkeypatch.setattr(comparison, "evaluation_of", lambda *_: None)
    promote_if_no_worse(store, "production", runs["poor"])
    flip_a_bit(store.lineage(models["poor"])["pretrain-planner"] / "model.safetensors")
    assert "model.safetensors has the wrong checksum" in promote_if_no_worse(store, "production", runs["fair"])
    assert read_alias(store, "production").refusals == []


def test_the_commands_promote_list_and_compare(store, models, tmp_path):
    numkb("promote", models["fair"].manifest.version[:7], cwd=tmp_path)
    listed = json_lines(numkb("ls", "train-planner", "--json", cwd=tmp_path).stdout)
    assert [(each["aliases"], each["current"]) for each in listed] == [(["production"], False), ([], True)]
    found = json.loads(numkb("diff", "production", "train-planner", "--json", cwd=tmp_path).stdout)
    assert {"name": "tuning.beam", "A": "16", "B": "4"} in found["settings"]
    assert [row["step"] for row in found["inputs"]] == ["pretrain-planner", "train-planner"]
    assert all(row["B"] < row["A"] for row in found["scores"] if row["kind"] == "all") and found["scores"]
    shown = numkb("diff", "production", models["other"], cwd=tmp_path).stdout
    assert all(word in shown for word in ("other.nt", "Counts", "different questions"))


def test_a_card_has_the_data_the_settings_the_scores_and_the_decisions(store, runs, models):
    promote_if_no_worse(store, "production", runs["fair"])
    text = card(store, models["fair"])
    scores = read_table(store.get("evaluate", runs["fair"]["evaluate"]) / "scores.parquet")
    (row,) = scores.filter(model="planner", split="test", source="composed", kind="all").to_dicts()
    assert f"| test | composed | all | {row['questions']} | {round(row['hits_at_1'], 1)} |" in text
    assert all(part in text for part in ("| kb.nt |", "| tuning.beam | 16 |", "holds it | it is the first model"))


def test_gc_keeps_what_an_alias_points_at_with_its_scores(store, runs, models):
    promote(store, "kept", models["other"])
    before = Model(store.root, str(models["other"])).ask("which towns lie in Land3")
    removed = dict(collect(store, keep=1, dry_run=False))
    assert set(removed) == {
        f"{step}@{runs['fair'][step]}" for step in ("pretrain-planner", "train-planner", "evaluate")
    }
    assert verify(store).problems == []
    assert "Scores" in card(store, model_version(store, "kept"))
    assert Model(store.root, "kept").ask("which towns lie in Land3").as_json() == before.as_json()
    assert {answer.iri.rstrip("0123456789_") for answer in before} - {X + "country"} == {X + "village"}


@pytest.mark.parametrize("step", ["train-planner", "train-plugin"])
def test_an_export_answers_alike_with_no_store_and_no_hub(store, runs, tmp_path, step):
    model = f"{step}@{runs['fair'][step]}"
    expected = Model(store.root, model).ask(QUESTION).as_json()
    numkb("export", model, "--out", "out", cwd=tmp_path)
    shutil.rmtree(store.root)
    moved = (tmp_path / "out").rename(tmp_path / "else where")
    assert verify(Store(moved)).problems == []
    assert f"Model card of `{model}`" in (moved / "README.md").read_text()
    assert list(moved.glob("versions/parse/*/*")) == list(moved.glob("versions/parse/*/manifest.json"))
    bare = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "hub"), "HF_HUB_CACHE": str(tmp_path / "hub")}
    found = json.loads(numkb("ask", QUESTION, "--json", "--store", moved, cwd=tmp_path, env=bare).stdout)
    assert [each["iri"] for each in found["answers"]] == [each["iri"] for each in expected["answers"]] != []
    for answer, original in zip(found["answers"], expected["answers"], strict=True):
        assert answer == original | {"probability": pytest.approx(original["probability"], abs=1e-4)}


def test_an_export_of_the_released_model_gives_the_right_answer(tmp_path):
    """Its weights are stored, so the answer owes nothing to how a short training turns out here."""
    store = released_store(tmp_path)
    CliRunner().invoke(app, ["export", "--store", str(store), "--out", str(tmp_path / "out")], catch_exceptions=False)
    shutil.rmtree(store)
    (answer,) = Model(tmp_path / "out").ask("which town in Land1 has the largest population")
    assert (answer.iri, answer.evidence.attribute_iri) == (world(5)[1][X + "country1"][-1], X + "population")
