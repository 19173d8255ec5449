"""A real server and real workers, as `numkb serve` brings them up. The tests tell one story, in order."""

import random
import shutil
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Event, Thread

import psutil
import pytest
import yaml
from playwright.sync_api import expect

from numkb import Model
from numkb.flows.unattended import IDLE_RUNS_KEPT
from numkb.storage.aliases import read_alias
from numkb.storage.store import Store
from numkb.storage.verify import verify
from tests.helpers import TINY, X, browser, flip_a_bit, ntriples, numkb, silent_base_model, small_disk, wait_for, world
from tests.serving import Served

STATEMENTS, TOWNS = world(8)
KB = ntriples(*STATEMENTS, 'x:country0 rdfs:label "<img src=x> $a^b$"@en') + "<b>bad ![x](y)\n"
KB += f"<{X}a> <{X}b> <{X}{'a_long_name/' * 9}> junk .\n"
CUT_OFF = """box => [...box.querySelectorAll('table, h2, h3, p:not(svg p)')]
    .filter(each => each.getBoundingClientRect().left + each.scrollWidth > box.getBoundingClientRect().right + 1)
    .map(each => each.innerText)"""


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """With its first scheduled run finished."""
    folder = tmp_path_factory.mktemp("served")
    (folder / "kb.nt").write_text(KB)
    (folder / "tiny.yaml").write_text(yaml.safe_dump(TINY))
    served = Served(folder, "tiny.yaml", "--dump", "kb.nt").start("--schedule", "10s")
    try:
        deployment = served.deployment("numkb/pipeline")
        idle = {"state": {"type": "COMPLETED", "name": "Unchanged"}, "tags": ["auto-scheduled"]}
        for _ in range(IDLE_RUNS_KEPT + 10):
            served.api("POST", f"deployments/{deployment['id']}/create_flow_run", **idle)
        begun = {"name": {"any_": ["Pending", "Submitting", "Running", "Skipped", "Completed", "Failed"]}}
        own = {"deployment_id": {"any_": [deployment["id"]]}, "state": begun}
        runs = wait_for(lambda: (found := served.listed("flow_runs", flow_runs=own))[1:] and found, pause=1)
        served.api("DELETE", f"deployments/{deployment['id']}/schedules/{deployment['schedules'][0]['id']}")
        served.scheduled = sorted(map(served.ended, runs), key=lambda run: run["state_name"])
        served.settings, served.store = deployment["parameters"]["settings"], Store(folder / ".numkb")
        served.first = next(served.store.runs()).versions
        yield served
    finally:
        served.stop()


@pytest.fixture(scope="module")
def window():
    with browser() as page:
        page.set_viewport_size({"width": 1280, "height": 900})
        page.set_default_timeout(60_000)
        expect.set_options(timeout=60_000)
        yield page


@pytest.fixture
def page(window):
    """A run's graph keeps a core busy for as long as it is open."""
    yield window
    window.goto("about:blank")


def changed(served, **sections):
    return served.settings | {name: served.settings.get(name, {}) | values for name, values in sections.items()}


def field(page, role, name):
    return page.get_by_role(role, name=f"{name} (Optional)", exact=True)


def override(page, text):
    page.get_by_role("button", name="Add item").last.click()
    page.get_by_role("group").filter(has=page.get_by_role("button", name="Add item")).last.locator("textarea").fill(
        text
    )


def opened_run(served, page, run):
    """The first entry of its log, which its page opens on."""
    page.goto(f"{served.url}/v2/runs/flow-run/{run['id']}")
    return page.locator(".whitespace-pre-wrap").first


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
    assert "train-reasoner: epoch 1/" in served.log.read_text()


def test_a_schedule_keeps_only_its_latest_idle_runs(served):
    idle = served.api("POST", "flow_runs/count", flow_runs={"state": {"name": {"any_": ["Unchanged", "Skipped"]}}})
    assert IDLE_RUNS_KEPT <= idle <= IDLE_RUNS_KEPT + 1


