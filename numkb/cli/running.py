"""The commands `run` and `ui`, which need Prefect."""

import logging
import os
import shlex
import signal
from typing import Annotated, Any, Literal

import typer

from numkb.cli.options import ConfigArgument, DumpOption, QuestionsOption, SetOption, SubgraphsOption
from numkb.cli.output import STORE, StoreOption, say, say_table
from numkb.errors import NumkbError
from numkb.storage.manifest import Table, Version
from numkb.storage.store import Store
from numkb.tasks.context import stop
from numkb.tasks.settings import Settings
from numkb.tasks.steps import Selection

log = logging.getLogger("numkb")

UI_PORT = 4200


def run(
    config: ConfigArgument = None,
    dump: DumpOption = None,
    questions: QuestionsOption = None,
    subgraphs: SubgraphsOption = None,
    set_: SetOption = None,
    until: Annotated[str | None, typer.Option(metavar="STEP", help="Stop after this step.")] = None,
    only: Annotated[str | None, typer.Option(metavar="STEP", help="Rerun this step alone.")] = None,
    from_: Annotated[
        str | None, typer.Option("--from", metavar="STEP", help="Rerun this step and all that depends on it.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would run, and why.")] = False,
    store: StoreOption = STORE,
) -> None:
    """Run what is out of date, from the dump to the scores.

    With no source, the KB is GeoNames; but --only and --from then take the settings of the last run.
    """
    from numkb.cli.configure import configure
    from numkb.tasks.preflight import check, fitted_to_source, fitted_to_steps
    from numkb.tasks.runner import Outcome, record

    selection, opened = Selection.of(until, only, from_), Store(store)
    last = next(opened.runs(), None) if (only or from_) and not (config or dump or subgraphs) else None
    settings = configure(config, dump or [], questions, set_ or [], last.settings if last else None, subgraphs)
    if last:
        log.info("using the settings of the last run")
    settings = fitted_to_source(settings, opened, fetch=not dry_run)
    settings = fitted_to_steps(settings, opened, [only] if only else [])
    planned = check(settings, opened, selection, load=not dry_run)
    if dry_run:
        rows = [
            [name, "reuse", state.manifest.version] if isinstance(state, Version) else [name, "run", state]
            for name, state in planned.items()
        ]
        say_table(Table(title="", columns=["step", "would", "version, or why"], rows=rows))
        return
    outcomes = {
        name: Outcome(name, state.manifest.version, True)
        for name, state in planned.items()
        if isinstance(state, Version)
    }
    if len(outcomes) == len(planned) and not os.environ.get("PREFECT_API_URL"):
        record(settings, opened, outcomes)
    else:
        outcomes = launched("pipeline", settings, opened, until=until, only=only, from_step=from_)
    ran = [name for name, outcome in outcomes.items() if not outcome.reused]
    if ran:
        say(f"Ran {len(ran)} of {len(outcomes)} steps" + (f": {', '.join(ran)}." if len(ran) < len(outcomes) else "."))
    else:
        say(f"Nothing to do: all {len(outcomes)} steps are up to date.")
    _summarise({name: opened.get(name, each.version) for name, each in outcomes.items()}, selection.steps[-1], store)


def launched(
    flow: Literal["pipeline", "reproduce", "correlate"], settings: Settings, store: Store, **parameters: Any
) -> Any:
    from numkb.flows.launch import launch

    signal.signal(signal.SIGINT, _interrupt)
    try:
        return launch(flow, settings, store, **parameters)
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


def _summarise(versions: dict[str, Version], last: str, store: str) -> None:
    from numkb.cli.inspecting import say_counts
    from numkb.storage.tables import read_table

    if rejected := "parse" in versions and versions["parse"].manifest.counts["rejected"]:
        say(f"{rejected:,} bad line{'s' * (rejected > 1)} in the dump: `numkb show parse` says why.")
    tips = [f"show {last}", "ui"]
    if last == "evaluate":
        test, dev, *others = versions[last].manifest.tables
        for table in [test, *[dev] * bool({row[0] for row in dev.rows} - {row[0] for row in test.rows}), *others]:
            say_table(table)
        questions = read_table(versions["questions"] / "questions.parquet").filter(kind="ordinal", source="generated")
        example = questions.filter(questions["question"].str.starts_with("what is the")).head(1)
        asks = [
            shlex.join(
                ["ask", row["question"], *["--topic", row["topic_entities"][0]] * ("train-planner" not in versions)]
            )
            for row in example.to_dicts()
        ]
        tips = [*asks, "show normalise", "ui"]
    else:
        say_counts(versions[last])
    say()
    say("Try next:")
    where = "" if store == os.environ.get("NUMKB_STORE", STORE) else f" --store {shlex.quote(store)}"
    for tip in tips:
        say(f"  numkb {tip}{where}")


def ui(
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help=f"[default: {UI_PORT}, or else a free one]")
    ] = None,
    store: StoreOption = STORE,
) -> None:
    """Serve the Prefect UI on this store's runs, until Ctrl-C."""
    from numkb.flows.server import HOST, free_port, local_server
    from numkb.tasks.pull.http import shown

    opened = Store(store)
    if own := os.environ.get("PREFECT_API_URL"):
        say(f"PREFECT_API_URL is set, so runs are on that server: {shown(own).removesuffix('/').removesuffix('/api')}")
        return
    if not opened.root.is_dir():
        raise NumkbError(f"There is no store at {opened.root}. Make one with `numkb run`, or give --store.")
    if not (chosen := free_port(port) if port else free_port(UI_PORT) or free_port()):
        raise NumkbError(f"Port {port} is in use. Give another with --port.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with local_server(opened, chosen, ui=True) as server:
            print(f"The Prefect UI is at http://{HOST}:{chosen} (Ctrl-C stops it)", flush=True)
            server.wait()
            raise NumkbError(f"The server has stopped; {opened.root / 'prefect' / 'server.log'} says why.")
    except KeyboardInterrupt:
        return
