"""The `export` command."""

import re
import shlex
from pathlib import Path
from typing import Annotated

import typer

from numkb.cli.output import STORE, StoreOption, echo
from numkb.errors import NumkbError, suggest
from numkb.registry.names import kb_version, model_version, version_named
from numkb.storage.files import replacing
from numkb.storage.manifest import Version
from numkb.storage.paths import expanded
from numkb.storage.store import Store

MODEL, RDF = "model", "rdf"
FORMATS = (MODEL, RDF, "nsm", "graftnet", "rog")


def export(
    version: Annotated[
        str | None, typer.Argument(metavar="[STEP@VERSION]", help="Or an alias. With none, the last finished run's.")
    ] = None,
    format_: Annotated[str, typer.Option("--format", metavar="NAME", help=f"One of {', '.join(FORMATS)}.")] = MODEL,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH", help="A new or empty folder; for rdf, a new file.  [default: export/FORMAT-VERSION]"
        ),
    ] = None,
    store: StoreOption = STORE,
) -> None:
    """Write a model with all that it needs to answer, the KB as N-Triples, or subgraphs for another code base."""
    if (name := format_.strip().lower()) not in FORMATS:
        raise NumkbError(f"There is no format {format_!r}. {suggest(name, FORMATS)}")
    opened = Store(store)
    if name == RDF:
        _export_rdf(kb_version(opened, version or ""), out)
        return
    chosen = model_version(opened, version or "") if name == MODEL else _subgraphs(opened, version, name)
    folder = expanded(out) if out else Path("export") / f"{name}-{chosen.manifest.version}"
    if name == MODEL:
        from numkb.registry.export import export_model

        lines = [
            *export_model(opened, chosen, folder),
            f"Ask it with: numkb ask --store {shlex.quote(str(folder))} ...",
        ]
    else:
        from numkb.io.exchange.export import export_subgraphs

        lines = export_subgraphs(opened, chosen, name, folder)
    for line in lines:
        echo(line)


def _export_rdf(kb: Version, out: Path | None) -> None:
    from numkb.kb.relational.rdf_graph import write_ntriples

    path = expanded(out) if out else Path("export") / f"{RDF}-{kb.manifest.version}.nt"
    if path.suffix != ".nt":
        raise NumkbError(f"{path}: the format {RDF} is written as N-Triples. Give --out a file that ends in .nt.")
    if path.exists():
        raise NumkbError(f"{path} exists. Remove it, or give another with --out.")
    with replacing(path) as draft:
        write_ntriples(kb, draft)
    echo(f"Wrote {kb} to {path}")


def _subgraphs(store: Store, reference: str | None, format_: str) -> Version:
    bare = re.fullmatch("[0-9a-f]+", reference or "")
    named = version_named(store, f"subgraphs@{reference}" if bare else reference or "subgraphs")
    if (chosen := store.lineage(named).get("subgraphs")) is None:
        raise NumkbError(
            f"The format {format_} is written from a version of subgraphs, and {named} comes before that, or beside it."
        )
    return chosen
