"""The `export` command."""

from pathlib import Path
from typing import Annotated

import typer

from numkb.cli.output import STORE, StoreOption, say, version_named
from numkb.errors import NumkbError, suggest
from numkb.storage.store import Store
from numkb.tasks.steps import STEPS

FORMATS = dict.fromkeys(("nsm", "graftnet", "rog"), "subgraphs")
"""Each format, and the step whose versions it writes."""


def export(
    format_: Annotated[str, typer.Option("--format", metavar="NAME", help=f"One of {', '.join(FORMATS)}.")],
    version: Annotated[
        str | None, typer.Argument(metavar="[STEP@VERSION]", help="With none, the last finished run's subgraphs.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A new or empty folder.  [default: export/FORMAT-VERSION]")
    ] = None,
    store: StoreOption = STORE,
) -> None:
    """Write questions and subgraphs as another code base reads them. `run --subgraphs` reads them back."""
    from numkb.tasks.exchange.export import export_subgraphs

    if (name := format_.strip().lower()) not in FORMATS:
        raise NumkbError(f"There is no format {format_!r}. {suggest(name, FORMATS)}")
    opened, step = Store(store), FORMATS[name]
    reference = version or step
    named = version_named(opened, reference if "@" in reference or reference in STEPS else f"{step}@{reference}")
    if (chosen := opened.lineage(named).get(step)) is None:
        raise NumkbError(f"The format {name} is written from a version of {step}, and {named} comes before that.")
    folder = out.expanduser() if out else Path("export") / f"{name}-{chosen.manifest.version}"
    for line in export_subgraphs(opened, chosen, name, folder):
        say(line)
