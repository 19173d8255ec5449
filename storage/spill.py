"""Moves rows between shards through the disk.

A spill file holds rows sorted by an integer `key`, in small batches, with the first key of each batch beside it.
So a later stage can take any range of keys from every file without reading the rest.
"""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa

BATCH = 4096
_OPTIONS = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)


def write_spill(path: Path, rows: pl.DataFrame) -> None:
    rows = rows.sort("key").rechunk()
    table = rows.to_arrow(compat_level=pl.CompatLevel.oldest())  # Sliced string views would drag whole buffers along.
    path.parent.mkdir(parents=True, exist_ok=True)
    np.save(path.with_suffix(".npy"), rows["key"].gather_every(BATCH).to_numpy())
    with pa.ipc.new_file(path.with_suffix(".arrow"), table.schema, options=_OPTIONS) as writer:
        writer.write_table(table, BATCH)


def read_spill(paths: Iterable[Path], first: int, last: int) -> pl.DataFrame:
    """The rows whose key is from `first` to `last`, both included."""
    batches, schema = [], None
    for path in paths:
        starts = np.load(path.with_suffix(".npy"))
        wanted = range(max(0, int(np.searchsorted(starts, first)) - 1), int(np.searchsorted(starts, last, "right")))
        with pa.OSFile(str(path.with_suffix(".arrow"))) as file:
            reader = pa.ipc.open_file(file, options=pa.ipc.IpcReadOptions(use_threads=False))
            schema = reader.schema
            for index in wanted:
                batch = reader.get_batch(index)
                if index in (wanted[0], wanted[-1]):  # Copy, so that the rows outside the range are let go.
                    keys = batch["key"].to_numpy()
                    batch = batch.filter((keys >= first) & (keys <= last))
                batches.append(batch)
    return pl.DataFrame(pa.Table.from_batches(batches, schema).combine_chunks())
