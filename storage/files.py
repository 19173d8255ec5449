"""Checksums, and writes that a crash cannot leave half done."""

import hashlib
import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter

from numkb.storage.paths import expanded

Value = TypeVar("Value")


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


def remove_unfinished(folder: Path) -> None:
    """The files that a kill left behind in `replacing`, or while safetensors did the same."""
    for path in [*folder.rglob(".*.tmp"), *folder.rglob(".tmp??????")]:
        path.unlink()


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
    return expanded(os.environ.get("NUMKB_CACHE") or usual).resolve()


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def write_cached(path: Path, value: Any) -> None:
    """Keep a JSON value that can be worked out again, with a digest by which damage shows."""
    write_json(path, {"digest": digest_of(value), "cached": value})


def read_cached(path: Path, shape: type[Value]) -> Value | None:
    """None if the file is missing or damaged. The first release wrote no digest, so its files are judged by shape."""
    try:
        value = read_json(path)
        if isinstance(value, dict) and value.keys() & {"digest", "cached"}:
            if digest_of(value["cached"]) != value["digest"]:
                return None
            value = value["cached"]
        return TypeAdapter(shape).validate_python(value)
    except (OSError, ValueError, KeyError):
        return None
