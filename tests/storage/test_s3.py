"""The store on a real S3 server, on loopback. Each machine has a cache of its own, and they share nothing else."""

import logging
import socket
import subprocess
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from s3fs import S3FileSystem

from numkb import Model, NumkbError
from numkb.engine.runner import run_step, versions_of
from numkb.engine.scheduler import record, run_steps
from numkb.errors import Retryable
from numkb.flows.deploy.server import free_port
from numkb.registry.gc import collect
from numkb.registry.promotion import promote_if_no_worse
from numkb.storage import s3
from numkb.storage.backend import Busy
from numkb.storage.store import Recipe, Store
from numkb.storage.verify import verify
from numkb.tasks.dag import DAG, STEPS, select
from tests.helpers import flip_a_bit, make, numkb, wait_for

KEYS = {"AWS_ACCESS_KEY_ID": "dummy-key-id", "AWS_SECRET_ACCESS_KEY": "dummy-secret-key"}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    port, nothing = free_port(), str(tmp_path_factory.mktemp("aws") / "none")
    environment = KEYS | {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}", "AWS_EC2_METADATA_DISABLED": "true"}
    environment |= {"AWS_CONFIG_FILE": nothing, "AWS_SHARED_CREDENTIALS_FILE": nothing, "no_proxy": "127.0.0.1"}
    command = [sys.executable, "-m", "moto.server", "--host", "127.0.0.1", "--port", str(port)]

    def is_up():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with pytest.MonkeyPatch.context() as patch:
        for name, value in environment.items():
            patch.setenv(name, value)
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
            try:
                wait_for(is_up)
                (system := S3FileSystem(use_listings_cache=False)).mkdir("numkb")
                yield system
            finally:
                server.kill()


@pytest.fixture
def machine(files, tmp_path, monkeypatch):
    """Opens one new store, as the machine of that name."""
    url = f"s3://numkb/{uuid.uuid4().hex}/a store"

    def open_as(name):
        monkeypatch.setenv("NUMKB_CACHE", str(tmp_path / name))
        return Store(url)

    return open_as


def test_one_machine_prepares_another_trains_and_a_third_answers(tiny, machine, files, caplog):
    caplog.set_level(logging.INFO)
    outcomes = {}
    for name in tiny.outcomes:
        store = machine("cpu" if STEPS[name].flow == "prepare" else "gpu")
        outcomes[name] = run_step(DAG.under(tiny.settings)[name], tiny.settings, store, versions_of(outcomes))
    assert versions_of(outcomes) == versions_of(tiny.outcomes)
    assert "parse" not in store.local.names("versions")
    record(tiny.settings, store, outcomes)
    promote_if_no_worse(store, "production", versions_of(outcomes))

    question, laptop = "which town in Land3 has the largest population", machine("laptop")
    assert Model(laptop.address, "production").ask(question)[0] == Model(tiny.store.root).ask(question)[0]
    assert laptop.local.names("versions") == [
        "graph",
        "index",
        "normalise",
        "pretrain-planner",
        "train-planner",
    ]
    assert all(each.reused for each in run_steps(tiny.settings, laptop, select()).values())
    written = b"".join([*files.cat(files.find(store.address)).values(), caplog.text.encode()])
    assert [key for key in KEYS.values() if key.encode() in written] == []


def test_damage_on_the_server_is_named_and_rebuilt_and_a_damaged_copy_is_fetched_again(machine, files):
    store = machine("a")
    flip_a_bit(make(store, "content") / "file")
    version = store.current("pull")
    assert (version / "file").read_text() == "content"
    files.pipe_file(f"{version.address}/file", b"CONTENT")
    assert verify(store).problems == [f"{version.address}/file has the wrong checksum"]
    with pytest.raises(NumkbError, match="has the wrong checksum"):
        machine("b").current("pull") / "file"
    assert store.find(Recipe("pull", 1, {}, {})) is None
    assert (make(store, "content"), verify(store).problems) == (version, [])


def test_machines_take_turns(machine):
    stores = [machine(name) for name in "abc"]

    def work(store):
        with store.backend.lock("step"):
            store.backend.write("count.json", int(store.backend.read("count.json") or 0) + 1)

    with ThreadPoolExecutor(3) as threads:
        list(threads.map(work, stores * 2))
    assert int(stores[0].backend.read("count.json")) == 6


def test_a_lock_is_renewed_while_its_holder_lives_and_lapses_once_it_is_dead(machine, monkeypatch):
    monkeypatch.setattr(s3, "LEASE_SECONDS", 3)
    first, second = machine("a"), machine("b")
    with first.backend.lock("step"), pytest.raises(Busy), second.backend.lock("step", wait=False):
        pass
    first.backend.write("locks/step/dead.json", {})
    with second.backend.lock("step"):
        (own,) = set(second.backend.names("locks/step")) - {"dead.json"}
        taken = second.backend._under("locks/step")[own]["LastModified"]
        wait_for(lambda: second.backend._under("locks/step")[own]["LastModified"] > taken, 30)


def test_gc_spares_what_another_machine_is_using(machine):
    worker, laptop = machine("a"), machine("b")
    old, new = (make(worker, text, settings={"text": text}) for text in "ab")
    worker.record_run({}, {"pull": new.manifest.version})
    with worker.draft(Recipe("parse", 1, {}, {"pull": old})):
        assert collect(laptop, 1, dry_run=False) == []
    assert collect(laptop, 1, dry_run=False) == [(str(old), 1)]
    assert worker.backend.names("versions/pull") == [new.manifest.version]
    assert collect(worker, 1, dry_run=False) == [(f"local copy of {old}", 1)]


def test_what_is_wrong_with_a_bucket_is_said_in_one_line(files, tmp_path):
    def refusal(**env):
        (line,) = numkb("ls", "--store", "s3://absent/x", cwd=tmp_path, env=env, check=False).stderr.splitlines()
        return line

    assert "there is no bucket absent" in refusal()
    assert "Check AWS_ACCESS_KEY_ID" in refusal(AWS_ACCESS_KEY_ID="", AWS_SECRET_ACCESS_KEY="")


def test_a_server_that_is_away_is_worth_another_try(machine):
    backend = machine("a").backend
    away = f"http://127.0.0.1:{free_port()}"
    backend._files = S3FileSystem(endpoint_url=away, config_kwargs={"retries": {"max_attempts": 0}})
    backend._files.retries = 1
    with pytest.raises(Retryable, match="does not answer"):
        backend.read("store.json")
