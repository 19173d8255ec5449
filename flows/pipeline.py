"""The pipeline flow, its three subflows, and the flow that reruns one step."""

import logging
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from prefect import flow
from prefect.artifacts import create_markdown_artifact

from numkb.config.settings import Settings
from numkb.engine.context import stop
from numkb.engine.dag import Selection
from numkb.engine.runner import Outcome, Outcomes, reused, versions_of
from numkb.engine.scheduler import record, run_selection
from numkb.engine.step import FlowName, Step
from numkb.flows.dispatch import dispatch, heartbeat, local_settings, training_deployment
from numkb.flows.parameters import DEFAULTS, STORE, StepName, open_store
from numkb.flows.steps import patiently, run_tasks
from numkb.flows.unattended import deployed_run, result, skipped, turn
from numkb.registry.names import check_alias_option
from numkb.registry.promotion import promote_if_no_worse
from numkb.reports.card import card
from numkb.runs.preflight import adapted_to_data, adapted_to_named, adapted_to_source, adapted_to_steps, check
from numkb.runs.upstream_versions import already_made, as_last_run, as_prepared, up_to_date
from numkb.storage.aliases import PRODUCTION
from numkb.storage.lineage import best_model
from numkb.storage.store import Store
from numkb.tasks.dag import DAG, OWN_PLANNER, STEPS, select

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
    opened = _checked(store, alias)
    with turn(opened) as ours, opened.leasing():
        if not ours:
            return skipped()  # type: ignore[no-any-return]
        started = datetime.now(UTC)
        settings = adapted_to_named(adapted_to_source(settings, opened), [until, only, from_step])
        settings = adapted_to_steps(settings, opened, [DAG[only].name] if only else [])
        selection, elsewhere = select(until, only, from_step).under(settings), training_deployment()
        here = local_settings(settings, elsewhere)
        stop.clear()
        patiently(lambda: check(here, opened, selection, trains=elsewhere is None))
        done = _in_subflow("prepare", here, opened, selection, {})
        if (sized := adapted_to_data(settings, opened, versions_of(done))) != settings:
            settings, here = sized, local_settings(sized, elsewhere)
            selection = select(until, only, from_step).under(settings)
            more = DAG.select(set(selection.steps) - set(done), selection.forced)
            done |= _in_subflow("prepare", here, opened, more, done)
        selection = selection.after(settings, opened, versions_of(done))
        rest = DAG.select(set(selection.steps) - set(done), selection.forced)
        made = already_made(settings, opened, rest.steps, versions_of(done))
        if set(rest.steps) <= set(made) - rest.forced:  # With nothing to do, two subflows are quicker than many.
            done |= _in_subflow("pretrain", here, opened, rest, done)
            done |= _in_subflow("train", here, opened, rest, done)
        else:
            done |= dispatch(elsewhere, settings, opened, rest, done, made) or _train_here(here, opened, rest, done)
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
    opened = _checked(store, alias)
    with opened.leasing():
        settings, earlier = as_last_run(opened, step)
        elsewhere, selection = training_deployment(), DAG.select([step], forced=[step])
        stop.clear()
        done = None if DAG[step].flow == "prepare" else dispatch(elsewhere, settings, opened, selection, earlier, {})
        done = done or run_tasks(local_settings(settings, elsewhere), opened, selection, earlier)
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
        opened = _checked(store, alias)
        with heartbeat(opened), opened.leasing():
            settings = adapted_to_named(adapted_to_source(settings, opened), steps or ())
            settings = local_settings(settings, training_deployment() if name == "prepare" else None)
            wanted = {DAG[each].name for each in steps or STEPS if steps or DAG[each].flow == name}
            prepared = as_prepared(settings, opened, wanted) if deployed_run() and not versions else None
            settings = adapted_to_steps(settings, opened, wanted, prepared or versions)
            selection = DAG.select(wanted & set(STEPS), rerun or (), named=steps or ()).under(settings)
            selection = replace(selection, named=())  # The pipeline lists steps that may turn out to have no work.
            if versions is not None and (versions or not deployed_run()):  # An empty form field is no list.
                return run_tasks(settings, opened, selection, reused(versions))
            stop.clear()
            earlier = prepared or up_to_date(settings, opened, before=list(selection.steps))
            done = run_tasks(settings, opened, selection, earlier)
            if not steps and (sized := adapted_to_data(settings, opened, versions_of(done))) != settings:
                settings, more = sized, DAG.select(OWN_PLANNER)
                done |= run_tasks(settings, opened, more, earlier | done)
            _conclude(settings, opened, earlier | done, alias)
        return result(done)  # type: ignore[no-any-return]

    run.__name__ = run.__qualname__ = name
    return flow(name=name, description=description, persist_result=False)(run)


prepare = _subflow("prepare", "From the dump to questions, number graphs and subgraphs.")
pretrain = _subflow(
    "pretrain", "Readies the planner, and pretrains NumGNN and NumTransformer, and ComplEx if it is needed."
)
train = _subflow("train", "Trains the planner, the reasoner and the plug-in, and scores them.")


def _in_subflow(name: FlowName, settings: Settings, store: Store, selection: Selection, done: Outcomes) -> Outcomes:
    """Run those of the selected steps that belong to one subflow."""
    subflow = {"prepare": prepare, "pretrain": pretrain, "train": train}[name]
    steps = [each for each in selection.steps if DAG[each].flow == name]
    return subflow(settings, store.address, steps, sorted(selection.forced), versions_of(done)) if steps else {}


def _train_here(settings: Settings, store: Store, selection: Selection, prepared: Outcomes) -> Outcomes:
    """Each step gets a subflow run of its own, so that a step of `train` need not wait for all of `pretrain`."""

    def run(step: Step, done: Outcomes) -> Outcome:
        return _in_subflow(step.flow, settings, store, DAG.select([step.name], selection.forced), done)[step.name]

    return run_selection(settings, store, selection, run, prepared)


def _checked(store: str, alias: str) -> Store:
    check_alias_option(alias)
    return open_store(store)


def _conclude(
    settings: Settings, store: Store, outcomes: Outcomes, alias: str, started: datetime | None = None
) -> None:
    record(settings, store, outcomes)
    if "evaluate" in outcomes:
        if alias:
            log.info("%s", promote_if_no_worse(store, alias, versions_of(outcomes), started))
        model = best_model(store, versions_of(outcomes))
        create_markdown_artifact(card(store, model), key="model-card", description=f"`{model}`")
