"""One Markdown artifact per step, under the step's name, so that the UI shows its history."""

import re

from prefect.artifacts import create_markdown_artifact

from numkb.storage.manifest import Cell, Table, Version
from numkb.tasks.wording import show_cell


def publish(version: Version, reused: bool) -> None:
    state = "reused" if reused else "made"
    create_markdown_artifact(render(version, reused), key=version.manifest.step, description=f"`{version}`, {state}")


def render(version: Version, reused: bool) -> str:
    manifest = version.manifest
    made = f"on {manifest.created:%Y-%m-%d at %H:%M} UTC, in {manifest.seconds:,.1f} s"
    inputs = ", ".join(f"`{step}@{id_}`" for step, id_ in manifest.inputs.items())
    counts = Table(title="Counts", columns=["what", "count"], rows=list(manifest.counts.items()))
    paragraphs = [
        f"## {manifest.step}",
        f"Version `{manifest.version}` was " + (f"**reused**. It was made {made}." if reused else f"made {made}."),
        f"Made from {inputs}." if inputs else "",
        f"Rerun it with `numkb run --only {manifest.step}`. Its files are in `numkb path {version}`.",
        *(_table(table) for table in [counts, *manifest.tables] if table.rows),
    ]
    return "\n\n".join(filter(None, paragraphs))


def _table(table: Table) -> str:
    rule = ["---:" if isinstance(cell, int | float) else "---" for cell in table.rows[0]]
    lines = [list(map(_plain, table.columns)), rule, *(list(map(_plain, row)) for row in table.rows)]
    return f"### {table.title}\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _plain(cell: Cell) -> str:
    """Text from the data must not become markup, an image or a link."""
    text = show_cell(cell)
    if isinstance(cell, str) and re.search(r"[\\`*_\[\]<>|~&!$]|://|www\.|@", text):
        fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
        return f"{fence} {re.sub(r'[|]', '¦', text)} {fence}"
    return text