def test_every_artifact_renders_within_its_column(served, page):
    artifacts = {each["key"]: each for each in served.listed("artifacts") if each["type"] == "markdown"}
    assert set(artifacts) == {*served.first, "model-card", "aliases", "run-summary"}
    headings = {"model-card": "Model card", "aliases": "Aliases", "run-summary": "Summary"}
    page.goto(f"{served.url}/v2/artifacts")
    for key, artifact in artifacts.items():
        page.evaluate("id => history.pushState({}, '', `/v2/artifacts/artifact/${id}`)", artifact["id"])
        box = page.get_by_test_id("markdown-display")
        expect(box.locator("h2").first).to_contain_text(headings.get(key) or f"{key}@{served.first[key]}")
        pictures = page.locator("img[src^='data:image/png']")
        expect(pictures).to_have_count(artifact["data"].count("data:image/png"))
        page.wait_for_function("[...document.images].every(image => image.complete)")
        assert all(pictures.evaluate_all("images => images.map(image => image.naturalWidth > 200)")), key
        assert page.locator("td b, td img, img[src='x'], img[src='y']").count() == 0, key
        assert key == "run-summary" or page.locator("td a").count() == 0, key
        assert box.evaluate(CUT_OFF) == [], key
    assert all("data:image/png" in artifacts[key]["data"] for key in ("normalise", "subgraphs", "evaluate"))


def test_the_aliases_a_card_and_its_scores_link_to_each_other(served, page):
    page.goto(f"{served.url}/v2/artifacts/artifact/{served.artifacts('aliases')[0]['id']}")
    page.get_by_role("link", name=production(served)).click()
    expect(page.get_by_text("This model holds production")).to_be_visible()
    page.get_by_role("link", name="Its scores and mistakes").click()
    page.get_by_role("link", name=f"The card of {production(served)}").click()
    expect(page.get_by_role("heading", name=f"Model card of {production(served)}")).to_be_visible()


def test_the_forms_are_short_and_ask_first_for_what_matters(served):
    forms = {each["name"]: each["parameter_openapi_schema"]["properties"] for each in served.listed("deployments")}
    order = {name: sorted(form, key=lambda each: form[each]["position"]) for name, form in forms.items()}
    assert order["pipeline"][:8] == "dumps questions preset until only from_step move_alias alias".split()
    assert order["prepare"] == "dumps questions preset steps rerun overrides store settings alias versions".split()
    assert set(served.first) < set(forms["rerun"]["step"]["enum"])
    fields = [each for form in forms.values() for each in form.values()]
    assert all("--" not in each["description"] and not {"properties", "$ref"} & set(each) for each in fields)


def test_the_form_can_leave_the_alias_alone_and_a_run_that_moves_it_says_so(served, page):
    def description(key):
        return served.artifacts(key)[-1]["description"]

    model = production(served)
    numkb("promote", "--remove", cwd=served.folder)
    wait_for(lambda: "No model holds" in description("aliases") and "no alias" in description("model-card"), 60)
    before = {each["id"] for each in served.listed("artifacts")}
    served.open_form(page)
    field(page, "textbox", "alias").fill("")
    field(page, "switch", "move_alias").click()
    run = served.completed(served.submit(page))
    assert (run["state_name"], served.jobs_of(run), production(served)) == ("Unchanged", [], None)
    assert ({each["id"] for each in served.listed("artifacts")}, len(list(served.store.runs()))) == (before, 1)
    reused = {"flow_runs": {"id": {"any_": [run["id"]]}}, "task_runs": {"state": {"name": {"any_": ["Reused"]}}}}
    names = {f"{step} (reused)" for step in served.first}
    wait_for(lambda: {each["name"] for each in served.listed("task_runs", **reused)} == names, 30)
    assert served.artifacts("parse")[0]["id"] in served.said(run)

    served.open_form(page)
    assert (served.completed(served.submit(page))["state_name"], production(served)) == ("Promoted", model)
    assert len(served.artifacts("aliases")) == len(served.artifacts("model-card")) == 1
    assert description("model-card").endswith("holds **production**")


