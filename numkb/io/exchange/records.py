"""Streams the records of a JSON or Parquet file, and reads the lists that their integers point into."""

import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from numkb.errors import NumkbError
from numkb.io.exchange.files import is_parquet
from numkb.io.streams import open_members

CHUNK = 1 << 23
MAX_RECORD = 1 << 28
_GAP = re.compile(r"(?:[\s\ufeff,]|(?:#|//).*\n)*+")


def records(path: Path) -> Iterator[tuple[str, Any]]:
    """Each record, with its place. A Parquet file's `graph` stays an Arrow array."""
    if is_parquet(path):
        yield from _rows(path)
    else:
        for text in _texts(path):
            yield from _objects(str(path), text)


def lines(path: Path) -> list[str]:
    return [line.strip(" \n") for text in _texts(path) for line in text]


def _texts(path: Path) -> Iterator[IO[str]]:
    """Bytes that are not UTF-8 become surrogates, and are refused where their record is known."""
    for stream in open_members(str(path), path, lambda name: False):
        yield io.TextIOWrapper(io.BufferedReader(stream, 1 << 20), "utf-8", "surrogateescape")


def _objects(name: str, file: IO[str]) -> Iterator[tuple[str, Any]]:
    """JSON Lines, indented objects, or one array of them. A few megabytes are held at a time."""
    decoder = json.JSONDecoder(strict=False)
    text, at, line, ended, in_array = "", 0, 1, False, False
    while True:
        gap = _GAP.match(text, at)
        start = gap.end() if gap else at
        try:
            if text[start : start + 1] == "[]"[in_array]:
                value, end, in_array = None, start + 1, not in_array
            else:
                value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            if not ended and len(text) - at < MAX_RECORD:  # The record may only be cut by the end of the buffer.
                more = file.read(max(CHUNK, len(text) - at))
                text, at, ended = text[at:] + (more or "\n"), 0, not more
                continue
            if start == len(text) and not in_array:
                return
            line += text.count("\n", at, min(start, len(text) - 1))
            cause = error.msg.removesuffix(" at") if isinstance(error, json.JSONDecodeError) else "too deep or too long"
            raise NumkbError(
                f"{name}, line {line}: this is not JSON, or it is cut short ({cause}). Write one object on each line."
            ) from error
        line += text.count("\n", at, start)
        if value is not None or end > start + 1:
            yield f"{name}, line {line}", value
        line, at = line + text.count("\n", start, end), end


def _rows(path: Path) -> Iterator[tuple[str, Any]]:
    number = 0
    try:
        with pq.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            for batch in file.iter_batches(32, use_threads=False):
                nested = "graph" in batch.schema.names and pa.types.is_nested(batch["graph"].type)
                for index, row in enumerate((batch.drop_columns("graph") if nested else batch).to_pylist()):
                    number += 1
                    yield f"{path}, row {number}", row | ({"graph": batch["graph"][index].values} if nested else {})
    except (pa.ArrowException, OSError) as error:
        raise NumkbError(f"{path} is cut short or damaged ({error}). Download or copy it again.") from error
