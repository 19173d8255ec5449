"""What the importers share: blaming a file that cannot be read, and writing questions."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl

from numkb.errors import NumkbError

Paths = Mapping[str, Path]
"""Each part of a recipe, by name."""
Row = dict[str, Any]


@contextmanager
def reading(path: Path, place: str = "") -> Iterator[None]:
    """With its checksum waived, a part may be anything."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, sqlite3.Error, pl.exceptions.PolarsError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error).partition("\n")[0][:200]
        raise NumkbError(
            f"{path}{place and ', '}{place}: this is not laid out as the published file is ({cause}). "
            "Use that file, and leave its checksum in force."
        ) from error


def write_rows(folder: Path, files: Mapping[str, list[Row]]) -> None:
    for name, rows in files.items():
        (folder / f"{name}.jsonl").write_bytes("".join(json.dumps(row) + "\n" for row in rows).encode())