def test_a_run_waits_for_a_paused_pool_and_then_tells_its_story(served, page):
    served.api("PATCH", "work_pools/gpu", is_paused=True)
    try:
        served.open_form(page)
        override(page, "plugin.epochs=2")
        run = served.submit(page)
        wait_for(lambda: served.now(run)["name"].startswith("waiting, pool gpu is paused"), 120)
    finally:
        served.api("PATCH", "work_pools/gpu", is_paused=False)
    assert served.completed(run)["name"] == f"update kb.nt with plugin.epochs=2 ({run['name']})"
    summary = opened_run(served, page, run)
    expect(summary).to_contain_text(f"Ran 2 of 21 steps, and reused 19. production is {production(served)}.")
    for words in (
        "Hits@1: test, ",
        "plugin.epochs = 2 (was 1)",
        "Longest: ",
        "Ran (plugin.epochs changed): train-plugin",
        "Ran (train-plugin changed): evaluate",
        "Reused: pull, parse",
    ):
        assert words in summary.inner_text()
    page.goto(summary.get_by_role("link").first.get_attribute("href"))
    expect(page.get_by_role("row", name="train-plugin made plugin.epochs changed")).to_be_visible()
    expect(page.get_by_test_id("markdown-display").locator("svg .node")).to_have_count(21)
    bars = served.listed("artifacts", artifacts={"flow_run_id": {"any_": [run["id"]]}, "type": {"any_": ["progress"]}})
    assert any(bar["description"].startswith("**train-plugin**\n\n`█") for bar in bars)
    assert [len(served.artifacts(step)) for step in ("train-reasoner", "train-plugin")] == [1, 2]


def test_an_artifact_reruns_its_own_version_and_not_the_last_runs(served, page):
    assert (last := served.store.current("train-plugin")).manifest.version != served.first["train-plugin"]
    page.goto(f"{served.url}/v2/artifacts/artifact/{served.artifacts('train-plugin')[0]['id']}")
    page.get_by_role("link", name="fill in the form").click()
    run = served.completed(served.submit(page))
    assert run["name"].startswith(f"rerun train-plugin@{served.first['train-plugin']} (")
    assert served.store.current("train-plugin") == last
    expect(opened_run(served, page, run)).to_contain_text("Ran (asked for")


def test_200_requests_in_a_row_succeed_while_others_write(served):
    deployment, done = served.deployment("prepare/prepare"), Event()
    address, later = f"deployments/{deployment['id']}", {"scheduled_time": "2999-01-01T00:00:00Z"}
    (schedule,) = served.client.post(
        f"{served.url}/api/{address}/schedules", json=[{"schedule": {"cron": "0 0 29 2 *"}}]
    ).json()

    def write():
        line = {"name": "load", "level": 10, "message": "load", "timestamp": "2000-01-01T00:00:00Z"}
        while not done.is_set():
            served.client.post(f"{served.url}/api/logs/", json=[line])

    (writer := Thread(target=write)).start()
    try:
        for number in range(100):
            served.api("POST", f"{address}/create_flow_run", state={"type": "SCHEDULED", "state_details": later})
            served.api("PATCH", f"{address}/schedules/{schedule['id']}", active=bool(number % 2))
    finally:
        done.set()
        writer.join()
    assert "locked" not in (served.store.root / "prefect" / "server.log").read_text()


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


def test_a_mistake_in_the_form_is_named_by_its_field(served):
    run = served.ended(served.trigger(overrides=["plugin.epoch=2"]))
    assert served.said(run).startswith("Failed: `overrides`: there is no setting plugin.epoch. Did you mean")
    assert (run["state_name"], "--set" in run["state"]["message"]) == ("Failed", False)


