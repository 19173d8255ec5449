"""NumPy, which searches on macOS and Windows, against FAISS itself."""

import subprocess
import sys

import numpy as np
import pytest

from numkb.io import faiss_indexes
from numkb.kb.retrieval.nearest import CosineIndex
from tests.helpers import ROOT

STORE = ROOT / "tests" / "stores" / "format-1"
if not faiss_indexes.uses_faiss():
    pytest.skip("FAISS is not used on this system", allow_module_level=True)
faiss = faiss_indexes.load_faiss()


@pytest.fixture(params=[True, False], ids=["faiss", "numpy"])
def _either_route(request, monkeypatch):
    monkeypatch.setattr(faiss_indexes, "uses_faiss", lambda: request.param)


@pytest.mark.parametrize("rows", [0, 1, 37])
def test_the_files_are_those_that_faiss_writes(tmp_path, rows):
    rng = np.random.default_rng(rows)
    vectors, bits = rng.normal(size=(rows, 6)).astype(np.float32), rng.integers(256, size=(rows, 32), dtype=np.uint8)
    (flat := faiss.IndexFlatIP(6)).add(vectors)
    (binary := faiss.IndexBinaryFlat(256)).add(bits)
    faiss_indexes.write_vectors(tmp_path / "flat", vectors)
    faiss_indexes.write_bits(tmp_path / "binary", bits)
    assert (tmp_path / "flat").read_bytes() == faiss.serialize_index(flat).tobytes()
    assert (tmp_path / "binary").read_bytes() == faiss.serialize_index_binary(binary).tobytes()
    np.testing.assert_array_equal(faiss_indexes.read_vectors(tmp_path / "flat"), vectors, strict=True)
    np.testing.assert_array_equal(faiss_indexes.read_bits(tmp_path / "binary"), bits, strict=True)


def test_a_released_stores_files_read_as_faiss_reads_them():
    for kind in ("relations", "attributes", "types"):
        index = faiss.read_index(str(path := next(STORE.rglob(f"{kind}.faiss"))))
        np.testing.assert_array_equal(faiss_indexes.read_vectors(path), index.reconstruct_n(0, index.ntotal))
    index = faiss.read_index_binary(str(path := next(STORE.rglob("spellings.faiss"))))
    np.testing.assert_array_equal(faiss_indexes.read_bits(path), index.reconstruct_n(0, index.ntotal))


@pytest.mark.usefixtures("_either_route")
@pytest.mark.parametrize("size", [1, 7, 150, faiss_indexes.PIECE])
@pytest.mark.parametrize("questions", [1, 40])
def test_entries_rank_as_in_a_faiss_index_even_where_they_tie(tmp_path, size, questions):
    entries, asked = np.split(np.random.default_rng(size).integers(-2, 3, (size + questions, 8)).astype("f4"), [size])
    (index := faiss.IndexFlatIP(8)).add(entries)
    faiss.write_index(index, str(tmp_path / "index"))
    np.testing.assert_array_equal(CosineIndex(tmp_path / "index", "cpu").ranked(asked), index.search(asked, size))


@pytest.mark.usefixtures("_either_route")
@pytest.mark.parametrize("size", [0, 5, 24, 70_000])
def test_near_spellings_are_those_of_a_faiss_index_even_where_they_tie(size):
    entries, asked = np.split(np.random.default_rng(size).integers(2, size=(size + 10, 32), dtype=np.uint8), [size])
    (index := faiss.IndexBinaryFlat(256)).add(entries)
    for query, rows in zip(asked, index.search(asked, 24)[1], strict=True):
        assert faiss_indexes.by_hamming(query, entries, 24).tolist() == sorted(rows[rows >= 0])


@pytest.mark.parametrize("system", ["darwin", "win32", "linux"])
def test_only_linux_loads_faiss(system):
    script = """
import sys
from pathlib import Path
import numkb.cli, numkb.tasks.prepare.legacy.names
from numkb.io.faiss_indexes import read_vectors
from numkb.answering.legacy_planner.name_index import NameIndex, signatures
from numkb.kb.retrieval.nearest import CosineIndex
import polars as pl

signatures(pl.Series(["compiled for this system"]))
store, sys.platform = Path(sys.argv[1]), sys.argv[2]
path = next(store.rglob("attributes.faiss"))
names = NameIndex(next(store.rglob("spellings.faiss")).parent)
nearest = CosineIndex(path, "auto").ranked(read_vectors(path))[1][:, 0]
print(*nearest, names.nearest("lannd1")[0], "faiss" in sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script, STORE, system], capture_output=True, text=True)
    assert done.stdout == f"0 1 2 land1 {system == 'linux'}\n", done.stderr
