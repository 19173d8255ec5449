"""Streams the records of a JSON or Parquet file, and reads the lists that their integers point into."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from numkb.errors import NumkbError
from numkb.io.exchange.files import is_parquet
from numkb.io.json_file import read_json
from numkb.io.streams import open_members


def records(path: Path) -> Iterator[tuple[str, Any]]:
    """Each record, with its place. A Parquet file's `graph` stays an Arrow array."""
    if is_parquet(path):
        yield from _rows(path)
    else:
        for stream in open_members(str(path), path, lambda name: False):
            yield from read_json(stream)


def lines(path: Path) -> list[str]:
    return [line.strip(" \n") for stream in open_members(str(path), path, lambda name: False) for line in stream.text()]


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
