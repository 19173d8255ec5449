"""The pipeline flow and its three subflows. Each step is one task; the store decides whether it has work to do."""

from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Any

from prefect import flow

from numkb.flows.stepping import Outcomes, raise_cause, run_tasks
from numkb.storage.store import Store
from numkb.tasks.context import stop
from numkb.tasks.preflight import check, fitted_to_source, fitted_to_steps, up_to_date
from numkb.tasks.runner import record
from numkb.tasks.settings import Settings
from numkb.tasks.steps import STEPS, FlowName, Selection, step_named

__all__ = ["pipeline", "prepare", "pretrain", "train"]

DEFAULTS = Settings()
STORE = ".numkb"


@flow(name="numkb", persist_result=False)
def pipeline(
    settings: Settings = DEFAULTS,
    store: str = STORE,
    until: str | None = None,
    only: str | None = None,
    from_step: str | None = None,
) -> Outcomes:
    """Run what is out of date, from the dump to the scores.

    Args:
        settings: Every setting of the run.
        store: The store's folder.
        until: Stop after this step.
        only: Rerun this step alone.
        from_step: Rerun this step and all that depends on it.
    """
    settings = fitted_to_source(settings, Store(store))
    settings = fitted_to_steps(settings, Store(store), [step_named(only).name] if only else [])
    selection = Selection.of(until, only, from_step).under(settings)
    check(settings, Store(store), selection)
    stop.clear()

    def run(done: Outcomes, *stages: tuple[Any, list[str]]) -> Outcomes:
        for subflow, names in stages:
            if steps := [name for name in names if name in selection.steps]:
                versions = {name: outcome.version for name, outcome in done.items()}
                done = done | subflow(settings, store, steps, sorted(selection.forced), versions)
        return done

    done = run({}, (prepare, _steps_of("prepare")))
    with ThreadPoolExecutor() as threads:  # The basic reasoner needs neither numerical module, and the planner none.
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
    done = run(branches[2].result() | branches[3].result(), (train, ["evaluate"]))
    record(settings, Store(store), done)
    return done


def _subflow(name: FlowName, description: str) -> Any:
    def run(
        settings: Settings = DEFAULTS,
        store: str = STORE,
        steps: list[str] | None = None,
        rerun: list[str] | None = None,
        versions: dict[str, str] | None = None,
    ) -> Outcomes:
        """Run some of the pipeline's steps.

        Args:
            settings: Every setting of the run.
            store: The store's folder.
            steps: The steps to run. Empty means all of this flow's.
            rerun: Steps to run even if they are up to date.
            versions: The version of each earlier step. Empty means those that match the settings.
        """
        settings = fitted_to_source(settings, Store(store))
        wanted = {step_named(each).name for each in steps or _steps_of(name)}
        settings = fitted_to_steps(settings, Store(store), wanted, versions)
        asked = Selection(tuple(each for each in STEPS if each in wanted), frozenset(), named=tuple(steps or ()))
        names = list(asked.under(settings).steps)
        if versions is not None:
            return run_tasks(settings, store, names, rerun or [], versions)
        stop.clear()
        earlier = up_to_date(settings, Store(store), before=names)
        done = run_tasks(settings, store, names, rerun or [], {each: found.version for each, found in earlier.items()})
        record(settings, Store(store), earlier | done)
        return done

    run.__name__ = run.__qualname__ = name
    return flow(name=name, description=description, persist_result=False)(run)


prepare = _subflow("prepare", "From the dump to questions, number graphs and subgraphs.")
pretrain = _subflow(
    "pretrain", "Pretrains the planner, NumGNN and NumTransformer, and ComplEx if the reasoner needs it."
)
train = _subflow("train", "Trains the planner, the reasoner and the plug-in, and scores them.")


def _steps_of(name: FlowName) -> list[str]:
    return [step.name for step in STEPS.values() if step.flow == name]
