"""The commands that look into the store: `ls`, `show` and `path`."""

import sys
from typing import Annotated

import typer

from numkb.cli.output import STORE, JsonOption, StoreOption, echo, echo_json, echo_table
from numkb.registry.names import version_named
from numkb.storage.aliases import aliases
from numkb.storage.manifest import Cell, Table, Version
from numkb.storage.store import Store
from numkb.tasks.dag import DAG, ON_REQUEST
from numkb.text.formatting import show_setting

Reference = Annotated[
    str, typer.Argument(metavar="STEP[@VERSION]", help="Or an alias. With no version, the last finished run's.")
]


def ls(
    step: Annotated[str | None, typer.Argument(help="Only this step's.")] = None,
    json: JsonOption = False,
    store: StoreOption = STORE,
) -> None:
    """List the versions. A star marks those that the other commands use."""
    opened = Store(store)
    rows: list[list[Cell]] = []
    pointing = {name: alias.model for name, alias in aliases(opened).items()}
    for name in [DAG[step].name] if step else DAG.steps:
        versions = opened.versions(name)
        current = opened.current(name).manifest.version if versions else None
        for manifest in (version.manifest for version in versions):
            size, in_use = manifest.size, manifest.version == current
            names = [alias for alias, model in pointing.items() if model == f"{name}@{manifest.version}"]
            if json:
                echo_json(
                    manifest.model_dump(mode="json", include={"step", "version", "created", "seconds"})
                    | {"bytes": size, "current": in_use, "aliases": names}
                )
            made = f"{manifest.created.astimezone():%Y-%m-%d %H:%M}"
            figures = round(manifest.seconds, 1), round(size / 1e6, 1)
            rows.append([name, manifest.version + " *" * in_use, made, *figures, ", ".join(names)])
    if not rows:
        print(f"{opened.address} holds no version yet. Make some with `numkb run`.", file=sys.stderr)
    elif not json:
        echo_table(Table(title="", columns=["step", "version", "made", "seconds", "MB", "alias"], rows=rows))


def show(reference: Reference, json: JsonOption = False, store: StoreOption = STORE) -> None:
    """Show a version's counts, report, settings and lineage."""
    opened = Store(store)
    version = _version(opened, reference)
    manifest = version.manifest
    lineage = opened.lineage(version)
    earlier = {name: lineage[name].manifest.version for name in DAG.steps if name in lineage and name != manifest.step}
    if json:
        echo_json(manifest.model_dump(mode="json") | {"lineage": earlier, "path": version.address}, indent=2)
        return
    echo(f"{version}, made on {manifest.created.astimezone():%Y-%m-%d at %H:%M} in {manifest.seconds:,.1f} s")
    echo(version.address)
    echo_counts(version)
    settings = [[name, show_setting(value)] for name, value in manifest.flat_settings.items()]
    for table in [
        *manifest.tables,
        Table(title="Settings", columns=["name", "value"], rows=settings),
        Table(title="Made from", columns=["step", "version"], rows=list(earlier.items())),
    ]:
        echo_table(table)


def echo_counts(version: Version) -> None:
    rows: list[list[Cell]] = [[name, count] for name, count in version.manifest.counts.items()]
    echo_table(Table(title=f"Counts of {version.manifest.step}", columns=["what", "count"], rows=rows))


def path(reference: Reference, store: StoreOption = STORE) -> None:
    """Print the folder of a version's files. Those of a remote store are fetched first."""
    print(_version(Store(store), reference).path)


def _version(store: Store, reference: str) -> Version:
    if reference not in ON_REQUEST:
        return version_named(store, reference)
    from numkb.runs.upstream_versions import requested

    return requested(store, reference)