def test_cancelling_a_run_cancels_its_training(served):
    run = served.trigger(settings=changed(served, gnn={"epochs": 10**6, "patience": 10**6}), until="pretrain-gnn")
    wait_for(lambda: list(served.store.root.glob("work/pretrain-gnn-*")))
    (job,) = served.jobs_of(run)
    process = psutil.Process(int(job["infrastructure_pid"].rpartition(":")[2]))
    served.api("POST", f"flow_runs/{run['id']}/set_state", state={"type": "CANCELLING"})
    assert [served.ended(each)["state_type"] for each in (run, job)] == ["CANCELLED", "CANCELLED"]
    assert psutil.wait_procs([process], 60)[1] == []
    assert served.said(run).startswith("It was cancelled") and "Not done: pretrain-gnn" in served.said(run)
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
        run = served.trigger(store=str(tmp_path), until="compose")
        wait_for(lambda: served.now(run)["infrastructure_pid"])  # noqa: B023
        during(step)
        served.kill(run)
        assert served.ended(run)["state_type"] == "CRASHED"
        assert verify(store).problems == []

    endless = changed(served, reasoner={"epochs": 10**6, "patience": 10**6})
    run = served.trigger(store=str(tmp_path), settings=endless, until="train-reasoner")
    during("train-reasoner")
    served.kill(served.jobs_of(run)[0])
    wait_for(lambda: [job["state_type"] for job in served.jobs_of(run)] == ["CRASHED", "RUNNING"], pause=0.5)
    assert verify(store).problems == []

    children = served.children()
    next(child for child in children if "numkb.flows.deploy.server" in child.cmdline()).kill()
    assert served.process.wait(120) == 1
    assert served.log.read_text().splitlines()[-1].startswith("error: The server has stopped")
    assert psutil.wait_procs(children, 10)[1] == []
    assert (verify(store).problems, store.versions("train-reasoner")) == ([], [])

    shutil.rmtree(served.store.root / "prefect")
    served.start("--schedule", "1w")
    made = {step for step in served.first if store.versions(step)}
    runs = [
        served.trigger(store=str(tmp_path), until="train-reasoner", alias=alias) for alias in ("production", "other")
    ]
    assert all(map(served.completed, runs))
    assert (versions := next(store.runs()).versions).items() < served.first.items()
    lines = served.listed("logs", logs={"text": {"query": "started"}})
    assert sorted(line["message"] for line in lines if line["message"].endswith(": started")) == sorted(
        f"{step}: started" for step in set(versions) - made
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


def test_a_changed_source_makes_new_versions_and_a_worse_model_is_not_promoted(served, tmp_path):
    old, metropolis = production(served), ("x:new rdf:type x:Town", "x:new x:country x:country3")
    (served.folder / "kb.nt").write_text(KB + ntriples(*metropolis, 'x:new x:population "9000000"^^xsd:integer'))
    worse = ["plugin.enabled=false", f"base_model.path={silent_base_model(tmp_path / 'silent')}"]
    run = served.completed(served.trigger(overrides=worse))
    versions = next(served.store.runs()).versions
    assert [step for step in versions if versions[step] == served.first[step]] == []
    assert production(served) == old
    assert f"production stays at {old}, and does not move to train-planner@" in served.said(run)
    assert served.artifacts("model-card")[-1]["description"].endswith("holds **no alias**")

    served.completed(served.trigger(overrides=["plugin.enabled=false", "tuning.beam=8"]))
    assert production(served) == str(served.store.current("train-planner")) != old
    question = "which town in Land3 has the largest population"
    answers = [Model(served.store.root, name).ask(question)[0].iri for name in (old, "production")]
    assert answers == [TOWNS[X + "country3"][-1], X + "new"]


def test_ctrl_c_stops_everything_and_the_next_start_keeps_edits_and_no_one_off(served, page):
    served.open_form(page, action="edit")
    override(page, "reasoner.epochs=3")
    field(page, "textbox", "alias").fill("nightly")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("switch", name="toggle Every").click()
    edited = wait_for(
        lambda: not (found := served.deployment("numkb/pipeline"))["schedules"][0]["active"] and found, 60
    )
    page.goto("about:blank")
    assert (edited["parameters"]["overrides"], edited["parameters"]["alias"]) == (["reasoner.epochs=3"], "nightly")
    assert next(served.store.runs()).settings["tuning"]["beam"] == 8 != served.settings["tuning"].get("beam")

    served.trigger(settings=changed(served, gnn={"epochs": 10**6, "patience": 10**6}), until="pretrain-gnn")
    wait_for(lambda: list(served.store.root.glob("work/pretrain-gnn-*")))
    assert served.stop() == []
    assert served.process.returncode == 0
    assert "Traceback" not in served.log.read_text()

    served.arguments = ()
    served.start("--gpus", "0")
    kept = served.deployment("numkb/pipeline")
    assert (kept["parameters"], kept["schedules"]) == (edited["parameters"], edited["schedules"])
    assert {each["work_pool_name"] for each in served.listed("deployments")} == {"cpu"}
    assert served.listed("flow_runs", flow_runs={"state": {"type": {"any_": ["RUNNING", "PENDING"]}}}) == []
    served.stop()
    assert all(words in served.greeting for words in ("/artifacts", "(paused)", "UI: reasoner.epochs=3"))


def test_a_start_with_new_flags_changes_only_what_they_name(served):
    served.start("--schedule", "never", "--gpus", "0", "--set", "gnn.epochs=4")
    now = served.deployment("numkb/pipeline")
    assert now["parameters"]["settings"] == changed(served, gnn={"epochs": 4}, reasoner={"epochs": 3})
    assert (now["parameters"]["alias"], now["schedules"]) == ("nightly", [])
