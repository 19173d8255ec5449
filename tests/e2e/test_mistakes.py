"""Mistakes that are caught before any work, through the command line's own entry point."""

import logging
import shlex
import shutil
import sys

import httpx
import pytest

from numkb import cli
from numkb.storage.paths import expanded
from tests.helpers import ROOT


@pytest.fixture
def said(tmp_path, monkeypatch):
    """The message that a command ends with."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(logging.getLogger("numkb"), "handlers", [])
    monkeypatch.setattr(logging.getLogger("numkb"), "propagate", True)
    (tmp_path / "kb.nt").write_text("<http://x/a> <http://x/b> <http://x/c> .\n")

    def run(line):
        monkeypatch.setattr(sys, "argv", ["numkb", *shlex.split(line)])
        with pytest.raises(SystemExit) as ended:
            cli.main()
        return str(ended.value)

    return run


@pytest.mark.parametrize(
    "line",
    [
        "run ~no-such-user/run.yaml",
        "run --dry-run --dump kb.nt --set normalise.profile=~no-such-user/profile.yaml",
        "ls --store ~no-such-user/store",
        "reproduce --dry-run --dump kb.nt --out ~no-such-user/report",
        "export --store old --out ~no-such-user/model",
        "correlate run --dry-run --labels ~no-such-user/labels.csv",
        "correlate prompts --out ~no-such-user/prompts",
    ],
)
def test_the_home_of_an_unknown_user(said, tmp_path, line):
    shutil.copytree(ROOT / "tests" / "stores" / "format-1", tmp_path / "old")
    assert "~no-such-user is no user's home folder" in said(line)
    assert not list(tmp_path.glob("~*"))


def test_a_file_whose_name_begins_with_a_tilde_is_found(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "~run.yaml").write_text("seed: 1")
    assert expanded("~run.yaml").read_text() == "seed: 1"
    assert expanded("~/run.yaml") == tmp_path.home() / "run.yaml"


def test_seeds_that_count_up_past_the_last(said):
    assert "Set a lower seed" in said(f"reproduce --dry-run --dump kb.nt --set seed={2**64 - 1}")


def test_a_size_that_no_memory_holds(said, monkeypatch):
    import torch

    monkeypatch.setattr(cli, "app", lambda prog_name: torch.empty(1 << 58))
    assert said("run").startswith("error: memory ran out")


def test_a_name_that_is_not_utf8(said, monkeypatch):
    monkeypatch.setattr(cli, "app", lambda prog_name: httpx.Request("POST", "http://x", json=["caf\udce9.nt"]))
    assert "not UTF-8, near '[\"caf\\udce9.nt" in said("run")
