"""The one loop that runs a DAG's steps, with Prefect or without."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextvars import copy_context

from numkb.config.settings import Settings
from numkb.engine.context import Pool, Stopped, local_pool, stop
from numkb.engine.dag import Selection
from numkb.engine.runner import Outcome, Outcomes, run_step, versions_of
from numkb.engine.step import Step
from numkb.errors import NumkbError
from numkb.storage.store import Store


def schedule(
    steps: Sequence[Step],
    run: Callable[[Step, Outcomes], Outcome],
    earlier: Mapping[str, Outcome] | None = None,
    side_by_side: bool = True,
    wanted: Callable[[Outcomes], Collection[str]] | None = None,
) -> Outcomes:
    """Run each step as soon as all that it needs is done, and return the outcomes in the order of `steps`.

    `run` is given the outcomes so far, `earlier` among them. From those, `wanted` says which steps are still to be
    started. A failure stops the steps that run beside it.
    """
    names, running = [step.name for step in steps], set[Future[Outcome]]()
    done = {name: outcome for name, outcome in (earlier or {}).items() if name not in names}

    def still_wanted(steps: Sequence[Step]) -> list[Step]:
        kept = wanted(done) if wanted else names
        return [step for step in steps if step.name in kept]

    waiting = still_wanted(steps)
    if lacking := {need for step in waiting for need in step.needs} - {*names, *done}:
        raise NumkbError(f"`versions` has none of {', '.join(sorted(lacking))}. Add them, or leave it empty.")
    with ThreadPoolExecutor(len(steps) or 1) as threads:
        try:
            while waiting or running:
                ready = [step for step in waiting if done.keys() >= set(step.needs)]
                for step in ready if side_by_side else ready[:1]:
                    waiting.remove(step)
                    if side_by_side:
                        running.add(threads.submit(copy_context().run, run, step, dict(done)))
                    else:
                        done[step.name] = run(step, dict(done))
                finished, running = wait(running, return_when=FIRST_COMPLETED)
                if any(future.exception() for future in finished):
                    stop.set()
                    raise_cause([future.exception() for future in (*finished, *running)])
                done |= {future.result().step: future.result() for future in finished}
                waiting = still_wanted(waiting)
        except BaseException:
            if running:
                stop.set()
            raise
    return {name: done[name] for name in names if name in done}


def run_selection(
    settings: Settings,
    store: Store,
    selection: Selection,
    run: Callable[[Step, Outcomes], Outcome],
    earlier: Mapping[str, Outcome] | None = None,
    side_by_side: bool = True,
) -> Outcomes:
    """Schedule those of the selected steps that the settings call for, and that turn out to have work."""
    selection = selection.with_implicit(settings, earlier or {})

    def wanted(done: Outcomes) -> Collection[str]:
        return selection.after(settings, store, versions_of(done)).steps

    with store.leasing():
        return schedule(selection.wired(settings), run, earlier, side_by_side, wanted)


def raise_cause(results: Iterable[object]) -> None:
    """Raise the failure that came first, not that of a step which stopped because of it."""
    if errors := [result for result in results if isinstance(result, BaseException)]:
        raise min(errors, key=lambda error: isinstance(error, Stopped))


def run_steps(
    settings: Settings, store: Store, selection: Selection, pool: Pool = local_pool, trial: bool = False
) -> Outcomes:
    """Run the selected steps one at a time, without Prefect. A trial logs no reuse, and is not recorded as a run."""

    def run(step: Step, done: Outcomes) -> Outcome:
        return run_step(step, settings, store, versions_of(done), step.name in selection.forced, pool, quiet=trial)

    with store.leasing():
        outcomes = run_selection(settings, store, selection, run, side_by_side=False)
        if not trial:
            record(settings, store, outcomes)
    return outcomes


def record(settings: Settings, store: Store, outcomes: Mapping[str, Outcome]) -> None:
    """Note a finished run, so that commands default to its versions."""
    store.record_run(settings.model_dump(mode="json"), versions_of(outcomes))


def record_aside(settings: Settings, sections: set[str], store: Store, outcomes: Mapping[str, Outcome]) -> None:
    """For a run that makes no KB. It keeps the last run's other settings, and so the KB's commands their defaults."""
    before = next((run.settings for run in store.runs()), Settings().model_dump(mode="json"))
    store.record_run(before | settings.model_dump(mode="json", include=sections), versions_of(outcomes))
