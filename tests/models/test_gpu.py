"""What can be known of the GPU path without one: on a stand-in that keeps CUDA's rules, and by the benchmark."""

import gc
import pickle
import shutil
import subprocess
import sys
from dataclasses import replace
from importlib.metadata import packages_distributions, requires

import numpy as np
import pytest
import torch
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from benchmarks.gpu.__main__ import CPU, GRADIENT_GAP, MIXED_GAP, gap, gradient_gap, main
from benchmarks.gpu.cases import CASES
from benchmarks.gpu.data import QUICK, Data, Sizes
from benchmarks.gpu.running import bytes_of, train
from numkb.answering.reasoner.examples import Batcher, EntityVectors
from numkb.config.section import Training
from numkb.engine.scheduler import run_steps
from numkb.errors import NumkbError
from numkb.kb import embedder
from numkb.models import lookup
from numkb.models.batch import Batch
from numkb.models.trainer import Objective, Session, fit
from numkb.storage.store import Store
from numkb.tasks.dag import select
from tests.helpers import ROOT
from tests.pretend_gpu import CARD, PretendGpu, on_card

DATA = Data(QUICK)
WAITS = dict.fromkeys(CASES, 0) | {"numgnn": 2, "graftnet": 3, "embedkgqa": 7, "nsm": 5, "rearev": 11, "linear": 2}
WAITS |= {"plugin": 7, "candidate-plugin": 11, "hop-plugin": 21}
"""How often an update may wait for the device, at two hops. Each wait is for the size of a selection."""


def run(name, device, updates=4, mixed=False, dropout=False):
    return train(name, DATA, device, updates, 1, mixed=mixed, dropout=dropout)


def batch_of(batcher=None):
    return (batcher or DATA.batcher(QUICK.width))([example for example, _ in DATA.questions[:3]])


@pytest.mark.parametrize(
    "mistake",
    [
        lambda x: x + torch.ones(2),
        lambda x: x.exp().numpy(),
        lambda x: torch.ones(2)[x.long()],
        lambda x: x.index_add(0, torch.arange(2), x),
        lambda x: torch.rand(2, generator=torch.Generator(), device=x.device),
        lambda x: torch.nn.LSTM(2, 2).to(x.device).eval()(x[None])[0].sum().backward(),
    ],
)
def test_the_stand_in_refuses_what_cuda_does(monkeypatch, mistake):
    with PretendGpu(monkeypatch):
        mistake(torch.ones(2))
        with pytest.raises((RuntimeError, TypeError), match=r"device|cudnn"):
            mistake(torch.ones(2).to(CARD))


@pytest.mark.parametrize("name", CASES)
def test_every_model_trains_on_the_device_in_both_kinds_of_16_bits(monkeypatch, name):
    cpu = run(name, CPU)
    with PretendGpu(monkeypatch):  # This run also copies the tables, so that neither of the counted runs does.
        mixed = run(name, CARD, mixed=True)
    assert gap(mixed, cpu) < MIXED_GAP
    assert mixed.gradients.keys() == cpu.gradients.keys()
    assert gradient_gap(mixed, cpu) < 10 * GRADIENT_GAP
    monkeypatch.undo()
    with PretendGpu(monkeypatch, ampere=False) as short:
        assert gap(run(name, CARD, mixed=True), cpu, torch.float16) < MIXED_GAP
    monkeypatch.undo()
    with PretendGpu(monkeypatch, ampere=False) as long:
        run(name, CARD, 5, mixed=True, dropout=True)
    assert long.waits.total() - short.waits.total() <= WAITS[name], long.waits - short.waits


def test_the_steps_train_store_and_answer_on_the_device(tiny, tmp_path, monkeypatch, caplog):
    store = Store(shutil.copytree(tiny.store.root, tmp_path / "store"))
    settings = tiny.settings.changed({"runtime.device": "cuda", "runtime.checkpoint_seconds": 0.2})
    trainings = ["pretrain-gnn", "pretrain-transformer", "train-reasoner", "train-plugin"]
    selection = replace(select(until="evaluate"), forced=frozenset(trainings))
    try:
        with PretendGpu(monkeypatch), caplog.at_level("INFO", "numkb"):
            outcomes = run_steps(settings, store, selection)
    finally:
        embedder._load.cache_clear()
    for step in trainings:
        assert store.get(step, outcomes[step].version).manifest.details["device"] == "cuda"
        assert caplog.text.count(f"{step}: training on cuda:0 (NVIDIA L4") == 1
    assert outcomes["evaluate"].version != tiny.outcomes["evaluate"].version


def test_the_benchmark_notices_a_device_that_computes_something_else(monkeypatch, capsys):
    arguments, relu = ["--quick", "--threads", "1", "--only", "numgnn"], torch.relu
    with PretendGpu(monkeypatch):
        assert main(arguments) == 0
        assert "against cuda:0 (NVIDIA L4, 22 GiB)" in capsys.readouterr().out
        monkeypatch.setattr(torch.nn.functional, "relu", lambda x: x.abs() if x.is_cuda else relu(x))
        assert main(arguments) == 1
    assert "DIFFER" in capsys.readouterr().out


