"""The trainer: seeds, selection, checkpoints, and several processes."""

import copy
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from safetensors.torch import load_file

from numkb.config.section import Training
from numkb.engine import checkpoints
from numkb.engine.scheduler import run_steps
from numkb.errors import NumkbError
from numkb.models.device import Dropout, pick_device, seeded
from numkb.models.prefetch import on_device, prefetched
from numkb.models.trainer import Objective, Session, fit
from numkb.runs.preflight import check
from numkb.storage.store import Store
from numkb.tasks.dag import select
from tests.helpers import settings_for


def fitted(seed, dev_scores=(0, 0, 0), snapshots=None, progress=lambda *message: None, **session):
    with seeded(seed):
        model = torch.nn.Sequential(torch.nn.Linear(2, 8), Dropout(0.5), torch.nn.Linear(8, 1))
    scores = iter(dev_scores)

    def score():
        (snapshots if snapshots is not None else []).append(copy.deepcopy(model[0].weight))
        return next(scores)

    def collate(rows, rng):
        return torch.tensor([[row, rng.random()] for row in rows], dtype=torch.float32)

    objective = Objective(200, collate, lambda rows: model(rows).square().mean(), score)
    schedule = Training(epochs=len(dev_scores), patience=2)
    history = fit(model, objective, schedule, Session(seed, progress, **session))
    return model[0].weight, history


def test_training_is_seeded_even_side_by_side():
    with ThreadPoolExecutor() as threads:
        first, second, other = (weight for weight, _ in threads.map(fitted, [1, 1, 2]))
    assert torch.equal(first, second)
    assert torch.equal(first, fitted(1)[0])
    assert not torch.equal(first, other)


def test_the_best_epoch_on_dev_is_kept_and_patience_ends_training():
    snapshots = []
    weight, history = fitted(0, [0.1, 0.9, 0.5, 0.5, 1.0], snapshots)
    assert len(history) == 4
    assert [torch.equal(weight, each) for each in snapshots] == [False, True, False, False]


@pytest.mark.parametrize("reports", [2, 9, 14, 15, 16, 35])
def test_training_stopped_anywhere_resumes_to_the_same_weights(tmp_path, reports):
    session, messages, left = {"checkpoint": tmp_path / "state", "checkpoint_seconds": 0}, [], iter(range(reports))
    with pytest.raises(StopIteration):
        fitted(0, progress=lambda *message: next(left), **session)
    weight, history = fitted(0, progress=lambda message, *_: messages.append(message), **session)
    assert messages[0].startswith("resuming from a checkpoint")
    assert torch.equal(weight, fitted(0)[0])
    assert history == fitted(0)[1]


def test_half_precision_with_scaled_gradients_learns_and_resumes(tmp_path, monkeypatch):
    monkeypatch.setattr("numkb.models.trainer.precision_for", lambda *_: torch.float16)
    session, left = {"checkpoint": tmp_path / "state", "checkpoint_seconds": 0}, iter(range(30))
    with pytest.raises(StopIteration):
        fitted(0, progress=lambda *message: next(left), **session)
    weight, history = fitted(0)
    assert history[-1].loss < history[0].loss
    assert torch.equal(weight, fitted(0, **session)[0])


def test_a_damaged_checkpoint_costs_only_time(tmp_path):
    (tmp_path / "state").write_bytes(b"cut off")
    assert torch.equal(fitted(0, checkpoint=tmp_path / "state")[0], fitted(0)[0])


def reasoner_settings(folder, reasoner=None, **runtime):
    questions = {"path": str(folder / "questions")}
    return settings_for(folder / "kb.nt", questions=questions, reasoner=reasoner or {}, runtime=runtime)


def test_a_killed_run_resumes_to_the_same_version(copied, caplog):
    store, settings = Store(copied / ".numkb"), reasoner_settings(copied, checkpoint_seconds=0.5)
    unbroken = store.current("train-reasoner").manifest.version
    script = """
import sys
from numkb.storage.store import Store
from numkb.config.settings import Settings
from numkb.engine.scheduler import run_steps
from numkb.tasks.dag import select
run_steps(Settings.model_validate_json(sys.argv[1]), Store(".numkb"), select(only="train-reasoner"))"""
    with subprocess.Popen([sys.executable, "-c", script, settings.model_dump_json()], cwd=copied) as process:
        while process.poll() is None and not list(store.root.glob("work/*/scratch/checkpoint.safetensors")):
            time.sleep(0.05)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    with caplog.at_level("INFO", "numkb"):
        outcomes = run_steps(settings, store, select(only="train-reasoner"))
    assert "resuming from a checkpoint" in caplog.text
    assert outcomes["train-reasoner"].version == unbroken


def weights_after(folder, processes, device):
    """Batches of 15 are shared unevenly, and without dropout nothing else differs."""
    reasoner = {"name": "linear", "dropout": 0, "epochs": 1, "batch_size": 15, "learning_rate": 1e-4}
    settings = reasoner_settings(folder, reasoner, processes=processes, device=device, mixed_precision=False)
    run_steps(settings, store := Store(folder / ".numkb"), select(only="train-reasoner"))
    return load_file(store.current("train-reasoner") / checkpoints.WEIGHTS)["weight"]


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def test_two_processes_learn_what_one_does(copied, caplog, device):
    if device == "cuda" and torch.cuda.device_count() < 2:
        pytest.skip("this takes two CUDA devices")
    with caplog.at_level("INFO", "numkb"):
        shared = weights_after(copied, 2, device)
    assert caplog.text.count("train-reasoner: epoch 1/1, loss") == 1
    alone = weights_after(copied, 1, device)
    assert (shared - alone).norm() < 0.05 * alone.norm()


def test_the_next_batch_is_made_while_the_last_is_in_use():
    made = threading.Event()

    def batches():
        yield 1
        made.set()
        yield 2
        raise NumkbError("bad")

    ahead = prefetched(batches())
    assert next(ahead) == 1
    assert made.wait(30)
    assert next(ahead) == 2
    with pytest.raises(NumkbError):
        next(ahead)


@pytest.mark.parametrize("device", ["meta", pytest.param("cuda", marks=pytest.mark.gpu)])
def test_nested_batches_reach_the_device(device):
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("no CUDA device")
    (((first,), second, weight),) = on_device(iter([((torch.ones(2),), torch.ones(3), 0.5)]), torch.device(device))
    assert (first.device.type, second.device.type, weight) == (device, device, 0.5)


@pytest.mark.skipif(torch.cuda.is_available(), reason="this machine has CUDA")
def test_asking_for_an_absent_device_is_an_error_before_any_work(tmp_path):
    (tmp_path / "kb.nt").write_text("")
    with pytest.raises(NumkbError, match=r"runtime\.device is cuda"):
        check(settings_for(tmp_path / "kb.nt", runtime={"device": "cuda"}), Store(tmp_path / "s"), select())
    assert not (tmp_path / "s" / "versions").exists()


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
def test_more_processes_than_gpus_is_an_error():
    with pytest.raises(NumkbError, match="each needs a GPU"):
        pick_device("cuda", torch.cuda.device_count() + 1)
