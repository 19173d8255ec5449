"""The `reproduce` command."""

from typing import Annotated

import typer

from numkb.cli.options import ConfigArgument, DumpOption, QuestionsOption, SetOption, SubgraphsOption
from numkb.cli.output import STORE, StoreOption, echo, echo_table
from numkb.cli.run import launched
from numkb.config.section import LAST_SEED
from numkb.errors import NumkbError
from numkb.storage.manifest import Table, Version
from numkb.storage.paths import expanded
from numkb.storage.store import Store


def reproduce(
    config: ConfigArgument = None,
    dump: DumpOption = None,
    questions: QuestionsOption = None,
    subgraphs: SubgraphsOption = None,
    set_: SetOption = None,
    part: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="table1 to table3, figure2 and figure3 (the default), or labels. Repeatable."
        ),
    ] = None,
    seeds: Annotated[int, typer.Option(min=1, max=10_000, help="How many seeds to train each model with.")] = 3,
    out: Annotated[
        str | None, typer.Option(metavar="DIR", help="A new or empty folder. [default: under reports/ in the store]")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List the trials, and what each has yet to run.")] = False,
    store: StoreOption = STORE,
) -> None:
    """Make the paper's tables and figures, reusing every step that the store has."""
    from numkb.engine.plan import plan
    from numkb.io.folders import check_folder
    from numkb.reports.experiments.grid import trials
    from numkb.runs.configure import configure
    from numkb.runs.preflight import adapted_to_source
    from numkb.runs.trials import check_trials
    from numkb.tasks.dag import select

    settings = configure(config, dump or [], questions, set_ or [], subgraphs=subgraphs)
    settings = adapted_to_source(settings, opened := Store(store), fetch=not dry_run)
    if settings.seed + seeds - 1 > LAST_SEED:
        raise NumkbError(f"The {seeds} seeds that count up from seed must not pass {LAST_SEED}. Set a lower seed.")
    grid = trials(settings, part or [], seeds)
    if out:
        check_folder(expanded(out))
    check_trials(grid, opened, load=not dry_run)
    if dry_run:
        plans = {str(each): plan(each.settings, opened, select(until=each.until)) for each in grid}
        rows = [
            [trial, ", ".join(name for name, state in steps.items() if not isinstance(state, Version)) or "nothing"]
            for trial, steps in plans.items()
        ]
        echo_table(Table(title="", columns=["trial", "has yet to run"], rows=rows))
        return
    folder = launched("reproduce", opened, settings=settings, parts=part, seeds=seeds, out=out)
    print((folder / "report.md").read_text("utf-8"))
    echo(f"The tables and plots are in {folder}, and among the artifacts in `numkb ui`.")
