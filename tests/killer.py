"""Runs the pipeline again and again, and kills each run at a seeded point of the first step that it has yet to finish.

A point is one of the moments at which the store is opened for writing, or a file in it is moved or removed. Each run is
a fork, so that the libraries are imported once.
"""

import json
import multiprocessing
import os
import random
import signal
import sys
from collections import Counter
from pathlib import Path

from numkb.config.settings import Settings
from numkb.engine.runner import run_step, versions_of
from numkb.engine.scheduler import schedule
from numkb.storage.store import Store
from numkb.storage.verify import verify
from numkb.tasks.dag import STEPS, select

CHANGES = {"os.rename", "os.mkdir", "os.remove", "os.rmdir"}


def run(settings, store, victim=None, point=0):
    """Steps before the victim run to their end, the last that was killed among them. Notes how many points each had."""
    name, points = "", Counter()

    def run_counted(step, done):
        nonlocal name
        name = step.name
        return run_step(step, settings, store, versions_of(done))

    def count(event, arguments):
        writes = event in CHANGES or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
        if writes and str(arguments[0]).startswith(store.address):
            points[name] += 1
            if (name, points[name]) == (victim, point):
                os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(count)
    schedule(select(until=victim).wired(settings), run_counted, side_by_side=False)
    (store.root / "points.json").write_text(json.dumps(points))


def forked(*arguments):
    (process := multiprocessing.get_context("fork").Process(target=run, args=arguments)).start()
    process.join()
    return process.exitcode


def main(settings, folder, seed):
    for step in STEPS.values():
        step.load(step.function)
    from transformers import AutoModel, AutoTokenizer, BertModel  # noqa: F401

    rng, store = random.Random(seed), Store(folder / "store")
    forked(settings, Store(folder / "rehearsal"))
    for step, points in json.loads((folder / "rehearsal" / "points.json").read_text()).items():
        status = forked(settings, store, step, rng.randint(points // 3, points - 8))
        assert verify(store).problems == []
        print(step, status, flush=True)


if __name__ == "__main__":
    main(Settings.model_validate_json(Path(sys.argv[1]).read_text()), Path(sys.argv[2]), int(sys.argv[3]))
