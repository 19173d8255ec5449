"""Runs as a real Prefect server records them, and as a real browser shows them."""

import os
import shlex
import shutil
import subprocess
import sys

import httpx
import pytest
from playwright.sync_api import expect

from numkb.config.settings import Settings
from numkb.flows.deploy.server import free_port
from numkb.tasks.dag import select
from tests.helpers import PLANNING, ROOT, browser, ntriples, numkb, ui

STEPS = select().under(Settings(**PLANNING)).steps


@pytest.fixture(scope="module")
def url(trained, tmp_path_factory):
    with ui(shutil.copytree(trained.folder, tmp_path_factory.mktemp("ui") / "copy")) as address:
        yield address


def listed(url, kind, **query):
    return httpx.post(f"{url}/api/{kind}/filter", json=query, trust_env=False).json()


def test_the_ui_has_the_run_with_every_task_and_an_artifact_for_each(url):
    tasks = {run["name"]: run for run in listed(url, "task_runs")}
    assert {name: run["state_type"] for name, run in tasks.items() if name in STEPS} == dict.fromkeys(
        STEPS, "COMPLETED"
    )
    assert {flow["name"] for flow in listed(url, "flows")} == {"numkb"}
    artifacts = {each["key"]: each["task_run_id"] for each in listed(url, "artifacts") if each["type"] == "markdown"}
    others = dict.fromkeys(["model-card", "aliases", "run-summary"])
    assert artifacts == {name: tasks[name]["id"] for name in STEPS} | others
    assert [each["id"] for each in tasks["parse"]["task_inputs"]["inputs"]] == [tasks["pull"]["id"]]
    logs = listed(url, "logs", logs={"task_run_id": {"any_": [tasks["train-plugin"]["id"]]}})
    assert any("epoch 1/" in line["message"] for line in logs)


def test_independent_branches_overlap(url):
    tasks = {run["name"]: run for run in listed(url, "task_runs")}
    assert tasks["pretrain-gnn"]["start_time"] < tasks["train-planner"]["end_time"]
    assert tasks["train-reasoner"]["start_time"] < tasks["train-planner"]["end_time"]


def test_a_long_step_has_a_progress_bar_that_ends_full(url):
    (task,) = listed(url, "task_runs", task_runs={"name": {"any_": ["train-planner"]}})
    (bar,) = listed(url, "artifacts", artifacts={"task_run_id": {"any_": [task["id"]]}, "type": {"any_": ["progress"]}})
    assert (bar["data"], bar["description"]) == (100, f"**train-planner**\n\n`{'█' * 20}` 100 %\n\ndone")


def test_the_users_own_prefect_home_is_left_alone(trained):
    assert list((trained.folder / "home").iterdir()) == []


def test_an_artifact_shows_text_from_the_data_as_text(url):
    (artifact,) = listed(url, "artifacts", artifacts={"key": {"any_": ["parse"]}})
    with browser() as page:
        page.goto(f"{url}/v2/artifacts/artifact/{artifact['id']}")
        expect(page.get_by_role("cell", name="<b>bad ![x](y)")).to_be_visible(timeout=60_000)
        assert page.locator("td b, td img, td a").count() == 0


def test_a_server_named_by_the_user_is_used_and_shows_a_failure(url, tmp_path):
    (tmp_path / "kb.nt").write_text(ntriples("x:a x:knows x:b"))
    command = ["run", "--dump", "kb.nt", "--until", "graph"]
    env = {"PREFECT_API_URL": f"{url}/api", "PREFECT_HOME": str(tmp_path / "home")}
    before = {run["id"] for run in listed(url, "flow_runs")}
    done = numkb(*command, cwd=tmp_path, env=env, check=False)
    assert done.stderr.splitlines()[-1].startswith("error: The KB has no usable numbers")
    assert {run["state_type"] for run in listed(url, "flow_runs") if run["id"] not in before} == {"FAILED"}

    own = listed(url, "artifacts", artifacts={"key": {"any_": ["parse"]}}, sort="CREATED_DESC")[0]
    (tmp_path / "kb.nt").write_text(ntriples('x:a x:size "1"'))
    script = """
import numkb
from numkb.flows.pipeline import pipeline, prepare
pipeline(settings := numkb.Settings(pull={"dumps": ["kb.nt"]}), until="parse")
print(*prepare(settings, steps=["graph", "normalise"]))"""
    alone = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=os.environ | env, capture_output=True, text=True
    )
    assert alone.stdout == "normalise graph\n", alone.stderr
    (tmp_path / "kb.nt").write_text(ntriples("x:a x:knows x:b"))
    again = numkb(*shlex.split(own["data"].split("```")[1])[1:], cwd=tmp_path, env=env)  # Its run failed.
    assert again.stdout.startswith(f"Reran {own['metadata_']['version']}, which gave the same files.")
    assert not (tmp_path / ".numkb" / "prefect").exists()
    env |= {"PREFECT_API_URL": f"http://127.0.0.1:{free_port()}/api", "PREFECT_CLIENT_MAX_RETRIES": "0"}
    assert "no Prefect server answers" in numkb(*command, cwd=tmp_path, env=env, check=False).stderr


def test_plain_prefect_deploys_and_with_no_gpu_worker_training_runs_in_place(url, tiny, tmp_path):
    env = os.environ | {"PREFECT_API_URL": f"{url}/api", "PREFECT_HOME": str(tmp_path / "home")}

    def prefect(*arguments, cwd):
        done = subprocess.run(
            [sys.executable, "-m", "prefect", *arguments], cwd=cwd, env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    for pool in ("cpu", "gpu"):
        prefect("work-pool", "create", pool, "--type", "process", cwd=tmp_path)
    prefect("deploy", "--all", cwd=ROOT)
    deployments = {each["name"]: each for each in listed(url, "deployments")}
    assert [name for name, each in sorted(deployments.items()) if each["work_pool_name"] == "gpu"] == [
        "correlate",
        "pretrain",
        "train",
        "train-base",
    ]
    assert [name for name, each in deployments.items() if each["schedules"]] == ["pipeline"]
    assert deployments["pipeline"]["parameter_openapi_schema"]["properties"]["dumps"]["position"] == 0

    shutil.copytree(tiny.store.root, tmp_path / ".numkb")
    address = f"{url}/api/deployments/{deployments['rerun']['id']}/create_flow_run"
    run = httpx.post(address, json={"parameters": {"step": "pretrain-gnn"}}, trust_env=False).json()
    prefect("worker", "start", "--pool", "cpu", "--run-once", cwd=tmp_path)
    (run,) = listed(url, "flow_runs", flow_runs={"id": {"any_": [run["id"]]}})
    said = [line["message"] for line in listed(url, "logs", logs={"flow_run_id": {"any_": [run["id"]]}})]
    assert run["state_type"] == "COMPLETED", said
    assert "there is no GPU work pool with a worker, so training runs in place" in said