def test_the_benchmark_needs_only_torch_and_numpy(tmp_path):
    needed, waiting = set(), ["torch", "numpy"]
    while waiting:
        needed.add(name := canonicalize_name(waiting.pop()))
        wanted = [Requirement(each) for each in requires(name) or []]
        waiting += [each.name for each in wanted if not each.marker or each.marker.evaluate({"extra": ""})]
    providers = packages_distributions()
    others = {module for module, names in providers.items() if not needed & set(map(canonicalize_name, names))}
    others -= {"numkb", "benchmarks", *sys.stdlib_module_names}
    assert {"pydantic", "polars", "prefect", "transformers", "safetensors", "pyarrow", "psutil"} <= others
    script = f"""
import runpy, sys
sys.modules.update(dict.fromkeys({sorted(others)!r}))
sys.path.insert(0, {str(ROOT)!r})
runpy.run_module("benchmarks.gpu", run_name="__main__")"""
    command = [sys.executable, "-c", script, "--quick", "--threads", "1", "--device", "cpu"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert [line.split()[0] for line in done.stdout.splitlines()[2:-1]] == list(CASES)
    assert not list(tmp_path.iterdir())


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
def test_a_real_card_agrees_with_the_cpu():
    assert main(["--quick", "--threads", "1", "--device", "cuda"]) == 0


def test_a_batch_of_the_papers_sizes_is_under_15_mb():
    data = Data(Sizes(numbers=10_000))
    names = EntityVectors(np.arange(data.sizes.entities), np.empty((data.sizes.entities, 768), np.float32))
    batch = Batcher(data.schema, data.numbers, names)([example for example, _ in data.questions[:20]])
    assert bytes_of(batch) < 15e6
    assert sum(each.nbytes for each in batch) > 130e6


def test_a_batch_is_read_as_a_named_tuple_of_tensors():
    batcher = DATA.batcher(QUICK.width)
    expected = torch.from_numpy(batcher.entities.vectors)[batch_of().entity_ids]
    place = Batch._fields.index("entity_vectors")
    readings = [
        lambda batch: batch.entity_vectors,
        lambda batch: batch[place],
        lambda batch: batch[place:][0],
        lambda batch: [*batch][place],
        lambda batch: batch._asdict()["entity_vectors"],
        lambda batch: batch._replace(topic=batch.topic).entity_vectors,
        lambda batch: Batch(*(each.clone() for each in batch)).to("cpu").entity_vectors,
        lambda batch: pickle.loads(pickle.dumps(batch)).entity_vectors,
    ]
    for read in readings:
        assert torch.equal(read(batch := batch_of())[batch.entity_row], expected)
    assert all(isinstance(getattr(batch_of(), name), torch.Tensor) for name in Batch._fields)
    (batch := batch_of()).entity_vectors.zero_()
    assert not batch.to("cpu").entity_vectors.any()
    assert batch_of().entity_vectors.any()


def test_a_table_goes_to_the_device_once_and_is_freed_with_its_owner(monkeypatch):
    batcher = Data(QUICK).batcher(QUICK.width)
    expected, table = batch_of(batcher).entity_vectors, id(batcher.entities.vectors)
    with PretendGpu(monkeypatch) as gpu:
        assert all(map(on_card, batch_of(batcher).to(CARD)))
        gpu.sent = 0
        assert torch.equal(list(batch_of(batcher).pin_memory().to(CARD))[8].cpu(), expected)
    assert gpu.sent == bytes_of(batch_of(batcher))
    assert (table, CARD) in lookup._copies
    del batcher
    gc.collect()
    assert (table, CARD) not in lookup._copies


def test_a_table_with_no_room_on_the_card_stays_on_the_host(monkeypatch, caplog):
    batcher = Data(QUICK).batcher(QUICK.width)
    with PretendGpu(monkeypatch, free=batcher.entities.vectors.nbytes):
        found = [batch_of(batcher).to(CARD).entity_vectors for _ in range(2)]
    assert on_card(found[1])
    assert torch.equal(found[1], batch_of(batcher).entity_vectors)
    assert caplog.text.count("stays in main memory") == 1


def test_a_training_names_its_card_and_says_when_it_is_full(monkeypatch):
    def loss(_):
        raise torch.OutOfMemoryError("CUDA out of memory.")

    said, objective = [], Objective(1, lambda *_: torch.ones(1), loss, float)
    with PretendGpu(monkeypatch), pytest.raises(NumkbError, match=r"NVIDIA L4.*out of memory.*batch_size"):
        fit(torch.nn.Linear(1, 1).to(CARD), objective, Training(), Session(0, lambda *message: said.append(message)))
    assert said[0] == ("training on cuda:0 (NVIDIA L4, 22 GiB), in bfloat16", True, 0)
