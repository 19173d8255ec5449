"""The Arrow schemas of the correlation steps' tables. `docs/correlation.md` says what the columns mean."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl
import pyarrow as pa

from numkb.engine.context import Context
from numkb.storage.tables import FLAG, INT, REAL, REALS, TEXT, read_table, write_table

SENTENCES = pa.schema(
    {"source": TEXT, "split": TEXT, "group": TEXT, "text": TEXT, "label": TEXT, "sought": FLAG, "slope": REAL}
)
PAIRS = pa.schema(
    {
        "type": TEXT,
        "first": TEXT,
        "second": TEXT,
        "entities": INT,
        "rank_correlation": REAL,
        "slope": REAL,
        "reverse_slope": REAL,
        "label": TEXT,
        "split": TEXT,
    }
)
MEASUREMENTS = pa.schema({"split": TEXT, "text": TEXT, "masked": TEXT, "dimension": TEXT, "unit": TEXT, "value": REAL})
JUDGED = pa.schema(
    {"source": TEXT, "split": TEXT, "text": TEXT, "label": TEXT, "predicted": TEXT, "probabilities": REALS}
)
_F1 = dict.fromkeys(("macro", "neutral", "positive", "negative"), REAL)
_BESIDE = dict.fromkeys(("low", "high", "majority", "calibration_error"), REAL)
SCORES = pa.schema({"set": TEXT, "sentences": INT, "right": INT, **_F1, **_BESIDE})
TRIALS = pa.schema({"method": TEXT, "model": TEXT, "percent": INT, "sentences": INT, "seed": INT, "dev": REAL, **_F1})

SENTENCES_FILE, TRIALS_FILE = "sentences.parquet", "trials.parquet"


def write_rows(path: Path, rows: Sequence[Mapping[str, Any]], schema: pa.Schema) -> pl.DataFrame:
    """A column that a row lacks is null. Returns the table."""
    write_table(path, pa.Table.from_pylist(list(rows), schema), schema)
    return read_table(path)


def sentences_of(context: Context, *steps: str) -> pl.DataFrame:
    """The labelled sentences of those among these steps that the run has."""
    found = [read_table(context.inputs[step] / SENTENCES_FILE) for step in steps if step in context.inputs]
    return pl.concat([pl.DataFrame(SENTENCES.empty_table()), *found])
