import json
import threading

import pytest

from numkb import Settings
from numkb.engine.plan import plan
from numkb.errors import NumkbError
from numkb.registry.loading import indexed
from numkb.storage.files import replacing
from numkb.storage.manifest import Report
from numkb.storage.store import Recipe, Store
from numkb.tasks.dag import select
from tests.helpers import make, ntriples, released_store, world


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "store [1]*")


def test_a_rerun_with_other_bytes_is_a_new_version_and_the_old_one_stays(store):
    first, second = make(store, "a"), make(store, "b")
    assert first.path != second.path
    assert (first / "file").read_text() == "a"
    assert store.find(Recipe("pull", 1, {}, {})) == second
    assert make(store, "a") == first
    assert store.find(Recipe("pull", 1, {}, {})) == first


def test_a_key_depends_on_the_content_of_inputs_and_not_on_how_they_were_made(store):
    same, twin, other = make(store, "a"), make(store, "a", settings={"n": 2}), make(store, "b")
    keys = [Recipe("parse", 1, {}, {"pull": each}).key for each in (same, twin, other)]
    assert keys[0] == keys[1] != keys[2]
    assert Recipe("parse", 2, {}, {"pull": same}).key != keys[0]


def test_a_version_without_a_manifest_does_not_exist(store):
    (make(store, "a") / "manifest.json").unlink()
    assert store.versions("pull") == []
    assert store.find(Recipe("pull", 1, {}, {})) is None


def test_a_version_that_lost_a_file_is_made_again(store):
    (make(store, "a") / "file").unlink()
    assert store.find(Recipe("pull", 1, {}, {})) is None
    assert (make(store, "a") / "file").read_text() == "a"


def test_commands_use_the_last_run_that_reached_the_step(store):
    old, new = make(store, "a"), make(store, "b")
    store.record_run({}, {"pull": new.manifest.version})
    store.record_run({}, {"pull": old.manifest.version})
    store.record_run({}, {})
    assert store.current("pull") == old
    assert store.get("pull", new.manifest.version[:5]) == new


def test_a_newer_format_is_refused(store):
    path = make(store, "a") / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 99}))
    with pytest.raises(NumkbError, match=r"format 99.*Upgrade"):
        store.versions("pull")


def test_one_recipe_is_built_by_one_worker_at_a_time(store):
    entered = threading.Event()

    def second():
        with store.draft(Recipe("pull", 1, {}, {})):
            entered.set()

    thread = threading.Thread(target=second)
    with store.draft(Recipe("pull", 1, {}, {})):
        thread.start()
        assert not entered.wait(0.3)
    thread.join()
    assert entered.is_set()


def test_a_file_that_a_kill_left_half_written_is_no_part_of_the_version(tmp_path):
    store = Store(tmp_path)
    with store.draft(Recipe("pull", 1, {}, {})) as draft:
        (unfinished := replacing(draft.out / "file")).__enter__().write_text("hal")
        (draft.out / "file").write_text("whole")
        assert list(store.commit(draft, Report()).manifest.files) == ["file"]
    del unfinished


def test_each_released_recipe_hashes_to_its_stored_key(tmp_path):
    store = Store(released_store(tmp_path))
    versions = {step: store.get(step, version) for step, version in next(store.runs()).versions.items()}
    manifests = [version.manifest for version in versions.values()]
    recipes = [
        Recipe(each.step, each.revision, each.settings, {step: versions[step] for step in each.inputs})
        for each in manifests
    ]
    assert len(recipes) == 20
    assert [recipe.key for recipe in recipes] == [each.key for each in manifests]


def test_the_released_run_is_up_to_date_except_where_a_revision_was_raised(tmp_path, monkeypatch):
    """A step whose revision was raised is given its stored version, so that the steps after it are checked too."""
    store, keys, raised = Store(released_store(tmp_path)), {}, set()
    run = next(store.runs())
    stored = {step: store.get(step, version) for step, version in run.versions.items()}
    stored["index"] = indexed(store, stored["normalise"])["index"]  # The release had no such step.

    def find(_, recipe):
        keys[recipe.step] = recipe.key
        if recipe.revision > stored[recipe.step].manifest.revision:
            raised.add(recipe.step)
        return stored[recipe.step]

    (tmp_path / "kb.nt").write_text(ntriples(*world(5)[0]))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Store, "find", find)
    assert plan(Settings(**run.settings), store, select()) == stored
    assert {step for step, key in keys.items() if key != stored[step].manifest.key} == raised
