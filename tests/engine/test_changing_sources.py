"""A file that changes under a step leaves nothing in the store, and a damaged cache only costs time."""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from numkb.download.converted import converted
from numkb.engine.runner import run_step, versions_of
from numkb.engine.scheduler import run_steps
from numkb.engine.step import Step
from numkb.errors import NumkbError
from numkb.storage.files import read_cached, write_cached
from numkb.storage.manifest import Report
from numkb.storage.source_files import checksummed
from numkb.storage.store import Store
from numkb.storage.tables import read_table
from numkb.tasks.dag import DAG, STEPS, select
from numkb.tasks.prepare.parse import step as parsing
from tests.helpers import ntriples, settings_for

UNTIL_PARSE = select(until="parse")


def kb(value, lines=2000):
    return ntriples(*(f'x:town{number} x:population "{value}"^^xsd:integer' for number in range(lines)))


def keeping_its_time(path, text):
    before = path.stat()
    path.write_text(text)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def moved_over(path, text):
    path.with_suffix(".new").write_text(text)
    path.with_suffix(".new").replace(path)


CHANGES = {
    "same size": lambda path: path.write_text(kb(2)),
    "same size and time": lambda path: keeping_its_time(path, kb(2)),
    "cut short": lambda path: path.write_text(kb(2, 3)),
    "no longer a dump": lambda path: path.write_text("?" * 200_000),
    "moved over": lambda path: moved_over(path, kb(2)),
    "removed": lambda path: path.unlink(),
}


@pytest.fixture
def dump(tmp_path):
    (path := tmp_path / "kb.nt").write_text(kb(1))
    return path


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "store")


@pytest.fixture
def settings(dump):
    return settings_for(dump, parse={"shard_bytes": 20_000}, runtime={"workers": 1})


def values(settings, store):
    version = store.get("parse", run_steps(settings, store, UNTIL_PARSE)["parse"].version)
    return set(read_table(version / "triples")["object"])


def at_shard(patch, number, action):
    parse_shard = parsing.parse_shard

    def interrupted(shard):
        if int(shard.triples.stem) == number:
            action()
        return parse_shard(shard)

    patch.setattr(parsing, "parse_shard", interrupted)


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("shard", [0, -1], ids=["first shard", "last shard"])
def test_a_dump_that_changes_while_it_is_parsed(dump, settings, store, tmp_path, monkeypatch, change, shard):
    if shard < 0:
        run_steps(settings, rehearsal := Store(tmp_path / "rehearsal"), UNTIL_PARSE)
        shard += rehearsal.current("parse").manifest.counts["shards"]
    with monkeypatch.context() as patch, pytest.raises(NumkbError, match=r"kb\.nt changed while.*nothing.*is stored"):
        at_shard(patch, shard, lambda: CHANGES[change](dump))
        run_steps(settings, store, UNTIL_PARSE)
    assert store.versions("parse") == list(store.root.glob("work/*")) == []
    dump.write_text(kb(1))
    assert values(settings, store) == {"1"}


@pytest.mark.parametrize("change", CHANGES)
def test_a_dump_that_changes_between_pull_and_parse(dump, settings, store, change):
    pulled = versions_of(run_steps(settings, store, select(until="pull")))
    CHANGES[change](dump)
    with pytest.raises(NumkbError, match=r"kb\.nt has moved or changed since it was pulled"):
        run_step(DAG.under(settings)["parse"], settings, store, pulled)
    assert store.versions("parse") == []


def test_a_dump_that_changes_between_runs_but_keeps_its_size_and_time(dump, settings, store):
    assert values(settings, store) == {"1"}
    keeping_its_time(dump, kb(2))
    assert values(settings, store) == {"2"}


@pytest.mark.parametrize("rewritten", [False, True])
def test_the_shards_of_an_interrupted_parse_are_kept_unless_the_dump_was_written_to(
    dump, settings, store, monkeypatch, rewritten
):
    def interrupt():
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        at_shard(patch, 3, interrupt)
        run_steps(settings, store, UNTIL_PARSE)
    assert list(store.root.glob("work/*/scratch/done/lines/0.json"))
    if rewritten:
        keeping_its_time(dump, kb(1))
    redone = []
    at_shard(monkeypatch, 0, lambda: redone.append(0))
    assert values(settings, store) == {"1"}
    assert bool(redone) == rewritten


@pytest.mark.parametrize(
    ("external", "setting"),
    [
        ("question_files", "questions.path"),
        ("labelled_files", "labels.files"),
        ("test_files", "labels.tests"),
        ("pretraining_text", "pretraining.text"),
        ("encoder", "encoder.name"),
    ],
)
def test_any_other_file_that_changes_under_a_step(settings, store, tmp_path, monkeypatch, external, setting):
    (folder := tmp_path / "given").mkdir()
    (path := folder / "config.json").write_text("{}")
    value = {"questions.path": str(path), "encoder.name": str(folder)}.get(setting, [str(path)])
    step = replace(STEPS["pull"], external=(external,))
    monkeypatch.setattr(Step, "__call__", lambda step, context: path.write_text("{ }") and Report())
    with pytest.raises(NumkbError, match=r"config\.json changed while it was being read"):
        run_step(step, settings.changed({setting: value}), store, {})
    assert store.versions("pull") == []


def test_a_file_that_changes_while_it_is_converted(dump, store):
    def write(folder):
        dump.write_text(kb(2))
        (folder / "kb.nt").write_text(dump.read_text())

    with pytest.raises(NumkbError, match=r"kb\.nt changed while it was being read"):
        converted("copy", [checksummed(dump, store)], write, store)
    assert list(store.root.glob("cache/converted/*")) == []


DAMAGE = {
    "emptied": lambda content: b"",
    "cut": lambda content: content[: len(content) // 2],
    "zeroed": lambda content: bytes(len(content)),
    "another shape": lambda content: b"[1]",
    "one digit": lambda content: content.replace(b"1", b"3", 1),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_is_a_miss(dump, settings, store, damage):
    made = []

    def convert():
        def write(folder):
            made.append((folder / "kb.nt").write_text(kb(1)))

        return (converted("copy", [checksummed(dump, store)], write, store) / "kb.nt").read_text()

    def spoil(pattern):
        paths = [path for path in store.root.glob(pattern) if path.is_file()]
        assert [path.write_bytes(DAMAGE[damage](path.read_bytes())) for path in paths]

    first = versions_of(run_steps(settings, store, UNTIL_PARSE))
    assert convert() == convert() == kb(1) and len(made) == 1
    spoil("cache/converted/*/kb.nt")
    assert convert() == kb(1) and len(made) == 2
    spoil("cache/**/*")
    assert run_step(DAG.under(settings)["parse"], settings, store, first, force=True).version == first["parse"]
    spoil("cache/**/*")
    assert all(outcome.reused for outcome in run_steps(settings, store, UNTIL_PARSE).values())
    assert convert() == kb(1)


@given(st.dictionaries(st.text(max_size=8), st.text(max_size=8), max_size=3), st.integers(0), st.integers(0, 255))
def test_a_cached_value_is_read_back_whole_or_not_at_all(value, place, byte):
    with tempfile.TemporaryDirectory() as folder:
        write_cached(path := Path(folder, "value.json"), value)
        assert read_cached(path, dict[str, str]) == value
        content = bytearray(path.read_bytes())
        content[place % len(content)] = byte
        path.write_bytes(content)
        assert read_cached(path, dict[str, str]) in (None, value)
