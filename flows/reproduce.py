"""The flow that repeats the paper's experiments. Each trial is one task, and two run side by side."""

from base64 import b64encode
from datetime import UTC, datetime
from pathlib import Path

from prefect import flow, task
from prefect.artifacts import create_markdown_artifact
from prefect.cache_policies import NO_CACHE
from prefect.futures import wait
from prefect.task_runners import ThreadPoolTaskRunner

from numkb.config.settings import Settings
from numkb.engine.context import stop
from numkb.engine.scheduler import raise_cause
from numkb.flows.cluster import shard_pool
from numkb.flows.parameters import DEFAULTS, STORE, AnySettings
from numkb.io.folders import check_folder
from numkb.reports.experiments.grid import Part, Trial, trials
from numkb.reports.experiments.report import write_report
from numkb.reports.experiments.results import Result
from numkb.reports.fitting import fitted
from numkb.runs.preflight import adapted_to_source
from numkb.runs.trials import check_trials, run_trial
from numkb.storage.paths import expanded
from numkb.storage.store import Store

__all__ = ["reproduce"]


@flow(
    name="reproduce",
    flow_run_name="reproduce the paper, seeds: {seeds}",
    persist_result=False,
    task_runner=ThreadPoolTaskRunner(max_workers=2),
)
def reproduce(
    settings: AnySettings = DEFAULTS,
    store: str = STORE,
    parts: list[Part] | None = None,
    seeds: int = 3,
    out: str | None = None,
) -> Path:
    """Make the paper's tables and figures, reusing every step that the store has. Returns their folder.

    Args:
        settings: The settings that each trial starts from.
        store: The store's folder.
        parts: The tables and figures to make. Empty means the paper's, which is all but `labels`.
        seeds: How many seeds to train each model with.
        out: A new or empty folder for the files. Empty means one under `reports/` in the store.
    """
    settings = adapted_to_source(settings, opened := Store(store))
    grid = trials(settings, parts or [], seeds)
    folder = expanded(out) if out else opened.root / "reports" / f"{datetime.now(UTC):%Y%m%dT%H%M%S}"
    check_folder(folder)
    check_trials(grid, opened)
    stop.clear()
    with opened.leasing():
        sections = write_report(_results(grid, settings, store), folder)
    for section in sections:
        plot = f"data:image/png;base64,{b64encode(section.plot.read_bytes()).decode()}" if section.plot else None
        create_markdown_artifact(
            fitted(section.markdown(plot)), key=f"reproduce-{section.part}", description=section.part
        )
    return folder


def _results(grid: list[Trial], settings: Settings, store: str) -> list[Result]:
    try:
        first = sorted(grid, key=lambda trial: trial.settings != settings)  # The model that `ask` uses comes first.
        submitted = {
            str(each): _trial.with_options(task_run_name=str(each)).submit(each, settings, store) for each in first
        }
        wait(futures := [submitted[str(each)] for each in grid])
    except BaseException:
        stop.set()
        raise
    raise_cause([future.result(raise_on_failure=False) for future in futures])
    return [result for future in futures if (result := future.result())]


@task(name="trial", cache_policy=NO_CACHE, persist_result=False)
def _trial(trial: Trial, base: Settings, store: str) -> Result | None:
    try:
        return run_trial(trial, base, Store(store), shard_pool)
    except BaseException:
        stop.set()
        raise
