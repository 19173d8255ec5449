"""The pipeline flow, its three subflows, and the flow that reruns one step."""

import logging
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from datetime import UTC, datetime
from typing import Any

from prefect import flow
from prefect.artifacts import create_markdown_artifact

from numkb.config.settings import Settings
from numkb.engine.context import stop
from numkb.engine.runner import record, versions_of
from numkb.flows.dispatch import dispatch, heartbeat, local_settings, training_deployment
from numkb.flows.parameters import DEFAULTS, STORE, StepName, open_store
from numkb.flows.steps import Outcomes, patiently, raise_cause, run_tasks
from numkb.flows.unattended import deployed_run, result, skipped, turn
from numkb.registry.names import check_alias_name
from numkb.registry.promotion import promote_if_no_worse
from numkb.reports.card import card
from numkb.runs.preflight import adapted_to_source, adapted_to_steps, check
from numkb.runs.upstream_versions import Work, as_last_run, as_prepared, up_to_date
from numkb.storage.aliases import PRODUCTION
from numkb.storage.lineage import best_model
from numkb.storage.store import Store
from numkb.tasks.dag import STEPS, FlowName, Selection, step_named

__all__ = ["pipeline", "prepare", "pretrain", "rerun", "train"]

log = logging.getLogger("numkb")


@flow(name="numkb", persist_result=False)
def pipeline(
    settings: Settings = DEFAULTS,
    store: str = STORE,
    until: StepName | None = None,
    only: StepName | None = None,
    from_step: StepName | None = None,
    alias: str = PRODUCTION,
) -> Outcomes:
    """Run what is out of date, from the dump to the scores.

    Args:
        settings: Every setting of the run.
        store: The store's folder or s3:// URL. Empty means NUMKB_STORE, or else .numkb, where the flow runs.
        until: Stop after this step.
        only: Rerun this step alone.
        from_step: Rerun this step and all that depends on it.
        alias: It moves to the new model if that is no worse. Empty moves none.
    """
    opened = open_store(store)
    check_alias_name(alias or PRODUCTION)
    with turn(opened) as ours, opened.leasing():
        if not ours:
            return skipped()  # type: ignore[no-any-return]
        started = datetime.now(UTC)
        settings = adapted_to_source(settings, opened)
        settings = adapted_to_steps(settings, opened, [step_named(only).name] if only else [])
        selection, elsewhere = Selection.of(until, only, from_step).under(settings), training_deployment()
        here = local_settings(settings, elsewhere)
        stop.clear()
        patiently(lambda: check(here, opened, selection, trains=elsewhere is None))
        done = _stages(here, opened, selection, {}, (prepare, _steps_of("prepare")))
        rest = [name for name in selection.steps if name not in done]
        work = Work(settings, opened, rest, selection.forced, versions_of(done))
        if work.is_done():  # With nothing to do, one by one is quicker than side by side.
            done = _stages(here, opened, selection, done, *((each, _steps_of(each.name)) for each in (pretrain, train)))
        else:
            done |= dispatch(elsewhere, work) or _train_here(here, opened, selection, done)
        _conclude(settings, opened, done, alias, started)
    return result(done)  # type: ignore[no-any-return]


@flow(name="rerun", persist_result=False, flow_run_name="rerun {step}")
def rerun(step: StepName, store: str = STORE, alias: str = PRODUCTION) -> Outcomes:
    """Run one step again, with the settings and inputs of the last run that reached it. No other step runs.

    Args:
        step: The step to run, even though it is up to date.
        store: The store's folder or s3:// URL. Empty means NUMKB_STORE, or else .numkb, where the flow runs.
        alias: After `evaluate`, it moves to the model if that is no worse. Empty moves none.
    """
    opened = open_store(store)
    check_alias_name(alias or PRODUCTION)
    with opened.leasing():
        settings, earlier = as_last_run(opened, step)
        elsewhere, versions, done = training_deployment(), versions_of(earlier), None
        stop.clear()
        if step_named(step).flow != "prepare":
            done = dispatch(elsewhere, Work(settings, opened, [step], [step], versions))
        done = done or run_tasks(local_settings(settings, elsewhere), opened.address, [step], [step], versions)
        _conclude(settings, opened, earlier | done, alias)
    return done


