"""One Markdown artifact per step, under the step's name, so that the UI shows its history."""

from prefect.artifacts import create_markdown_artifact

from numkb.storage.manifest import Table, Version
from numkb.tasks.markdown import markdown_table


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
        *(markdown_table(table) for table in [counts, *manifest.tables] if table.rows),
    ]
    return "\n\n".join(filter(None, paragraphs))
