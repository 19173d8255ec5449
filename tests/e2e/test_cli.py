"""The commands, run as a user runs them."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import numkb as package
from numkb.storage.store import Store
from numkb.storage.tables import read_table
from tests.helpers import X, json_lines, numkb, write_questions


def test_a_run_ends_with_results_and_a_command_that_works(trained):
    out = trained.first.stdout
    assert out.startswith("Ran 21 of 21 steps.")
    assert "Not understood:\n  1 bad line in the dump.\n    `numkb show parse` says why\n" in out
    assert all(word in out for word in ("Hits@1", "superlative", "ordinal"))
    assert "epoch 1/" in trained.first.stderr
    tip = shlex.split(out.partition("Try next:\n")[2].splitlines()[0])
    assert tip[:2] == ["numkb", "ask"]
    assert "the dump says" in numkb(*tip[1:], cwd=trained.folder).stdout


def test_a_second_run_does_nothing_and_says_so(trained, copied):
    done = numkb(*trained.command, cwd=copied)
    assert done.stdout.startswith("Nothing to do")
    assert len(json_lines(numkb("ls", "--json", cwd=copied).stdout)) == 21


def test_a_dry_run_says_why_and_changes_nothing(trained, copied):
    lines = numkb(*trained.command, "--set", "plugin.epochs=1", "--dry-run", cwd=copied).stdout.splitlines()
    assert [line.split(None, 2) for line in lines if " run " in line] == [
        ["train-plugin", "run", "plugin.epochs changed"],
        ["evaluate", "run", "after train-plugin"],
    ]
    assert len(list(Store(copied / ".numkb").runs())) == 1


def test_only_reruns_one_step_with_the_last_runs_settings_and_to_the_same_bytes(copied):
    done = numkb("run", "--only", "pretrain-gnn", cwd=copied)
    assert done.stdout.startswith("Ran 1 of 5 steps: pretrain-gnn.")
    assert len(Store(copied / ".numkb").versions("pretrain-gnn")) == 1


def test_show_and_path(trained, tmp_path):
    env = {"NUMKB_STORE": str(trained.folder / ".numkb")}
    manifest = json.loads(numkb("show", "graph", "--json", cwd=tmp_path, env=env).stdout)
    assert list(manifest["lineage"]) == ["pull", "parse", "normalise"]
    folder = Path(numkb("path", f"graph@{manifest['version'][:6]}", cwd=tmp_path, env=env).stdout.strip())
    assert {file.name for file in folder.iterdir()} == {*manifest["files"], "manifest.json", ".run.json"}
    assert "<b>bad ![x](y)" in numkb("show", "parse", cwd=tmp_path, env=env).stdout
    assert list(tmp_path.iterdir()) == []


def test_values(trained):
    rows = json_lines(numkb("values", "area", "--json", cwd=trained.folder).stdout)
    assert [row["value"] for row in rows] == sorted(float(row["literal"]) * 1e6 for row in rows)
    assert list(rows[0]) == ["entity", "name", "value", "unit", "literal"]
    assert len(rows) == len(trained.towns)


def test_ask_shows_the_value_behind_the_answer(trained):
    question = ["ask", "which is the smallest town in Land3", "--topic", X + "country3", "--json"]
    best = json.loads(numkb(*question, cwd=trained.folder).stdout)["answers"][0]
    assert best["iri"] == trained.towns[X + "country3"][0]
    assert best["evidence"]["attribute"] == "population"
    assert f'{best["iri"]}> <{X}population> "{best["evidence"]["literal"]}"' in (trained.folder / "kb.nt").read_text()
    assert best["path"] == f"Land3 ←country— {best['name']}"


def test_the_python_api(trained):
    model = package.Model(trained.folder / ".numkb")
    largest = trained.towns[X + "country3"][-1]
    assert model.ask("What is Land3's largest town?")[0].iri == largest
    assert model.ask("which is the largest town there", topics=["land3"])[0].iri == largest
    plugin = package.Model(
        trained.folder / ".numkb", Store(trained.folder / ".numkb").current("train-plugin").manifest.version
    )
    assert plugin.ask("What is Land3's largest town?")[0].iri == largest
    with pytest.raises(package.NumkbError, match="names no entity"):
        plugin.ask("which is the largest town")
    with pytest.raises(package.NumkbError, match="atlantis is not in the KB"):
        model.ask("which is the largest town", [X + "atlantis"])


def test_predict_reads_no_gold_field_and_agrees_with_evaluate(trained, tmp_path):
    rows = json_lines((trained.folder / "questions" / "test.jsonl").read_text())
    spoilt = [row | {"answers": 7, "kind": "plain", "split": "none"} for row in rows]
    path = write_questions(
        tmp_path / "q.jsonl", [*spoilt, {"id": 9, "question": "what?", "topic_entities": ["nowhere"]}]
    )
    done = numkb("predict", path, cwd=trained.folder, check=False)
    evaluated = read_table(Store(trained.folder / ".numkb").current("evaluate") / "predictions.parquet")
    expected = evaluated.filter(source="given", split="test", model="planner").select("id", "answers").to_dicts()
    predicted = [{"id": each["id"], "answers": each["answers"]} for each in json_lines(done.stdout)]
    assert predicted == [*expected, {"id": 9, "answers": []}]
    assert done.returncode == 1
    assert "line 6: the topic nowhere is not in the KB" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run --dump gone.nt", "gone.nt: there is no such file"),
        ("run --set subgraphs.node=5", "Did you mean subgraphs.nodes"),
        ("run --until grph", "Did you mean graph"),
        ("run papers", "Did you mean paper"),
        ("run --dump kb.nt --questions questions/test_other.jsonl --until questions", "line 1: this is not JSON"),
        ("show graph@zz", "no version graph@zz"),
        ("ask what --store empty", "Make one with `numkb run`"),
        ("values popluation", "Did you mean population"),
        ("predict gone.jsonl", "no such file"),
        ("ls --store ftp://host/store", "must be a folder"),
        ("ls --store s3://key:secret@bucket", "Put credentials in AWS_ACCESS_KEY_ID"),
        ("ask what --model prodution", "Did you mean production"),
        ("promote --back", "no earlier model"),
        ("promote --alias ../up", "cannot be an alias"),
        ("verify --store empty", "There is no store"),
        ("serve --schedule often", "give an interval"),
        ("serve --pool gpu", "needs PREFECT_API_URL"),
    ],
)
def test_a_mistake_ends_in_one_message(copied, arguments, message):
    done = numkb(*arguments.split(), cwd=copied, check=False)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert message in done.stderr


def test_looking_into_the_store_needs_neither_prefect_nor_torch(trained):
    for arguments in (["ls"], ["show", "parse"], ["values", "area"]):
        command = [sys.executable, "-X", "importtime", "-m", "numkb", *arguments]
        imports = subprocess.run(command, cwd=trained.folder, capture_output=True, text=True, check=True).stderr
        assert {line.split()[-1] for line in imports.splitlines()} & {"prefect", "torch", "typer"} == {"typer"}