def _subflow(name: FlowName, description: str) -> Any:
    def run(
        settings: Settings = DEFAULTS,
        store: str = STORE,
        steps: list[StepName] | None = None,
        rerun: list[StepName] | None = None,
        versions: dict[str, str] | None = None,
        alias: str = PRODUCTION,
    ) -> Outcomes:
        """Run some of the pipeline's steps.

        Args:
            settings: Every setting of the run.
            store: The store's folder or s3:// URL. Empty means NUMKB_STORE, or else .numkb, where the flow runs.
            steps: The steps to run. Empty means all of this flow's.
            rerun: Steps to run even if they are up to date.
            versions: The version of each earlier step. Empty means those that match the settings.
            alias: After `evaluate`, it moves to the model if that is no worse. Empty, or with `versions`, moves none.
        """
        opened = open_store(store)
        check_alias_name(alias or PRODUCTION)
        with heartbeat(opened), opened.leasing():
            settings = adapted_to_source(settings, opened)
            settings = local_settings(settings, training_deployment() if name == "prepare" else None)
            wanted = {step_named(each).name for each in steps or _steps_of(name)}
            prepared = as_prepared(settings, opened, wanted) if deployed_run() and not versions else None
            settings = adapted_to_steps(settings, opened, wanted, prepared or versions)
            asked = Selection(tuple(each for each in STEPS if each in wanted), frozenset(), named=tuple(steps or ()))
            names = list(asked.under(settings).steps)
            if versions is not None and (versions or not deployed_run()):  # An empty form field is no list.
                return run_tasks(settings, opened.address, names, rerun or [], versions)
            stop.clear()
            earlier = prepared or up_to_date(settings, opened, before=names)
            done = run_tasks(settings, opened.address, names, rerun or [], versions_of(earlier))
            _conclude(settings, opened, earlier | done, alias)
        return result(done)  # type: ignore[no-any-return]

    run.__name__ = run.__qualname__ = name
    return flow(name=name, description=description, persist_result=False)(run)


prepare = _subflow("prepare", "From the dump to questions, number graphs and subgraphs.")
pretrain = _subflow(
    "pretrain", "Pretrains the planner, NumGNN and NumTransformer, and ComplEx if the reasoner needs it."
)
train = _subflow("train", "Trains the planner, the reasoner and the plug-in, and scores them.")


def _stages(
    settings: Settings, store: Store, selection: Selection, done: Outcomes, *stages: tuple[Any, list[str]]
) -> Outcomes:
    for subflow, names in stages:
        if steps := [name for name in names if name in selection.steps]:
            done = done | subflow(settings, store.address, steps, sorted(selection.forced), versions_of(done))
    return done


def _train_here(settings: Settings, store: Store, selection: Selection, done: Outcomes) -> Outcomes:
    """Side by side: the basic reasoner needs neither numerical module, and the planner none."""

    def run(ready: Outcomes, *stages: tuple[Any, list[str]]) -> Outcomes:
        return _stages(settings, store, selection, ready, *stages)

    with ThreadPoolExecutor() as threads:
        try:
            branches = [
                threads.submit(copy_context().run, run, done, *stages)
                for stages in [
                    [(pretrain, ["pretrain-gnn", "pretrain-transformer"])],
                    [(pretrain, ["pretrain-complex"]), (train, ["train-reasoner"])],
                    [(pretrain, ["pretrain-planner"]), (train, ["train-planner"])],
                ]
            ]
            if not any(branch.exception() for branch in branches[:2]):
                ready = branches[0].result() | branches[1].result()
                branches.append(threads.submit(copy_context().run, run, ready, (train, ["train-plugin"])))
            raise_cause([branch.exception() for branch in branches])
        except BaseException:
            stop.set()
            raise
    return run(branches[2].result() | branches[3].result(), (train, ["evaluate"]))


def _conclude(
    settings: Settings, store: Store, outcomes: Outcomes, alias: str, started: datetime | None = None
) -> None:
    record(settings, store, outcomes)
    if "evaluate" in outcomes:
        if alias:
            log.info("%s", promote_if_no_worse(store, alias, versions_of(outcomes), started))
        model = best_model(store, versions_of(outcomes))
        create_markdown_artifact(card(store, model), key="model-card", description=f"`{model}`")


def _steps_of(name: FlowName) -> list[str]:
    return [step.name for step in STEPS.values() if step.flow == name]
