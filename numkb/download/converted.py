"""Sources that must be restated as a dump and question files before the pipeline can read them."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from numkb.storage.files import digest_of, read_cached, write_cached
from numkb.storage.source_files import SourceFile, checksummed, stamps_of
from numkb.storage.stamps import unchanged
from numkb.storage.store import Store


def converted(name: str, files: Sequence[SourceFile], write: Callable[[Path], None], store: Store) -> Path:
    """The folder that `write` fills from these files, made again only if a file of it is damaged.

    `name` must change when `write`'s output does.
    """
    key = f"{name}-{digest_of([[file.name, file.sha256] for file in files])[:16]}"
    folder = store.root / "cache" / "converted" / key
    inventory = folder.with_name(f"{key}.json")
    with store.local.lock(key):
        if not (known := read_cached(inventory, dict[str, str])) or not _is_whole(folder, known, store):
            draft = folder.with_name(f"{key}.part")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir(parents=True)
            try:
                with unchanged(stamps_of(files)):
                    write(draft)
                shutil.rmtree(folder, ignore_errors=True)
                draft.rename(folder)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
            made = [path for path in folder.rglob("*") if path.is_file()]
            write_cached(
                inventory, {path.relative_to(folder).as_posix(): checksummed(path, store).sha256 for path in made}
            )
    return folder


def _is_whole(folder: Path, inventory: dict[str, str], store: Store) -> bool:
    return all(
        (folder / name).is_file() and checksummed(folder / name, store).sha256 == sha256
        for name, sha256 in inventory.items()
    )
