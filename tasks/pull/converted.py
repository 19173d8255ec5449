"""Sources that must be restated as a dump and question files before the pipeline can read them."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from numkb.storage.files import digest_of
from numkb.storage.store import Store
from numkb.tasks.pull.local import SourceFile


def converted(name: str, files: Sequence[SourceFile], write: Callable[[Path], None], store: Store) -> Path:
    """The folder that `write` fills from these files, made once. `name` must change when `write`'s output does."""
    key = f"{name}-{digest_of([[file.name, file.sha256] for file in files])[:16]}"
    folder = store.root / "cache" / "converted" / key
    with store.lock(key):
        if not folder.exists():
            draft = folder.with_name(f"{key}.part")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir(parents=True)
            try:
                write(draft)
                draft.rename(folder)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
    return folder
