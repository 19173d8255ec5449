"""Checks a grid before any work, and runs its trials."""

from collections.abc import Sequence

from numkb.config.settings import Settings
from numkb.engine.context import Pool, Progress, local_pool
from numkb.engine.scheduler import record, run_steps
from numkb.errors import TooLarge
from numkb.reports.experiments.grid import Trial
from numkb.reports.experiments.results import Result
from numkb.runs.preflight import check
from numkb.storage.store import Store
from numkb.tasks.dag import select


def check_trials(trials: Sequence[Trial], store: Store, load: bool = True) -> None:
    """All trials have the same sources, encoder and device, so only the one with the most steps is checked."""
    furthest = max(trials, key=lambda trial: len(select(until=trial.until).under(trial.settings).steps))
    check(furthest.settings, store, select(until=furthest.until), load)


def run_trial(trial: Trial, base: Settings, store: Store, pool: Pool = local_pool) -> Result | None:
    """Returns None if the KB is too large for the model. Only the trial of the base settings is recorded as a run."""
    Progress("reproduce")(str(trial), always=True)
    try:
        outcomes = run_steps(trial.settings, store, select(until=trial.until), pool, trial=True)
    except TooLarge as error:
        if trial.settings.reasoner.name == base.reasoner.name:
            raise
        Progress("reproduce")(f"{trial} is left out. {error}", always=True)
        return None
    outdone = base.plans and store.versions("train-planner")  # `ask` is to keep the better model.
    if trial.settings == base.changed({"planner.enabled": False}) and trial.until == "evaluate" and not outdone:
        record(trial.settings, store, outcomes)
    return Result(trial, {name: store.get(name, each.version) for name, each in outcomes.items()})
