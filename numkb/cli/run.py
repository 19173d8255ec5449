"""The `run` command."""

import logging
import os
import shlex
import signal
from typing import TYPE_CHECKING, Annotated, Any

import typer

from numkb.cli.options import ConfigArgument, DumpOption, QuestionsOption, SetOption, SubgraphsOption
from numkb.cli.output import STORE, StoreOption, echo, echo_table
from numkb.engine.context import stop
from numkb.engine.plan import Plan, reusable
from numkb.engine.runner import Outcomes, versions_of
from numkb.engine.scheduler import record
from numkb.errors import NumkbError
from numkb.registry.names import check_alias_option, version_named
from numkb.registry.promotion import promote_if_no_worse, standing
from numkb.storage.aliases import PRODUCTION, read_alias
from numkb.storage.lineage import best_model
from numkb.storage.manifest import NOT_UNDERSTOOD, Table, Version
from numkb.storage.store import Store
from numkb.tasks.dag import select

if TYPE_CHECKING:
    from numkb.flows.deploy.launch import FlowName

log = logging.getLogger("numkb")

MOST_NOTES = 14


def run(
    config: ConfigArgument = None,
    dump: DumpOption = None,
    questions: QuestionsOption = None,
    subgraphs: SubgraphsOption = None,
    set_: SetOption = None,
    until: Annotated[str | None, typer.Option(metavar="STEP", help="Stop after this step.")] = None,
    only: Annotated[
        str | None,
        typer.Option(metavar="STEP[@VERSION]", help="Rerun this step alone; with a version, as that was made."),
    ] = None,
    from_: Annotated[
        str | None, typer.Option("--from", metavar="STEP", help="Rerun this step and all that depends on it.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would run, and why.")] = False,
    alias: Annotated[
        str, typer.Option(metavar="NAME", help="It moves to the new model if that is no worse. Empty moves none.")
    ] = PRODUCTION,
    store: StoreOption = STORE,
) -> None:
    """Run what is out of date, from the dump to the scores.

    With no source, the KB is GeoNames; but --only and --from then take the settings of the last run.
    """
    from numkb.runs.configure import configure, last_settings
    from numkb.runs.preflight import adapted_to_named, adapted_to_source, adapted_to_steps, check

    if only and "@" in only:
        if any([config, dump, questions, subgraphs, set_, until, from_, dry_run]):
            raise NumkbError(f"--only {only} takes that version's own settings, so give only --alias and --store.")
        _rerun(only, Store(store), alias)
        return
    selection, opened = select(until, only, from_), Store(store)
    check_alias_option(alias)
    before = last_settings(opened) if (only or from_) and not (config or dump or subgraphs) else None
    settings = configure(config, dump or [], questions, set_ or [], before, subgraphs)
    settings = adapted_to_named(adapted_to_source(settings, opened, fetch=not dry_run), selection.named)
    settings = adapted_to_steps(settings, opened, [only] if only else [])
    planned = check(settings, opened, selection, load=not dry_run, encoder=False)
    if dry_run:
        echo_plan(planned)
        return
    if outcomes := all_reusable(planned):
        record(settings, opened, outcomes)
        if alias and "evaluate" in outcomes:  # The flow would have done this.
            promote_if_no_worse(opened, alias, versions_of(outcomes))
    else:

        def prepare() -> None:
            check(settings, opened, selection)
            for step in [step for step in selection.wired(settings) if isinstance(planned.get(step.name), str)][:4]:
                step.load(step.function)

        asked = {"settings": settings, "until": until, "only": only, "from_step": from_, "alias": alias}
        outcomes = launched("pipeline", opened, prepare=prepare, **asked)
    ran = [name for name, outcome in outcomes.items() if not outcome.reused]
    if ran:
        echo(f"Ran {len(ran)} of {len(outcomes)} steps" + (f": {', '.join(ran)}." if len(ran) < len(outcomes) else "."))
    else:
        echo(f"Nothing to do: all {len(outcomes)} steps are up to date.")
    if alias and "evaluate" in outcomes:
        echo(standing(alias, read_alias(opened, alias), best_model(opened, versions_of(outcomes))))
    selection = selection.under(settings)
    last = selection.after(settings, opened, versions_of(outcomes)).steps[-1]
    if last != selection.steps[-1]:
        echo(
            "No question has a topic or was generated, so the paper's models were not trained. The planner needs none."
        )
    _summarise({name: opened.get(name, each.version) for name, each in outcomes.items()}, last, store)


