"""The flow that rebuilds the base model from public files."""

from prefect import flow

from numkb.config.settings import Settings
from numkb.engine.context import stop
from numkb.engine.runner import Outcomes
from numkb.engine.scheduler import record_aside
from numkb.flows.parameters import DEFAULTS, STORE, open_store
from numkb.flows.steps import run_tasks
from numkb.flows.unattended import result
from numkb.tasks.dag import DAG, TRAIN_BASE

__all__ = ["train_base"]


@flow(name="train-base", persist_result=False)
def train_base(settings: Settings = DEFAULTS, store: str = STORE, again: bool = False) -> Outcomes:
    """Train and calibrate a base model on Spider's questions and on model-written ones.

    Args:
        settings: Only `base_training`, `seed`, `pull` and `runtime` are read.
        store: The store's folder or s3:// URL.
        again: Train even if the store has this model.
    """
    opened = open_store(store)
    with opened.leasing():
        stop.clear()
        done = run_tasks(settings, opened, DAG.select([TRAIN_BASE.name], [TRAIN_BASE.name] * again), {})
        record_aside(settings, {"base_training"}, opened, done)
    return result(done)  # type: ignore[no-any-return]
