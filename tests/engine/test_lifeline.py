import os
import subprocess
import sys

import psutil
import pytest

from numkb.engine.lifeline import lifeline
from tests.helpers import wait_for

CHILD = """
import os, sys, time
from numkb.engine.lifeline import when_parent_ends
when_parent_ends(lambda: os._exit(7))
print(os.getpid(), repr(sys.stdin.read()), flush=True)
time.sleep(600)
"""
PARENT = """
import os, sys, time
from pathlib import Path
from numkb.engine.lifeline import lifeline
with lifeline(Path(sys.argv[1])) as line:
    line.start("child", [], sys.stdout, os.environ, shielded=True)
    time.sleep(600)
"""


@pytest.fixture(autouse=True)
def _child(tmp_path, monkeypatch):
    (tmp_path / "child.py").write_text(CHILD)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))


def test_children_live_until_they_are_let_go_and_hold_no_pipe(tmp_path):
    with (tmp_path / "log").open("w") as log, lifeline(tmp_path) as line:
        children = [line.start("child", [], log, os.environ) for _ in range(2)]
        wait_for(lambda: (tmp_path / "log").read_text().count("''") == 2)
        with pytest.raises(subprocess.TimeoutExpired):
            children[0].wait(0.5)
    assert [child.wait(60) for child in children] == [7, 7]
    assert not list(tmp_path.glob(".lifeline*"))


def test_a_child_ends_when_its_parent_is_killed(tmp_path):
    with subprocess.Popen([sys.executable, "-c", PARENT, tmp_path], stdout=subprocess.PIPE) as parent:
        child = psutil.Process(int(parent.stdout.readline().split()[0]))
        assert child.is_running()
        parent.kill()
        assert parent.communicate(timeout=60)[0] == b""  # The pipe closes only once the child has ended too.
    assert not list(tmp_path.glob(".lifeline*"))
