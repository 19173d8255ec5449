"""What reruns, and what survives a failure."""

import os

import pytest

from numkb.config.settings import Settings
from numkb.config.yaml_file import setting_names
from numkb.engine.plan import plan
from numkb.engine.scheduler import run_steps
from numkb.errors import NumkbError
from numkb.runs.preflight import adapted_to_steps, check
from numkb.storage import source_files
from numkb.storage.store import Store
from numkb.tasks.dag import DAG, PLANNER, STEPS, select
from tests.helpers import PLANNING, ntriples, settings_for, world

KB = ntriples(*world(6)[0])
UNTIL_GRAPH = select(until="graph")


def ran(outcomes):
    return [name for name, outcome in outcomes.items() if not outcome.reused]


def test_an_unchanged_dump_is_not_read_again(build, monkeypatch):
    built = build(KB, "graph")
    monkeypatch.setattr(source_files, "sha256_of", lambda path: pytest.fail("the dump was read"))
    assert ran(run_steps(built.settings, built.store, UNTIL_GRAPH)) == []


def test_a_moved_or_touched_dump_reruns_nothing(build, tmp_path):
    built = build(KB, "graph")
    moved = built.dump.rename(tmp_path / "kb.nt")
    os.utime(moved, (1, 1))
    assert ran(run_steps(settings_for(moved, runtime={"workers": 1}), built.store, UNTIL_GRAPH)) == []
    assert ran(run_steps(settings_for(moved), built.store, select(only="parse"))) == ["parse"]


def test_a_change_that_leaves_a_table_the_same_stops_there(build):
    built = build(KB, "graph")
    built.dump.write_text("# a comment\n" + KB)
    assert ran(run_steps(built.settings, built.store, UNTIL_GRAPH)) == ["pull", "parse"]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"plugin": {"epochs": 1}}, {"train-plugin", "evaluate"}),
        ({"subgraphs": {"nodes": 30}}, {"subgraphs", "train-reasoner", "train-plugin", "evaluate"}),
        ({"gnn": {"layers": 1}}, {"pretrain-gnn", "pretrain-transformer", "train-plugin", "evaluate"}),
        (
            {"seed": 1},
            {step.name for step in STEPS.values() if step.flow != "prepare"} - {"pretrain-complex", "pretrain-planner"},
        ),
        ({"tuning": {"epochs": 1}}, {"train-planner", "evaluate"}),
        ({"compose": PLANNING["compose"] | {"seed": 1}}, {"compose", "evaluate"}),
        ({"runtime": {"device": "cpu"}, "pull": {"retries": 1}}, set()),
    ],
)
def test_a_setting_outdates_only_what_depends_on_it(copied, change, expected):
    planning = {name: PLANNING[name] for name in ("compose", "planner")}
    settings = settings_for(copied / "kb.nt", questions={"path": str(copied / "questions")}, **planning | change)
    planned = plan(settings, Store(copied / ".numkb"), select())
    assert {name for name, state in planned.items() if isinstance(state, str)} == expected


def test_every_setting_is_in_some_key_or_cannot_change_a_result():
    limited = Settings(questions={"ordinal_labels": 58})
    keyed = {path for step in (*DAG.steps.values(), *DAG.under(limited).values()) for path in step.settings}
    by_content = (
        "pull.",
        "encoder.",
        "questions.path",
        "bases.",
        "base_model.path",
        "base_training.files",
        "base_training.encoder",
        "pretraining.text",
        *(f"labels.{n}" for n in ("files", "starter", "wikipedia", "tests")),
        *(f"normalise.{n}" for n in ("profile", "languages", "names", "keep", "numeric", "text", "units")),
    )
    loose = [name for name in setting_names(Settings) if not keyed & {name, name.split(".")[0]}]
    by_steps = (
        "planner.",
        "compose.enabled",
        "kb_labels.source",
        "kb_labels.train",
        "probing.models",
        "finetuning.models",
        "unsupervised.enabled",
    )
    assert [name for name in loose if not name.startswith((*by_content, *by_steps, "runtime."))] == []


def test_a_failed_step_leaves_no_version_and_harms_no_earlier_one(build):
    built = build(KB, "graph")
    before = built.table("normalise", "values")
    built.dump.write_text(ntriples("x:a x:knows x:b"))
    with pytest.raises(NumkbError, match="no usable numbers"):
        run_steps(built.settings, built.store, UNTIL_GRAPH)
    assert built.store.versions("normalise") == [built["normalise"]]
    assert built.table("normalise", "values").equals(before)
    assert list((built.store.root / "work").iterdir()) == []


def test_all_missing_inputs_are_named_before_any_work(tmp_path):
    settings = settings_for("a.nt", "b.nt", questions={"path": "c"}, encoder={"name": "./d"})
    with pytest.raises(NumkbError, match=r"(?s)4 problems.*a\.nt.*b\.nt.*Questions c.*encoder \./d"):
        check(settings, Store(tmp_path), select())


def test_an_encoder_that_cannot_be_loaded_is_found_before_any_work(tmp_path):
    (tmp_path / "kb.nt").write_text(KB)
    (tmp_path / "config.json").write_text('{"model_type": "roberta"}')
    with pytest.raises(NumkbError, match=r"cannot be loaded.*encoder\.name"):
        check(settings_for(tmp_path / "kb.nt", encoder={"name": str(tmp_path)}), Store(tmp_path / "s"), select())


def test_only_refuses_to_build_what_comes_before(tmp_path):
    (tmp_path / "kb.nt").write_text(KB)
    with pytest.raises(NumkbError, match="pull is out of date"):
        check(settings_for(tmp_path / "kb.nt"), Store(tmp_path / "s"), select(only="graph"))


def test_the_index_is_made_for_a_program_that_does_not_know_of_it(build):
    built = build(ntriples(*world(4)[0]), "graph")
    assert "index" in check(built.settings, built.store, select(only="questions"), load=False)
    released_steps = DAG.select(["pull", "parse", "normalise", "graph", "questions"])
    assert list(run_steps(built.settings, built.store, released_steps))[-2:] == ["index", "questions"]


def test_selections():
    assert select(until="train-planner", start="atlas").forced == {"atlas"}
    assert select(until="graph", start="normalise").forced == {"normalise", "graph"}
    assert select(until="number-graphs").steps == ("pull", "parse", "normalise", "number-graphs")
    with pytest.raises(NumkbError, match="Did you mean normalise"):
        select(only="normalize")
    with pytest.raises(NumkbError, match="nothing between"):
        select(until="parse", start="graph")


def test_steps_that_are_run_alone_do_without_a_planner_that_was_never_made(build):
    built = build(ntriples(*world(4)[0]), "graph", planner={"enabled": None})
    asked_for = built.settings.changed({"planner.enabled": True})
    assert not adapted_to_steps(built.settings, built.store, ["train-plugin", "evaluate"]).plans
    assert adapted_to_steps(built.settings, built.store, ["evaluate"], PLANNER).plans
    assert adapted_to_steps(built.settings, built.store, ["train-planner"]).plans
    assert adapted_to_steps(asked_for, built.store, ["evaluate"]).plans
