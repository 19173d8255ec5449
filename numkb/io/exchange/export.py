"""Writes a version of `subgraphs` in another code base's layout, whole or not at all."""

from collections import Counter
from pathlib import Path

from numkb.io.exchange.contents import Contents
from numkb.io.exchange.files import OWN
from numkb.io.exchange.writers import WRITERS
from numkb.io.folders import new_folder
from numkb.storage.manifest import Version
from numkb.storage.store import Store


def export_subgraphs(store: Store, version: Version, layout: str, out: Path) -> list[str]:
    """Returns what to tell the user."""
    with new_folder(out) as draft:
        contents = Contents(store.lineage(version), layout)
        notes = WRITERS[layout](contents, draft)
        contents.write_own(draft / OWN)
    splits = Counter(contents.questions["split"])
    sizes = ", ".join(f"{splits[split]:,} {split}" for split in ("train", "dev", "test"))
    return [f"Wrote {splits.total():,} questions of {version} ({sizes}) to {out}", *notes]
