import os
import shutil
from types import SimpleNamespace

import pytest

from numkb.config.settings import EncoderSettings, RuntimeSettings
from numkb.runs.doctor import faiss_gpu, libraries, machine
from numkb.storage.store import Store
from tests.helpers import ROOT, json_lines, numkb

CHECKS = ["python", "torch", "device", "faiss", "memory", "disk", "store", "encoder"]
with_faiss = pytest.mark.skipif(not faiss_gpu.is_offered(), reason="it needs both builds of FAISS to exist")


@pytest.fixture
def store(tmp_path):
    return shutil.copytree(ROOT / "tests" / "stores" / "format-1", tmp_path / "store")


def state_of(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_a_sound_machine_passes_and_nothing_is_written(store, tmp_path):
    before, encoder = state_of(tmp_path), "encoder.name=sentence-transformers/all-MiniLM-L6-v2"
    arguments = ["doctor", "--store", store, "--set", encoder, "--set", "runtime.device=cpu"]
    lines = numkb(*arguments, cwd=tmp_path, env={"NUMKB_CACHE": str(tmp_path / "cache")}).stdout.splitlines()
    assert [line.split()[:2] for line in lines] == [["ok", name] for name in CHECKS]
    assert state_of(tmp_path) == before


@with_faiss
def test_libraries_that_crash_and_a_store_that_is_a_file_each_get_a_remedy(tmp_path):
    (tmp_path / "torch.py").write_text("raise OSError('libtorch_cpu.so: cannot open shared object file')")
    (tmp_path / "faiss.py").write_text("import os; os._exit(134)")
    env = {"PYTHONPATH": str(tmp_path)}
    done = numkb("doctor", "--json", "--store", "torch.py", cwd=tmp_path, env=env, check=False)
    found = {row["check"]: row for row in json_lines(done.stdout)}
    assert list(found) == CHECKS
    assert (done.returncode, done.stderr) == (1, "error: 5 checks failed: torch, device, faiss, store, encoder.\n")
    assert "libtorch_cpu.so" in found["torch"]["found"] and "pip uninstall torch" in found["torch"]["remedy"]
    assert "status 134" in found["faiss"]["found"] and "pip install faiss-cpu" in found["faiss"]["remedy"]
    assert "Give --store another path" in found["store"]["remedy"]


def test_a_device_that_is_not_there():
    torch, device = libraries.check_torch(RuntimeSettings(device="cuda", processes=1000))
    assert torch.remedy is None
    assert device.found == "cuda cannot be used" and device.remedy.startswith("runtime.")


@with_faiss
@pytest.mark.parametrize(
    ("builds", "probed", "found", "remedy"),
    [
        ([], None, "not installed", "pip install faiss-cpu && numkb install-faiss-gpu"),
        (["faiss-cpu", "faiss-gpu"], None, "in one folder", "uninstall --yes faiss-cpu faiss-gpu"),
        (["faiss-cpu"], {"gpu build": False}, "leaves the GPU idle", "Run: numkb install-faiss-gpu"),
        (["faiss-gpu"], {"gpu build": True}, "does not see the GPU", "numkb install-faiss-gpu"),
    ],
)
def test_faiss_beside_a_gpu(monkeypatch, builds, probed, found, remedy):
    def probe(name, given):
        if probed is None:
            raise libraries.Broken("No module named 'faiss'")
        return probed | {"version": "1", "on gpu": False}

    monkeypatch.setattr(faiss_gpu, "in_site_packages", lambda: builds)
    monkeypatch.setattr(faiss_gpu, "is_installed", lambda: False)
    monkeypatch.setattr(libraries, "probe", probe)
    finding = libraries.check_faiss(gpu=True)
    assert found in finding.found and remedy in finding.remedy


def test_an_encoder_that_is_not_there(tmp_path):
    finding = libraries.check_encoder(EncoderSettings(name=str(tmp_path / "gone")))
    assert "no such folder. Check encoder.name" in finding.remedy


def test_a_package_that_is_missing_or_too_old(monkeypatch):
    required = ["numpy>=99", "not-installed", "rich>=1", "also-not-installed; extra == 'dev'"]
    monkeypatch.setattr(machine.metadata, "requires", lambda name: required)
    assert machine.check_python().remedy == 'Run: python -m pip install "numpy>=99" "not-installed"'


def test_a_containers_limit_counts_as_the_memory(tmp_path, monkeypatch):
    (tmp_path / "none").write_text("max\n")
    (tmp_path / "limit").write_text("2000000000\n")
    monkeypatch.setattr(machine, "CONTAINER_LIMITS", [tmp_path / name for name in ("gone", "none", "limit")])
    finding = machine.check_memory()
    assert finding.found == "2.0 GB for this container" and "Raise the container's limit" in finding.remedy


def test_a_full_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=3 * 10**8))
    finding = machine.check_disk(tmp_path / "not" / "yet")
    assert finding.found == f"0.3 GB free at {tmp_path}" and "numkb gc" in finding.remedy


def test_a_damaged_store(store):
    os.truncate(next(store.rglob("spellings.faiss")), 9)
    finding = machine.check_store(Store(store))
    assert finding.found.endswith("damaged files of names") and "numkb verify" in finding.remedy
