"""Makes the work pools, and the deployments that `prefect.yaml` declares, with one user's settings."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from importlib.resources import files
from typing import Any

import yaml
from prefect.client.orchestration import get_client
from prefect.client.schemas.actions import WorkPoolCreate
from prefect.client.schemas.filters import FlowRunFilter
from prefect.client.schemas.objects import WorkerStatus
from prefect.deployments.runner import RunnerDeployment
from prefect.exceptions import ObjectAlreadyExists
from prefect.flows import load_flow_from_entrypoint
from prefect.schedules import Cron, Interval, Schedule
from prefect.states import Crashed
from prefect.types.entrypoint import EntrypointType
from prefect.workers.process import ProcessWorker

from numkb.config.settings import Settings
from numkb.errors import NumkbError
from numkb.flows.deploy.worker import CPU
from numkb.storage.store import Store

PIPELINE = "numkb/pipeline"
COMMAND = "python -P -m prefect.engine"
"""It starts faster than Prefect's default, and imports nothing from the worker's folder."""
When = str | timedelta | None
"""A cron line or an interval. None means the schedule of `prefect.yaml`, and an empty text none at all."""


def make_pool(name: str) -> None:
    pool = WorkPoolCreate(name=name, type="process", base_job_template=ProcessWorker.get_default_base_job_template())
    with get_client(sync_client=True) as client, suppress(ObjectAlreadyExists):
        client.create_work_pool(pool)


def deploy(settings: Settings, store: Store, alias: str, when: When, gpu_pool: bool) -> Iterator[str]:
    """Yields each deployment's name. With no GPU pool, all are in the CPU pool."""
    given = {"settings": settings.model_dump(mode="json"), "store": store.address}
    for declared in yaml.safe_load(files("numkb").joinpath("prefect.yaml").read_text("utf-8"))["deployments"]:
        flow: Any = load_flow_from_entrypoint(declared["entrypoint"])
        pool = declared["work_pool"]
        parameters = {name: given[name] for name in declared["parameters"]}
        deployment = RunnerDeployment.from_flow(
            flow,
            declared["name"],
            schedules=[_schedule(when, each) for each in declared.get("schedules", []) if when != ""],
            parameters=parameters | ({"alias": alias} if "alias" in flow.parameters.properties else {}),
            work_pool_name=pool["name"] if gpu_pool else CPU,
            job_variables=pool["job_variables"] | {"command": COMMAND},
            entrypoint_type=EntrypointType.MODULE_PATH,
        )
        id_: Any = deployment.apply()
        with get_client(sync_client=True) as client:  # Deploying with none leaves the earlier ones as they are.
            for schedule in client.read_deployment_schedules(id_) if when == "" and "schedules" in declared else ():
                client.delete_deployment_schedule(id_, schedule.id)
        yield f"{flow.name}/{declared['name']}"


def _schedule(when: When, declared: dict[str, Any]) -> Schedule:
    if isinstance(when, timedelta):
        return Interval(when, slug=declared["slug"])
    try:
        return Cron(when or declared["cron"], slug=declared["slug"])
    except ValueError as error:
        raise NumkbError(f'--schedule: {when} is no cron line. Write one like "0 3 * * *".') from error


def start_now() -> str:
    with get_client(sync_client=True) as client:
        return client.create_flow_run_from_deployment(client.read_deployment_by_name(PIPELINE).id).name


def is_online(pool: str, worker: str) -> bool:
    with get_client(sync_client=True) as client:
        return any(
            each.name == worker and each.status == WorkerStatus.ONLINE
            for each in client.read_workers_for_work_pool(pool)
        )


def close_abandoned_runs() -> None:
    """On a server of our own, with no worker up: nothing will finish the deployments' runs that had started."""
    started = {"state": {"type": {"any_": ["PENDING", "RUNNING", "CANCELLING"]}}, "deployment_id": {"is_null_": False}}
    with get_client(sync_client=True) as client:
        for run in client.read_flow_runs(flow_run_filter=FlowRunFilter.model_validate(started)):
            client.set_flow_run_state(run.id, Crashed(message="Its worker was stopped."), force=True)