def _rerun(name: str, store: Store, alias: str) -> None:
    from numkb.cli.inspect import echo_counts

    check_alias_option(alias)
    before = version_named(store, name)
    step = before.manifest.step
    outcome = launched("rerun", store, step=step, version=before.manifest.version, alias=alias)[step]
    after = store.get(step, outcome.version)
    echo(f"Reran {before}, which gave {'the same files' if str(after) == str(before) else after}.")
    echo_counts(after)


def all_reusable(planned: Plan) -> Outcomes | None:
    """A run with nothing to do starts no Prefect server. On the user's own server, it is still shown as a run."""
    outcomes = reusable(planned)
    return outcomes if len(outcomes) == len(planned) and not os.environ.get("PREFECT_API_URL") else None


def echo_plan(planned: Plan) -> None:
    rows = [
        [name, "reuse", state.manifest.version] if isinstance(state, Version) else [name, "run", state]
        for name, state in planned.items()
    ]
    echo_table(Table(title="", columns=["step", "would", "version, or why"], rows=rows))


def launched(flow: "FlowName", store: Store, **parameters: Any) -> Any:
    from numkb.flows.deploy.launch import launch

    signal.signal(signal.SIGINT, _interrupt)
    try:
        return launch(flow, store, **parameters)
    except BaseException as error:
        if signal.getsignal(signal.SIGINT) is _interrupt:
            raise
        log.info("interrupted; finished steps are kept, and the same command goes on from them")
        raise typer.Exit(130) from error


def _interrupt(number: int, frame: Any) -> None:
    """Steps stop at their next report of progress. A second Ctrl-C ends the process at once."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    stop.set()
    raise KeyboardInterrupt


def _echo_not_understood(versions: list[Version]) -> None:
    rows = [
        row
        for each in versions
        for table in each.manifest.tables
        if table.title == NOT_UNDERSTOOD
        for row in table.rows
    ]
    if rejected := sum(each.manifest.counts.get("rejected", 0) for each in versions):
        rows.insert(0, [f"{rejected:,} bad line{'s' * (rejected > 1)} in the dump", "`numkb show parse` says why"])
    if rows:
        echo()
        echo(f"{NOT_UNDERSTOOD}:")
    for what, remedy in rows[-MOST_NOTES:]:
        echo(f"  {what}.")
        echo(f"    {remedy}")
    if len(rows) > MOST_NOTES:
        echo(f"  ... and {len(rows) - MOST_NOTES:,} more in `numkb show parse`.")


def _summarise(versions: dict[str, Version], last: str, store: str) -> None:
    from numkb.cli.inspect import echo_counts
    from numkb.storage.tables import read_table

    tips = [f"show {last}", "ui"]
    if last == "evaluate":
        test, dev, *others = versions[last].manifest.tables
        for table in [test, *[dev] * bool({row[0] for row in dev.rows} - {row[0] for row in test.rows}), *others]:
            echo_table(table)
        questions = read_table(versions["questions"] / "questions.parquet")
        made = questions.filter(kind="ordinal", source="generated")
        example = made.filter(made["question"].str.starts_with("what is the")).head(1)
        if example.is_empty():  # The paper's presets generate none.
            held_out = questions.filter(questions["split"] != "train", questions["topic_ids"].list.len() == 1)
            example = held_out.filter(held_out["topic_entities"].list.len() == 1).head(1)
        asks = [
            shlex.join(
                ["ask", row["question"], *["--topic", row["topic_entities"][0]] * ("train-planner" not in versions)]
            )
            for row in example.to_dicts()
        ]
        tips = [*asks, "web", "show normalise", "ui"]
    else:
        echo_counts(versions[last])
    if examples := "train-planner" in versions and versions["train-planner"].manifest.details.get("examples"):
        tips = [*(shlex.join(["ask", each]) for each in examples), "web", "show normalise", "ui"]
    _echo_not_understood([versions[step] for step in ("parse", "normalise") if step in versions])
    echo()
    echo("Try next:")
    where = "" if store == os.environ.get("NUMKB_STORE", STORE) else f" --store {shlex.quote(store)}"
    for tip in tips:
        echo(f"  numkb {tip}{where}")
