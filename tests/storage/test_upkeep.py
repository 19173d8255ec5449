"""`verify` and `gc`, and stores of other releases."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from numkb import Model, NumkbError
from numkb.engine.plan import plan
from numkb.engine.runner import versions_of
from numkb.engine.scheduler import run_steps
from numkb.registry.gc import collect
from numkb.registry.names import model_version
from numkb.reports.card import card
from numkb.storage.store import Recipe, Store
from numkb.storage.tables import read_table
from numkb.storage.verify import verify
from numkb.tasks.dag import select
from tests.helpers import ROOT, flip_a_bit, make, ntriples, numkb, world

KB = ntriples(*world(4)[0])
GRAPH = select(until="graph")
HARM = {
    "a flipped bit": ("versions/normalise/*/attributes.parquet", flip_a_bit),
    "bit rot": ("versions/graph/*/neighbour.npy", lambda path: flip_a_bit(path, unnoticed=True)),
    "a cut file": ("versions/parse/*/triples/*", lambda path: os.truncate(path, 10)),
    "a lost file": ("versions/normalise/*/keys.npy", os.remove),
    "a cut manifest": ("versions/parse/*/manifest.json", lambda path: os.truncate(path, 10)),
    "a changed manifest": (
        "versions/parse/*/manifest.json",
        lambda path: path.write_text(path.read_text().replace('"sha256": "', '"sha256": "0')),
    ),
}


@pytest.mark.parametrize("harm", HARM)
def test_a_damaged_file_is_named_and_only_its_step_is_run_again(build, harm):
    built, (pattern, damage) = build(KB, "graph"), HARM[harm]
    damage(path := next(built.store.root.glob(pattern)))
    (problem,) = verify(built.store).problems
    assert problem.startswith(f"{path} ")
    outcomes = run_steps(built.settings, built.store, GRAPH)
    assert [name for name, each in outcomes.items() if not each.reused] == [pattern.split("/")[1]]
    assert (versions_of(outcomes), verify(built.store).problems) == (versions_of(built.outcomes), [])


def test_a_changed_file_is_noticed_without_verify(build):
    built = build(KB, "graph")
    flip_a_bit(path := built["normalise"] / "attributes.parquet")
    with pytest.raises(NumkbError, match=r"attributes\.parquet has the wrong checksum"):
        read_table(built["normalise"] / path.name)
    assert plan(built.settings, built.store, GRAPH)["normalise"] == "a file of it is damaged"


def test_damaged_pointers_and_records_cost_no_version(build):
    built = build(KB, "graph")
    for path in [*built.store.root.glob("[ksr]*/**/*.json"), built.store.root / "store.json"]:
        path.write_bytes(b"\0\0")
    assert len(verify(store := Store(built.store.root)).problems) == 2
    assert versions_of(run_steps(built.settings, store, GRAPH)) == versions_of(built.outcomes)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 2)), min_size=1, max_size=8), st.integers(1, 3))
@settings(max_examples=25)
def test_gc_leaves_exactly_the_last_runs_and_their_lineage(tmp_path_factory, history, keep):
    store, runs = Store(tmp_path_factory.mktemp("gc")), []
    for source, setting in history:
        pulled = make(store, str(source), settings={"n": source})
        parsed = make(store, f"{source} {setting}", "parse", {"n": setting}, {"pull": pulled})
        store.record_run({}, {"parse": parsed.manifest.version})
        runs.append((str(pulled), str(parsed)))

    def held():
        return {str(version) for step in store.steps() for version in store.versions(step)}

    before, foretold = held(), collect(store, keep, dry_run=True)
    assert held() == before
    assert collect(store, keep, dry_run=False) == foretold
    assert held() == set().union(*list(dict.fromkeys(reversed(runs)))[:keep])
    assert verify(store).problems == []


def test_gc_spares_what_a_running_step_reads_until_its_process_dies(tmp_path):
    store = Store(tmp_path)
    old, new = (make(store, text, settings={"text": text}) for text in "ab")
    script = f"""
from numkb.storage.store import Recipe, Store
store = Store(".")
with store.draft(Recipe("parse", 1, {{}}, {{"pull": store.get("pull", "{old.manifest.version}")}})) as draft:
    draft.out.mkdir(parents=True)
    input("at work\\n")"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, **pipes) as step:
        assert step.stdout.readline() == b"at work\n"
        store.record_run({}, {"pull": new.manifest.version})
        assert numkb("gc", "--store", ".", cwd=tmp_path).stdout == "Nothing to remove.\n"
        step.kill()
    assert [what.split("-")[0] for what, _ in collect(store, 1, dry_run=False)] == [str(old), "unfinished parse"]
    assert store.find(Recipe("pull", 1, {"text": "a"}, {})) is None


def test_gc_removes_nothing_while_it_cannot_tell_what_is_needed(tmp_path):
    store = Store(tmp_path)
    parsed = make(store, "b", "parse", inputs={"pull": make(store, "a")})
    store.record_run({}, {"parse": parsed.manifest.version})
    for path in [parsed / "manifest.json", *tmp_path.glob("runs/*")]:
        path.write_text("{")
        with pytest.raises(NumkbError, match="othing was removed"):
            collect(store, 1, dry_run=False)
    assert len(store.versions("pull")) == 1


def test_gc_leaves_alone_a_folder_that_is_no_store(tmp_path):
    (kept := tmp_path / "versions" / "3.11" / "0123456789ab").mkdir(parents=True)
    assert "There is no store" in numkb("gc", "--store", ".", cwd=tmp_path, check=False).stderr
    assert kept.exists()


def test_gc_spares_what_an_unfinished_run_would_go_on_from(tmp_path):
    store = Store(tmp_path)
    store.record_run({}, {"pull": make(store, "a").manifest.version})
    make(store, "b")
    (tmp_path / "work" / "parse-0" / "scratch").mkdir(parents=True)
    assert collect(store, 1, dry_run=False) == []


@pytest.mark.parametrize("command", ["ls", "verify", "gc", "run --until pull"])
def test_a_store_of_a_newer_format_is_refused_and_left_alone(tmp_path, command):
    make(Store(tmp_path / ".numkb"), "a")
    (tmp_path / ".numkb" / "store.json").write_text('{"format": 2}')
    before = sorted(tmp_path.rglob("*"))
    assert (
        "has store format 2, and this numkb reads up to 1" in numkb(*command.split(), cwd=tmp_path, check=False).stderr
    )
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("kept", sorted((ROOT / "tests" / "stores").glob("format-*")), ids=lambda path: path.name)
def test_a_store_of_each_released_format_opens_whole(kept, tmp_path):
    store = Store(shutil.copytree(kept, tmp_path / "store"))
    found, expected = verify(store), json.loads((kept / "expected.json").read_text())
    assert (found.problems, found.versions) == ([], len(list(kept.glob("versions/*/*"))))
    assert "Scores" in card(store, model_version(store, "production"))
    assert collect(store, 1, dry_run=False) == []
    for model, answers in expected.items():
        for question, (iri, probability) in answers.items():
            found = {answer.iri: answer.probability for answer in Model(store.root, model).ask(question)}
            assert (found[iri], max(found.values())) == pytest.approx((probability, probability), rel=0.02)
