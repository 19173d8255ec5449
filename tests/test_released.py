"""All that was released is still there, and the documented examples run. Additions pass."""

import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from numkb.cli import app
from tests.helpers import TINY, X, documented_code, ntriples, released, released_store, world
from tests.surface import PARTS

PYTHON = documented_code("python.md")
RETUNED = {
    "plugin.compare": "hops",
    "tuning.rounds": 1,
    "tuning.epochs": 4,
    "tuning.learning_rate": 4e-4,
    "correlation.epochs": 4,
    "correlation.batch_size": 32,
    "gemm.learning_rate": 4e-5,
    "gemm.train": 3200,
    "gemm.dev": 400,
    "finetuning.learning_rate": 1e-5,
    "correlation-full.finetuning.learning_rate": "gone",  # It is the default now.
}
"""Defaults that were changed on purpose. Their released values can still be set."""


@pytest.mark.parametrize("part", PARTS, ids=lambda part: part.__name__)
def test_nothing_released_is_gone_or_changed(part):
    facts, expected = part(), released("surface")[part.__name__]
    expected = {name: RETUNED.get(name, value) for name, value in expected.items()}
    assert {name: facts.get(name, "gone") for name in expected} == expected


def test_the_commands_know_every_released_step(tmp_path):
    def status(step):
        return CliRunner().invoke(app, ["ls", step, "--store", str(tmp_path)]).exit_code

    assert [step for step in [*released("surface")["steps"], "no-such-step"] if status(step)] == ["no-such-step"]


def test_every_section_of_the_python_page_with_code_has_a_test_that_runs_it():
    """The first two are below, and the last is in `test_models.py`."""
    assert list(PYTHON) == ["Asking", "Flows", "The plug-in on your own reasoner"]


def test_the_documented_way_of_asking(tmp_path, monkeypatch, capsys):
    """The example is asked of the released store, whose KB has no China."""
    released_store(tmp_path)
    monkeypatch.chdir(tmp_path)
    exec(PYTHON["Asking"].replace("is the largest city in China", "town in Land1 has the largest population"), {})
    statements, towns = world(5)
    town = towns[X + "country1"][-1].removeprefix(X)
    (size,) = (each.split('"')[1] for each in statements if each.startswith(f"x:{town} x:population"))
    assert capsys.readouterr().out == f"{town.title()} {size}.0\n"


def test_the_documented_way_of_calling_flows(tmp_path):
    """The example runs as it stands, on Prefect's temporary server, with the defaults made small."""
    small = TINY | {"questions": {"generated": 30}, "reasoner": {"epochs": 1, "dim": 8}}
    small["complex"] = {"epochs": 1, "least_updates": 1, "batch_size": 256}
    script = f"""
import functools, numkb
numkb.Settings = functools.partial(numkb.Settings, **{small})
{PYTHON["Flows"]}
print(folder)"""
    (tmp_path / "kb.nt").write_text(ntriples(*world(5)[0]))
    prefect = {"PREFECT_HOME": str(tmp_path / "home"), "PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS": "300"}
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=os.environ | prefect, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    report = (tmp_path / done.stdout.strip() / "report.md").read_text("utf-8")
    assert all(words in report for words in ("3 seeds", "GRAFT-Net", "EmbedKGQA", "NSM", "ReaRev", " ± "))
    assert len(list(tmp_path.glob(".numkb/versions/graph/*"))) == 1
    assert len(list(tmp_path.glob(".numkb/versions/train-reasoner/*"))) == 5 * 3
