"""The pipeline flow, the flows of its three parts, and the flow that reruns one step."""

import logging
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from prefect import flow

from numkb.config.settings import Settings
from numkb.engine.context import stop
from numkb.engine.runner import Outcomes, reused, versions_of
from numkb.engine.scheduler import record, record_aside
from numkb.engine.step import FlowName
from numkb.flows import pages
from numkb.flows import parameters as fields
from numkb.flows.cards import publish_aliases, publish_card
from numkb.flows.dispatch import dispatch, heartbeat, local_settings, training_deployment
from numkb.flows.parameters import DEFAULTS, STORE, AnySettings, configured, form
from numkb.flows.steps import patiently, run_tasks
from numkb.flows.story import Story, describe, told
from numkb.flows.unattended import deployed_run, turn
from numkb.registry.names import check_alias_option
from numkb.registry.promotion import promote_if_no_worse
from numkb.runs import correlation
from numkb.runs.preflight import adapted_to_named, adapted_to_source, adapted_to_steps, check
from numkb.runs.upstream_versions import already_made, as_last_run, as_made, as_prepared, on_base_model, up_to_date
from numkb.storage.aliases import PRODUCTION, read_alias
from numkb.storage.lineage import best_model
from numkb.tasks.dag import DAG, STEPS, select

__all__ = ["pipeline", "prepare", "pretrain", "rerun", "train"]

log = logging.getLogger("numkb")

_SOURCES = {"dumps": fields.DUMPS, "questions": fields.QUESTIONS, "preset": fields.presets()}
_REST = {"overrides": fields.overrides("plugin.epochs=2"), **fields.PLACE, **fields.BASE}


@form(
    **_SOURCES,
    until=fields.choice("Stop after this step.", STEPS),
    only=fields.choice("Rerun this step alone.", STEPS),
    from_step=fields.choice("Rerun this step and all that depends on it.", STEPS),
    **fields.ALIAS,
    **_REST,
)
@flow(name="numkb", persist_result=False)
def pipeline(
    settings: AnySettings = DEFAULTS,
    store: str = STORE,
    until: str | None = None,
    only: str | None = None,
    from_step: str | None = None,
    alias: str = PRODUCTION,
    *,
    move_alias: bool = True,
    preset: str | None = None,
    dumps: list[str] | None = None,
    questions: str | None = None,
    overrides: list[str] | None = None,
) -> Outcomes:
    """Run what is out of date, from the dump to the scores."""
    action = f"rerun {only} of {{}}" if only else f"rerun {{}} from {from_step}" if from_step else "update {}"
    doing = describe(action + (f" until {until}" if until else ""), settings, preset, dumps, overrides)
    with told(store, doing) as story, turn(opened := story.store) as ours, opened.leasing():
        if not ours:
            return story.skip()  # type: ignore[no-any-return]
        alias, started = _offered(alias, move_alias), datetime.now(UTC)
        settings = configured(settings, preset, dumps, questions, overrides)
        settings = adapted_to_named(adapted_to_source(settings, opened), [until, only, from_step])
        settings = adapted_to_steps(settings, opened, [DAG[only].name] if only else [])
        selection, elsewhere = select(until, only, from_step).under(settings), training_deployment()
        here = local_settings(settings, elsewhere)
        story.expect(settings, selection)
        stop.clear()
        patiently(lambda: check(here, opened, selection, trains=elsewhere is None))
        preparing = [name for name in selection.steps if DAG[name].flow == "prepare"]
        done = run_tasks(here, opened, DAG.select(preparing, selection.forced), {}) if preparing else {}
        selection = selection.after(settings, opened, versions_of(done))
        story.expect(settings, selection)
        rest = DAG.select(set(selection.steps) - set(done), selection.forced)
        made = already_made(settings, opened, rest.steps, versions_of(done))
        has_work = not set(rest.steps) <= set(made) - rest.forced
        trained = dispatch(elsewhere, settings, opened, rest, done, made) if has_work else None
        done |= trained or run_tasks(here, opened, rest, done)
        _conclude(story, settings, done, alias, started)
    return story.result(done)  # type: ignore[no-any-return]


@form(
    step=fields.choice("The step to run, even though it is up to date.", DAG.steps),
    version=fields.text("The version whose settings and inputs it gets. Left empty, those of the last run."),
    **fields.ALIAS,
    **fields.PLACE,
)
@flow(name="rerun", persist_result=False)
def rerun(
    step: str, store: str = STORE, alias: str = PRODUCTION, *, version: str | None = None, move_alias: bool = True
) -> Outcomes:
    """Run one step again, with the settings and inputs that it had before."""
    version = (version or "").strip().removeprefix(f"{step}@")
    with told(store, f"rerun {step}{'@' * bool(version)}{version}") as story, (opened := story.store).leasing():
        alias = _offered(alias, move_alias)
        if not version and DAG[step].name not in STEPS:
            version = opened.current(step).manifest.version
        is_earlier = bool(version) and opened.get(step, version) != opened.current(step)
        settings, earlier = as_made(opened, step, version) if version else as_last_run(opened, step)
        selection, earlier = on_base_model(opened, DAG.select([step], forced=[step]), earlier)
        elsewhere, selection = training_deployment(), selection.with_implicit(settings, earlier)
        story.expect(settings, selection)
        stop.clear()
        trains = DAG[step].flow in ("pretrain", "train")
        done = dispatch(elsewhere, settings, opened, selection, earlier, {}) if trains else None
        done = done or run_tasks(local_settings(settings, elsewhere), opened, selection, earlier)
        if is_earlier:  # Its KB or its settings may be out of date, so nothing is to follow it.
            story.summary.alias = "This is not the current version, so no alias was to move."
        elif step in STEPS:
            _conclude(story, settings, earlier | done, alias)
        elif DAG[step].flow == "correlate":
            correlation.record(settings, opened, earlier | done)
        else:
            record_aside(settings, {"base_training"}, opened, done)
    return story.result(done)  # type: ignore[no-any-return]


