"""The paper's experiments, end to end on a small KB with short schedules."""

import base64
import csv
import json
import re
import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import polars as pl
import pytest
from matplotlib.image import imread

from numkb.config.settings import Settings
from numkb.errors import NumkbError
from numkb.reports.experiments.grid import PAPERS, trials
from numkb.reports.experiments.report import write_report
from numkb.reports.experiments.tables import spread
from numkb.runs.trials import run_trial
from numkb.storage.store import Store
from tests.helpers import numkb

SHORT = [f"{name}.epochs=1" for name in ("gnn", "transformer", "complex", "reasoner", "plugin")]
SHORT += ["planner.enabled=false"]
SHORT += ["complex.least_updates=5", "reasoner.batch_size=64", "plugin.batch_size=64", "transformer.batch_size=64"]


@pytest.fixture(scope="module")
def made(trained, tmp_path_factory):
    folder = shutil.copytree(trained.folder, tmp_path_factory.mktemp("grid") / "copy")
    command = ["reproduce", *trained.command[1:], *(f"--set={each}" for each in SHORT)]
    done = numkb(*command, "--seeds=1", "--out=report", cwd=folder)
    return SimpleNamespace(folder=folder, command=command, done=done, store=Store(folder / ".numkb"))


def rows_of(path):
    with path.open(encoding="utf-8") as file:
        return {row[0]: row[1:] for row in csv.reader(file)}


def test_every_table_and_plot_is_written_and_agrees_with_the_stored_scores(made):
    report = made.folder / "report"
    assert (report / "report.md").read_text("utf-8") in made.done.stdout
    assert rows_of(report / "table1.csv")["given"][:3] == ["21 / 15", "4 / 4", "5 / 5"]
    table2 = rows_of(report / "table2-generated.csv")
    assert list(table2)[1:] == ["Linear, one hop", "GRAFT-Net", "EmbedKGQA", "NSM", "ReaRev"]
    assert [len(rows_of(report / f"{name}.csv")) - 1 for name in ("table3", "figure2")] == [6, 8]
    assert all(imread(report / f"{name}.png").std() > 0.05 for name in ("table2", "figure2", "figure3"))

    versions = dict(
        each.split("@") for each in json.loads((report / "versions.json").read_text())["table2, EmbedKGQA, seed 0"]
    )
    scores = pl.read_parquet(made.store.get("evaluate", versions["evaluate"]) / "scores.parquet")
    stored = scores.filter(split="test", source="generated", kind="all")["hits_at_1"]
    assert table2["EmbedKGQA"][:2] == [f"{each:.1f}" for each in stored]
    assert "pretrain-complex" in versions


def test_shared_steps_run_once_and_a_second_seed_adds_a_spread(made):
    assert [made.done.stderr.count(f" {step}: started") for step in ("subgraphs", "train-reasoner")] == [0, 5]
    again = numkb(*made.command, "--part=figure3", "--seeds=2", cwd=made.folder)
    assert again.stderr.count("started") == 2
    assert "2 seeds" in again.stdout and " ± " in again.stdout


def test_the_model_in_use_is_that_of_the_unchanged_settings(made):
    settings = made.store.current("train-plugin").manifest.settings
    assert (settings["plugin"]["pretrained"], settings["plugin"]["compare"]) == (True, "hops")
    assert (settings["gnn"]["layers"], settings["gnn"]["position"]) == (2, True)


def test_each_part_is_an_artifact_with_its_plot(made):
    with closing(sqlite3.connect(made.store.root / "prefect" / "prefect.db")) as database:
        rows = database.execute("SELECT key, data FROM artifact WHERE key LIKE 'reproduce%' ORDER BY created DESC")
        artifacts = {key: json.loads(data) for key, data in rows}
    assert set(artifacts) == {f"reproduce-{part}" for part in PAPERS}
    plot = re.search(r"base64,(.*)\)", artifacts["reproduce-figure2"])[1]
    assert base64.b64decode(plot) == (made.folder / "report" / "figure2.png").read_bytes()


def test_the_curve_of_labels_trains_on_no_generated_question_and_pretrains_on_no_given_one(made, tmp_path, monkeypatch):
    monkeypatch.setattr("numkb.reports.experiments.grid.LABELS", (1, 4, None))
    settings = Settings.model_validate(next(made.store.runs()).settings)
    results = [run_trial(each, settings, made.store) for each in trials(settings, ["labels"], 1)]
    write_report(results, tmp_path)
    curve = rows_of(tmp_path / "labels.csv")
    assert list(curve) == ["ordinal labels", "1", "4", "15"]
    assert float(curve["4"][3]) == pytest.approx(float(curve["4"][2]) - float(curve["4"][1]))
    assert imread(tmp_path / "labels.png").std() > 0.05
    assert [each.count("train-reasoner", "training questions") for each in results[::2]] == [1, 4, 15]
    assert ["pretrain-gnn" in each.versions for each in results] == [False, True] * 3
    assert len({each.versions["pretrain-transformer"].manifest.version for each in results[1::2]}) == 1
    questions, graphs = (results[-1].versions[step] for step in ("questions", "question-graphs"))
    asked = pl.read_parquet(graphs / "graphs.parquet")["question"]
    assert set(pl.read_parquet(questions / "questions.parquet")[asked]["source"]) == {"generated"}


def test_mistakes_are_found_before_any_work(made):
    assert "is not an empty folder" in numkb(*made.command, "--out=report", cwd=made.folder, check=False).stderr
    with pytest.raises(NumkbError, match="Did you mean figure2"):
        trials(Settings(), ["figure 2"], 1)
    with pytest.raises(NumkbError, match="Give some with --questions"):
        trials(Settings(), ["labels"], 1)


def test_a_kb_too_large_for_complex_costs_only_embedkgqas_row(made, monkeypatch):
    monkeypatch.setattr("numkb.tasks.pretrain.complex.MOST_ENTITIES", 10)
    settings = Settings.model_validate(next(made.store.runs()).settings).changed({"complex.dim": 3})
    results = {each.label: run_trial(each, settings, made.store) for each in trials(settings, ["table2"], 1)}
    assert [label for label, result in results.items() if result is None] == ["EmbedKGQA"]


def test_spread():
    assert [spread(each) for each in ([], [None], [1], [1, 2, 6])] == ["–", "–", "1.0", "3.0 ± 2.6"]
