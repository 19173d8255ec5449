"""Writes a version of `subgraphs` in another code base's layout, whole or not at all."""

import shutil
import uuid
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from numkb.errors import NumkbError
from numkb.io.exchange.contents import Contents
from numkb.io.exchange.files import OWN
from numkb.io.exchange.writers import WRITERS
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


@contextmanager
def new_folder(out: Path) -> Iterator[Path]:
    """A draft, whose files are moved to `out` once all are written."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise NumkbError(f"{out} exists and is not an empty folder. Remove it, or give another with --out.")
    existed = out.exists()
    draft = out / f".{uuid.uuid4().hex[:8]}.part"
    draft.mkdir(parents=True)
    try:
        yield draft
        for path in list(draft.iterdir()):
            path.rename(out / path.name)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        if not existed and not any(out.iterdir()):
            out.rmdir()
