"""A real server and real workers, as `numkb serve` brings them up. The tests tell one story, in order."""

import random
import shutil
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import psutil
import pytest
import yaml
from playwright.sync_api import expect

from numkb import Model
from numkb.storage.aliases import read_alias
from numkb.storage.store import Store
from numkb.storage.verify import verify
from tests.helpers import TINY, X, browser, flip_a_bit, ntriples, numkb, small_disk, wait_for, world
from tests.serving import Served

STATEMENTS, TOWNS = world(8)
KB = ntriples(*STATEMENTS, 'x:country0 rdfs:label "<img src=x> $a^b$"@en') + "<b>bad ![x](y)\n"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """With its first scheduled run finished."""
    folder = tmp_path_factory.mktemp("served")
    (folder / "kb.nt").write_text(KB)
    (folder / "tiny.yaml").write_text(yaml.safe_dump(TINY))
    served = Served(folder, "tiny.yaml", "--dump", "kb.nt").start("--schedule", "10s")
    try:
        deployment = served.deployment("numkb/pipeline")
        own = {"deployment_id": {"any_": [deployment["id"]]}, "state": {"type": {"not_any_": ["SCHEDULED"]}}}
        runs = wait_for(lambda: (found := served.listed("flow_runs", flow_runs=own))[1:] and found, pause=1)
        served.api("DELETE", f"deployments/{deployment['id']}/schedules/{deployment['schedules'][0]['id']}")
        served.scheduled = sorted(map(served.ended, runs), key=lambda run: run["state_name"])
        served.settings, served.store = deployment["parameters"]["settings"], Store(folder / ".numkb")
        served.first = next(served.store.runs()).versions
        yield served
    finally:
        served.stop()


def changed(served, **sections):
    return served.settings | {name: served.settings[name] | values for name, values in sections.items()}


def production(served):
    return read_alias(served.store, "production").model


def test_a_schedule_fires_and_the_model_is_trained_in_the_other_pool_and_promoted(served):
    run, overlapping, *_ = served.scheduled
    assert (run["auto_scheduled"], run["state_name"], run["work_pool_name"]) == (True, "Completed", "cpu")
    assert overlapping["state_name"] == "Skipped"
    (job,) = served.jobs_of(run)
    assert (job["state_name"], job["work_pool_name"]) == ("Completed", "gpu")
    assert production(served) == f"train-planner@{served.first['train-planner']}"
    wait_for(lambda: f"production moved to {production(served)}" in served.log.read_text(), 30)
    assert "pretrain-planner: epoch 1/" in served.log.read_text()


def test_every_artifact_renders_and_the_form_has_choices(served):
    artifacts = {each["key"]: each for each in served.listed("artifacts") if each["key"]}
    assert set(artifacts) == {*served.first, "model-card"}
    with browser() as page:
        for key, artifact in artifacts.items():
            page.goto(f"{served.url}/artifacts/artifact/{artifact['id']}")
            heading = "Model card" if key == "model-card" else key
            expect(page.get_by_role("heading", name=heading, level=2).last).to_be_visible(timeout=60_000)
            pictures = page.locator("img[src^='data:image/png']")
            expect(pictures).to_have_count(artifact["data"].count("data:image/png"))
            page.wait_for_function("[...document.images].every(image => image.complete)")
            assert all(pictures.evaluate_all("images => images.map(image => image.naturalWidth > 200)")), key
            assert page.locator("td b, td img, td a, img[src='x'], img[src='y']").count() == 0, key
    assert all("data:image/png" in artifacts[key]["data"] for key in ("normalise", "subgraphs", "evaluate"))
    step = served.deployment("rerun/rerun")["parameter_openapi_schema"]["properties"]["step"]
    assert set(served.first) < set(step["enum"])
    form = served.deployment("numkb/pipeline")["parameter_openapi_schema"]
    sections = [section for name, section in form["definitions"].items() if name != "Settings"]
    assert all(field.get("description") for each in [form, *sections] for field in each["properties"].values())


def test_an_unchanged_source_is_a_no_op(served):
    run = served.completed(served.trigger())
    assert (run["state_name"], served.jobs_of(run), len(list(served.store.runs()))) == ("Unchanged", [], 1)
    (latest,) = served.listed("artifacts/latest", artifacts={"key": {"any_": ["train-planner"]}})
    assert "**reused**" in latest["data"]


def test_a_step_rerun_touches_nothing_upstream(served):
    def files():
        return {path: path.stat().st_mtime_ns for path in (served.store.root / "versions").rglob("*")}

    before, hidden = files(), (served.folder / "kb.nt").rename(served.folder / "hidden")
    try:
        run = served.completed(served.trigger("rerun/rerun", step="number-graphs"))
    finally:
        hidden.rename(served.folder / "kb.nt")
    assert "number-graphs: done in" in served.said(run)
    tasks = wait_for(lambda: served.listed("task_runs", flow_runs={"id": {"any_": [run["id"]]}}))
    assert [task["name"] for task in tasks] == ["number-graphs"]
    assert files() == before


