"""One Markdown artifact per step, under the step's name, so that the UI shows its history."""

import re
import shlex
from collections.abc import Mapping
from pathlib import Path

from prefect.artifacts import create_markdown_artifact

from numkb.flows.parameters import STORE
from numkb.reports.figures.gallery import gallery
from numkb.storage.manifest import Table, Version
from numkb.storage.store import Store
from numkb.tasks.dag import COMMANDS, DAG, TRAIN_BASE
from numkb.text.markdown import code, code_block, markdown_table, plain

COUNTS_IN_A_LINE = 8
"""More go in a table, below the pictures."""


def publish(store: Store, version: Version, reused: bool) -> None:
    description = f"`{version}`, {'reused' if reused else 'made'}"
    create_markdown_artifact(render(store, version, reused), key=version.manifest.step, description=description)


def render(store: Store, version: Version, reused: bool) -> str:
    """It needs no server."""
    manifest, drawn, where = version.manifest, gallery(store, version), _store_option(store)
    command = COMMANDS[DAG[manifest.step].flow]
    made = f"on {manifest.created:%Y-%m-%d at %H:%M} UTC, in {manifest.seconds:,.1f} s"
    counts = Table(title="Counts", columns=["what", "count"], rows=list(manifest.counts.items()))
    is_short = len(counts.rows) <= COUNTS_IN_A_LINE
    tables = manifest.tables if is_short else [counts, *manifest.tables]
    paragraphs = [
        f"## {manifest.step}",
        f"Version `{manifest.version}` was " + (f"**reused**. It was made {made}." if reused else f"made {made}."),
        _in_a_line(manifest.counts) if is_short else "",
        f"Its files are in {code(f'numkb path {version}{where}')}. To rerun it:",
        code_block(f"{command} {'--again' if manifest.step == TRAIN_BASE.name else f'--only {manifest.step}'}{where}"),
        *drawn.sections,
        *(markdown_table(_narrowed(table)) for table in tables if table.rows),
        drawn.lineage,
    ]
    return "\n\n".join(filter(None, paragraphs))


def _in_a_line(counts: Mapping[str, float]) -> str:
    """A line breaks only between counts."""
    return " · ".join(f"{plain(name)}: **{count:,}**".replace(" ", "\xa0") for name, count in counts.items())


def _narrowed(table: Table) -> Table:
    """A whole checksum would run off the page."""
    rows = [
        [f"{cell}"[:16] + "…" if re.fullmatch("[0-9a-f]{64}", str(cell)) else cell for cell in row]
        for row in table.rows
    ]
    return table.model_copy(update={"rows": rows})


def _store_option(store: Store) -> str:
    return "" if store.address == str(Path(STORE).resolve()) else f" --store {shlex.quote(store.address)}"
