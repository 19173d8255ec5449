"""Runs as a real Prefect server records them, and as a real browser shows them."""

import os
import re
import shutil
import subprocess
import sys

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from numkb.tasks.settings import Settings
from numkb.tasks.steps import steps_under
from tests.helpers import ntriples, numkb, ui

STEPS = [name for name, step in steps_under(Settings()).items() if step.flow != "correlate"]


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
    assert {flow["name"] for flow in listed(url, "flows")} == {"numkb", "prepare", "pretrain", "train"}
    assert {each["key"]: each["task_run_id"] for each in listed(url, "artifacts")} == {
        name: tasks[name]["id"] for name in STEPS
    }
    assert [each["id"] for each in tasks["parse"]["task_inputs"]["inputs"]] == [tasks["pull"]["id"]]
    logs = listed(url, "logs", logs={"task_run_id": {"any_": [tasks["train-plugin"]["id"]]}})
    assert any("epoch 1/" in line["message"] for line in logs)


def test_independent_branches_overlap(url):
    tasks = {run["name"]: run for run in listed(url, "task_runs")}
    assert tasks["train-reasoner"]["start_time"] < tasks["pretrain-transformer"]["end_time"]
    assert tasks["pretrain-gnn"]["start_time"] < tasks["train-reasoner"]["end_time"]


def test_the_users_own_prefect_home_is_left_alone(trained):
    assert list((trained.folder / "home").iterdir()) == []


def test_an_artifact_shows_text_from_the_data_as_text(url):
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    (artifact,) = listed(url, "artifacts", artifacts={"key": {"any_": ["parse"]}})
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.route(re.compile(r"^https?://(?!127\.0\.0\.1)"), lambda route: route.abort())
        page.goto(f"{url}/artifacts/artifact/{artifact['id']}")
        expect(page.get_by_role("cell", name="<b>bad ![x](y)")).to_be_visible(timeout=60_000)
        assert page.locator("td b, td img, td a").count() == 0


def test_a_server_named_by_the_user_is_used_and_shows_a_failure(tmp_path):
    (tmp_path / "server" / ".numkb").mkdir(parents=True)
    (tmp_path / "kb.nt").write_text(ntriples("x:a x:knows x:b"))
    command = ["run", "--dump", "kb.nt", "--until", "graph"]
    with ui(tmp_path / "server") as url:
        env = {"PREFECT_API_URL": f"{url}/api", "PREFECT_HOME": str(tmp_path / "home")}
        done = numkb(*command, cwd=tmp_path, env=env, check=False)
        assert done.stderr.splitlines()[-1].startswith("error: The KB has no usable numbers")
        assert {run["state_type"] for run in listed(url, "flow_runs")} == {"FAILED"}

        (tmp_path / "kb.nt").write_text(ntriples('x:a x:size "1"'))
        numkb("run", "--dump", "kb.nt", "--until", "parse", cwd=tmp_path, env=env)
        script = """
import numkb
from numkb.flows.pipeline import prepare
print(*prepare(numkb.Settings(pull={"dumps": ["kb.nt"]}), steps=["graph", "normalise"]))"""
        alone = subprocess.run(
            [sys.executable, "-c", script], cwd=tmp_path, env=os.environ | env, capture_output=True, text=True
        )
        assert alone.stdout == "normalise graph\n", alone.stderr
    assert not (tmp_path / ".numkb" / "prefect").exists()
    env["PREFECT_CLIENT_MAX_RETRIES"] = "0"
    assert "no Prefect server answers" in numkb(*command, cwd=tmp_path, env=env, check=False).stderr