def test_only_what_a_retry_can_cure_is_retried(served, tmp_path):
    asked = []

    class Flaky(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(404 if "gone" in self.path else 200 if asked.count(self.path) > 1 else 503)
            self.end_headers()
            self.wfile.write(KB.encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Flaky) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        runs = [
            served.trigger(
                settings=changed(
                    served, pull={"dumps": [f"http://127.0.0.1:{server.server_port}/{name}"], "retries": 0}
                ),
                store=str(tmp_path),
                until="pull",
            )
            for name in ("kb.nt", "gone.nt")
        ]
        assert [served.ended(run)["state_name"] for run in runs] == ["Completed", "Failed"]
        server.shutdown()
    assert sorted(asked) == ["/gone.nt", "/kb.nt", "/kb.nt"]


def test_cancelling_a_run_cancels_its_training(served):
    run = served.trigger(settings=changed(served, gnn={"epochs": 10**6, "patience": 10**6}), until="pretrain-gnn")
    wait_for(lambda: list(served.store.root.glob("work/pretrain-gnn-*")))
    (job,) = served.jobs_of(run)
    process = psutil.Process(int(job["infrastructure_pid"].rpartition(":")[2]))
    served.api("POST", f"flow_runs/{run['id']}/set_state", state={"type": "CANCELLING"})
    assert [served.ended(each)["state_type"] for each in (run, job)] == ["CANCELLED", "CANCELLED"]
    assert psutil.wait_procs([process], 60)[1] == []
    shutil.rmtree(next(served.store.root.glob("work/pretrain-gnn-*")))


def test_a_full_disk_fails_the_run_clearly_and_the_next_one_finishes(served, tmp_path):
    with small_disk(tmp_path / "disk") as resize:
        parameters = {"store": str(tmp_path / "disk"), "until": "graph"}
        resize(90_000)
        assert "is full. Free some space" in served.ended(served.trigger(**parameters))["state"]["message"]
        assert verify(store := Store(tmp_path / "disk")).problems == []
        resize(50_000_000)
        served.completed(served.trigger(**parameters))
        assert next(store.runs()).versions.items() < served.first.items()


def test_kills_a_lost_server_a_lost_database_and_two_runs_at_once_lose_nothing(served, tmp_path):
    rng, store = random.Random(0), Store(tmp_path)

    def during(step):
        wait_for(lambda: list(tmp_path.glob(f"work/{step}-*")), pause=0.005)
        time.sleep(rng.uniform(0, 0.05))

    for step in ("normalise", "compose"):
        run = served.trigger(store=str(tmp_path))
        wait_for(lambda: served.now(run)["infrastructure_pid"])  # noqa: B023
        during(step)
        served.kill(run)
        assert served.ended(run)["state_type"] == "CRASHED"
        assert verify(store).problems == []

    run = served.trigger(store=str(tmp_path))
    during("pretrain-planner")
    served.kill(served.jobs_of(run)[0])
    wait_for(lambda: [job["state_type"] for job in served.jobs_of(run)] == ["CRASHED", "RUNNING"], pause=0.5)
    assert verify(store).problems == []

    children = served.children()
    next(child for child in children if "numkb.flows.deploy.server" in child.cmdline()).kill()
    assert served.process.wait(120) == 1
    assert served.log.read_text().splitlines()[-1].startswith("error: The server has stopped")
    assert psutil.wait_procs(children, 10)[1] == []
    assert (verify(store).problems, store.versions("evaluate")) == ([], [])

    shutil.rmtree(served.store.root / "prefect")
    served.start("--schedule", "1w")
    made = {step for step in served.first if store.versions(step)}
    runs = [served.trigger(store=str(tmp_path), alias=alias) for alias in ("production", "other")]
    assert all(map(served.completed, runs))
    assert next(store.runs()).versions == served.first
    lines = served.listed("logs", logs={"text": {"query": "started"}})
    assert sorted(line["message"] for line in lines if line["message"].endswith(": started")) == sorted(
        f"{step}: started" for step in set(served.first) - made
    )


def test_a_damaged_file_is_found_named_and_rebuilt(served):
    path = served.store.get("graph", served.first["graph"]) / "neighbour.npy"
    sound = path.read_bytes()
    flip_a_bit(path, unnoticed=True)
    done = numkb("verify", cwd=served.folder, check=False)
    assert (done.returncode, done.stdout) == (1, f"{path} has the wrong checksum\n")
    assert served.jobs_of(served.completed(served.trigger())) == []
    assert path.read_bytes() == sound
    assert numkb("verify", cwd=served.folder).stdout.startswith("All ")


def test_a_changed_source_makes_new_versions_and_a_worse_model_is_not_promoted(served):
    old, metropolis = production(served), ("x:new rdf:type x:Town", "x:new x:country x:country3")
    (served.folder / "kb.nt").write_text(KB + ntriples(*metropolis, 'x:new x:population "9000000"^^xsd:integer'))
    run = served.completed(served.trigger(settings=changed(served, planner={"epochs": 1, "learning_rate": 1e-9})))
    versions = next(served.store.runs()).versions
    assert [step for step in versions if versions[step] == served.first[step]] == []
    assert production(served) == old
    assert f"production stays at {old}, and does not move to train-planner@" in served.said(run)

    served.completed(served.trigger(settings=changed(served, planner={"epochs": 8})))
    assert production(served) == str(served.store.current("train-planner")) != old
    question = "which town in Land3 has the largest population"
    answers = [Model(served.store.root, name).ask(question)[0].iri for name in (old, "production")]
    assert answers == [TOWNS[X + "country3"][-1], X + "new"]


def test_ctrl_c_stops_everything_and_the_next_start_may_drop_the_schedule(served):
    served.trigger(settings=changed(served, gnn={"epochs": 10**6, "patience": 10**6}), until="pretrain-gnn")
    wait_for(lambda: list(served.store.root.glob("work/pretrain-gnn-*")))
    assert served.stop() == []
    assert served.process.returncode == 0
    assert "Traceback" not in served.log.read_text()

    served.start("--schedule", "never", "--gpus", "0")
    assert {(each["work_pool_name"], *each["schedules"]) for each in served.listed("deployments")} == {("cpu",)}
    assert served.listed("flow_runs", flow_runs={"state": {"type": {"any_": ["RUNNING", "PENDING"]}}}) == []