def _part(name: FlowName, description: str) -> Any:
    def run(
        settings: AnySettings = DEFAULTS,
        store: str = STORE,
        steps: list[str] | None = None,
        rerun: list[str] | None = None,
        versions: dict[str, str] | None = None,
        alias: str = PRODUCTION,
        *,
        move_alias: bool = True,
        preset: str | None = None,
        dumps: list[str] | None = None,
        questions: str | None = None,
        overrides: list[str] | None = None,
    ) -> Outcomes:
        """`versions` has the version of each earlier step, as when the pipeline calls. No alias then moves."""
        action = f"run {steps[0]} on {{}}" if steps and len(steps) == 1 else name + " on" * (name != "prepare") + " {}"
        doing = describe(action, settings, preset, dumps, overrides)
        with told(store, doing) as story, heartbeat(opened := story.store), opened.leasing():
            alias = _offered(alias, move_alias)
            settings = configured(settings, preset, dumps, questions, overrides)
            settings = adapted_to_named(adapted_to_source(settings, opened), [*(steps or ()), *(rerun or ())])
            settings = local_settings(settings, training_deployment() if name == "prepare" else None)
            wanted = {DAG[each].name for each in steps or STEPS if steps or DAG[each].flow == name}
            prepared = as_prepared(settings, opened, wanted) if deployed_run() and not versions else None
            settings = adapted_to_steps(settings, opened, wanted, prepared or versions)
            selection = DAG.select(wanted & set(STEPS), rerun or (), named=steps or ()).under(settings)
            selection = replace(selection, named=())  # The pipeline lists steps that may turn out to have no work.
            story.expect(settings, selection)
            stop.clear()
            if versions is not None and (versions or not deployed_run()):  # An empty form field is no list.
                done = run_tasks(settings, opened, *on_base_model(opened, selection, reused(versions)))
            else:
                earlier = prepared or up_to_date(settings, opened, before=list(selection.steps))
                done = run_tasks(settings, opened, selection, earlier)
                _conclude(story, settings, earlier | done, alias)
            story.expect(settings, DAG.select(done))
        return story.result(done)  # type: ignore[no-any-return]

    run.__name__ = run.__qualname__ = name
    own = [step.name for step in STEPS.values() if step.flow == name]
    shown = form(
        **_SOURCES,
        steps=fields.several("The steps to run. With none, all of these.", own),
        rerun=fields.several("Steps to run even if they are up to date.", own),
        **(fields.ALIAS if "evaluate" in own else {}),
        **_REST | {"overrides": fields.overrides(_EXAMPLES[name])},
        **({} if "evaluate" in own else {"alias": fields.text("Counts only if steps names evaluate.")}),
        versions={"type": "object", "description": "The version of each earlier step, where it is not the last run's."},
    )
    return shown(flow(name=name, description=description, persist_result=False)(run))


_EXAMPLES = {"prepare": "subgraphs.nodes=500", "pretrain": "gnn.epochs=5", "train": "plugin.epochs=2"}
prepare = _part("prepare", "From the dump to questions, number graphs and subgraphs.")
pretrain = _part(
    "pretrain", "Readies the planner, and pretrains NumGNN and NumTransformer, and ComplEx if it is needed."
)
train = _part("train", "Tunes the planner, trains the reasoner and the plug-in, and scores them.")


def _offered(alias: str, move_alias: bool) -> str:
    """The alias that the run may move. Empty means none."""
    check_alias_option(alias := alias if move_alias else "")
    return alias


def _conclude(
    story: Story, settings: Settings, outcomes: Outcomes, alias: str, started: datetime | None = None
) -> None:
    store, versions = story.store, versions_of(outcomes)
    record(settings, store, outcomes)
    if "evaluate" not in outcomes:
        return
    story.summary.alias = "No alias was to move."
    if alias:
        before = read_alias(store, alias).model
        story.summary.alias = promote_if_no_worse(store, alias, versions, started)
        story.moved_alias = before != read_alias(store, alias).model == str(best_model(store, versions))
        log.info("%s", story.summary.alias)
    card = publish_card(store, best_model(store, versions), of_this_run=not outcomes["evaluate"].reused)
    story.links |= {
        "Model card": pages.artifact(card),
        "Aliases": pages.artifact(publish_aliases(store, check_cards=True)),
    }
