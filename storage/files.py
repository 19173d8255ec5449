"""Checksums, and writes that a crash cannot leave half done."""

import hashlib
import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest_of(value: Any) -> str:
    """The hash of a JSON value, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, allow_nan=False).encode()).hexdigest()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which then replaces `path` in one move: a reader sees the old content or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        yield draft
        flush(draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def flush(path: Path) -> None:
    """Wait until the file would outlast a power cut."""
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def json_bytes(value: Any) -> bytes:
    return json.dumps(value, indent=1, allow_nan=False).encode()


def write_json(path: Path, value: Any) -> None:
    with replacing(path) as draft:
        draft.write_bytes(json_bytes(value))


def user_cache() -> Path:
    """Where this machine keeps what belongs in no store."""
    usual = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "numkb")
    return Path(os.environ.get("NUMKB_CACHE") or usual).expanduser().resolve()


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())
