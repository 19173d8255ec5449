"""The folder that a command's `--out` names. Nothing in it is ever overwritten."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from numkb.errors import NumkbError


def check_folder(out: Path) -> None:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise NumkbError(f"{out} exists and is not an empty folder. Remove it, or give another with --out.")
    nearest = next(each for each in (out, *out.absolute().parents) if each.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise NumkbError(f"{out} cannot be written. Give --out another folder.")


@contextmanager
def new_folder(out: Path) -> Iterator[Path]:
    """A draft, whose files are moved to `out` once all are written."""
    check_folder(out)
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
