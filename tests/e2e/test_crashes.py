"""Whatever ends a step, the store stays sound, and the next run makes the same versions."""

import subprocess
import sys

from numkb.engine.runner import versions_of
from numkb.engine.scheduler import run_steps
from numkb.errors import NumkbError
from numkb.storage.store import Store
from numkb.storage.verify import verify
from numkb.tasks.dag import select
from tests.helpers import ROOT, small_disk


def test_a_kill_in_every_step(tiny, tmp_path):
    settings = tiny.settings.changed({"runtime.checkpoint_seconds": 0})
    (tmp_path / "settings.json").write_text(settings.model_dump_json())
    command = [sys.executable, "-m", "tests.killer", tmp_path / "settings.json", tmp_path, "0"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=900)
    assert done.stdout.splitlines() == [f"{step} -9" for step in tiny.outcomes], done.stderr
    assert versions_of(run_steps(settings, Store(tmp_path / "store"), select())) == versions_of(tiny.outcomes)


def test_a_disk_that_fills_up_again_and_again(tiny, tmp_path):
    with small_disk(tmp_path / "disk") as resize:
        store, reached = Store(tmp_path / "disk"), set()
        for size in (int(20_000 * 1.13**number) for number in range(100)):
            resize(size)
            try:
                outcomes = run_steps(tiny.settings, store, select())
                break
            except (NumkbError, OSError) as error:
                assert "is full" in str(error) or "No space left" in str(error)
            assert verify(store).problems == []
            reached.add(sum(bool(store.versions(step)) for step in tiny.outcomes))
        assert versions_of(outcomes) == versions_of(tiny.outcomes)
        assert len(reached) >= 8
