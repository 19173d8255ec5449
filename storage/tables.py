"""The Arrow schema of every stored table. `docs/store.md` says what the columns mean."""

from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

TEXT, INT, LONG, REAL, FLAG = pa.string(), pa.int32(), pa.int64(), pa.float64(), pa.bool_()
TEXTS, INTS, LONGS, REALS = pa.list_(TEXT), pa.list_(INT), pa.list_(LONG), pa.list_(REAL)

TRIPLES = pa.schema({"subject": TEXT, "predicate": TEXT, "object": TEXT, "datatype": TEXT, "language": TEXT})
REJECTED = pa.schema({"file": TEXT, "line": LONG, "reason": TEXT, "text": TEXT})

ENTITIES = pa.schema({"id": INT, "iri": TEXT, "name": TEXT, "aliases": TEXTS, "types": INTS, "mediator": FLAG})
TYPES = pa.schema({"id": INT, "iri": TEXT, "name": TEXT, "count": LONG})
RELATIONS = pa.schema({"id": INT, "iri": TEXT, "name": TEXT, "domain": TEXT, "count": LONG})
EDGES = pa.schema({"head": INT, "relation": INT, "tail": INT})
ATTRIBUTES = pa.schema(
    {
        "id": INT,
        "iri": TEXT,
        "name": TEXT,
        "domain": TEXT,
        "unit": TEXT,
        "via": TEXT,
        "sources": TEXTS,
        "count": LONG,
        "minimum": REAL,
        "maximum": REAL,
        "bin_edges": REALS,
        "bin_counts": LONGS,
        "outliers": LONG,
    }
)
VALUES = pa.schema(
    {"entity": INT, "attribute": INT, "value": REAL, "literal": TEXT, "datatype": TEXT, "as_of": REAL, "counted": FLAG}
)
TEXT_PROPERTIES = pa.schema({"id": INT, "iri": TEXT, "name": TEXT, "domain": TEXT, "kind": TEXT, "count": LONG})
TEXT_FACTS = pa.schema({"entity": INT, "property": INT, "text": TEXT, "language": TEXT})
TEXT_INDEX = pa.schema({"key": LONG, "property": INT, "text": TEXT, "entity": INT})
SUSPECTS = pa.schema({"entity": TEXT, "attribute": TEXT, "literal": TEXT, "reason": TEXT, "name": TEXT})

COLUMNS = pa.schema({"owner": INT, "table": TEXT, "property": INT, "count": LONG, "as_name": LONG})
TARGETS = pa.schema({"owner": INT, "property": INT, "target": INT, "count": LONG})
SPELLINGS = pa.schema({"spelling": TEXT, "degree": LONG})
KINDS = pa.schema({"id": INT, "iri": TEXT, "name": TEXT, "count": LONG})
LINKS = pa.schema({"kind": INT, "step": INT, "target": INT, "edges": REAL})
HOLDINGS = pa.schema({"kind": INT, "attribute": INT, "share": REAL, "median": REAL, "upper_quartile": REAL})

QUESTION_SOURCES = ["given", "generated"]
QUESTIONS = pa.schema(
    {
        "id": TEXT,
        "source": TEXT,
        "split": TEXT,
        "question": TEXT,
        "kind": TEXT,
        "topic_entities": TEXTS,
        "answers": TEXTS,
        "values": REALS,
        "topic_ids": INTS,
        "answer_ids": INTS,
        "wording": TEXT,
        "path": INTS,
        "answer_type": INT,
        "winner_ids": INTS,
        "attribute": INT,
        "extra": TEXT,
    }
)
SUBGRAPHS = pa.schema(
    {
        "id": TEXT,
        "source": TEXT,
        "nodes": INTS,
        "topics": INT,
        "heads": INTS,
        "relations": INTS,
        "tails": INTS,
        "typed_nodes": INTS,
        "types": INTS,
        "attributes": INTS,
        "value_nodes": INTS,
        "value_groups": INTS,
        "values": REALS,
    }
)
NUMBER_GRAPHS = pa.schema({"split": TEXT, "attribute": INT, "is_date": FLAG, "values": REALS})
QUESTION_GRAPHS = pa.schema(
    {"split": TEXT, "question": INT, "attribute": INT, "is_date": FLAG, "values": REALS, "answer": REAL, "types": INTS}
)

ORDER = pa.schema({"is_date": FLAG, "values": REALS, "scores": REALS, "pair": FLAG, "extremes": FLAG, "whole": FLAG})
READY_SUBGRAPHS = pa.schema(
    {"nodes": INTS, "topics": INT, "heads": INTS, "relations": INTS, "tails": INTS, "attributes": INTS}
)
"""An import's subgraphs, in its own numbering. `attributes` is null unless the import states them."""
EXPORTED = {
    "entities": pa.schema(
        {"label": TEXT, "iri": TEXT, "name": TEXT, "aliases": TEXTS, "types": TEXTS, "mediator": FLAG, "in_kb": FLAG}
    ),
    "relations": pa.schema({"label": TEXT, "iri": TEXT, "name": TEXT, "domain": TEXT}),
    "types": pa.schema({"iri": TEXT, "name": TEXT}),
    "attributes": pa.schema([ATTRIBUTES.field(name) for name in ("iri", "name", "domain", "unit", "via", "sources")]),
    "values": VALUES.set(0, pa.field("entity", TEXT)),
}
"""The tables that an export keeps beside its layout. `docs/exchange.md` says what they hold."""

HISTORY = pa.schema({"epoch": INT, "loss": REAL, "dev": REAL})
PREDICTIONS = pa.schema(
    {
        "id": TEXT,
        "source": TEXT,
        "split": TEXT,
        "kind": TEXT,
        "model": TEXT,
        "question": TEXT,
        "answers": TEXTS,
        "gold": TEXTS,
        "hit": FLAG,
        "f1": REAL,
        "values": REALS,
        "gold_values": REALS,
        "exact": FLAG,
        "answered": FLAG,
        "answerable": FLAG,
    }
)
SCORES = pa.schema(
    {
        "split": TEXT,
        "source": TEXT,
        "kind": TEXT,
        "model": TEXT,
        "questions": LONG,
        "hits": LONG,
        "hits_at_1": REAL,
        "hits_at_1_low": REAL,
        "hits_at_1_high": REAL,
        "f1": REAL,
        "f1_low": REAL,
        "f1_high": REAL,
        "exact": REAL,
    }
)

ROW_GROUP = 1 << 16


def write_table(path: Path, rows: pl.DataFrame | pa.Table, schema: pa.Schema, row_group: int = ROW_GROUP) -> None:
    """Write Parquet with exactly the declared columns and types."""
    table = rows.select(schema.names).rechunk().to_arrow() if isinstance(rows, pl.DataFrame) else rows
    path.parent.mkdir(parents=True, exist_ok=True)
    texts = [field.name for field in schema if field.type == TEXT]  # A dictionary of numbers costs more than it saves.
    pq.write_table(table.select(schema.names).cast(schema), path, row_group, compression="zstd", use_dictionary=texts)


def sorted_rows(rows: pl.DataFrame) -> pl.DataFrame:
    """The distinct rows of a few columns of integers, in order. As one packed number they sort several times faster."""
    columns = [each.to_numpy() for each in rows]
    lows = [int(each.min()) if len(each) else 0 for each in columns]
    widths = [(int(each.max(initial=low)) - low).bit_length() for each, low in zip(columns, lows, strict=True)]
    if sum(widths) > 63:
        return rows.unique().sort(pl.all())
    packed = np.zeros(rows.height, np.int64)
    for column, low, width in zip(columns, lows, widths, strict=True):
        packed = (packed << width) | (column.astype(np.int64) - low)
    packed.sort()
    packed = packed[np.diff(packed, prepend=-1) != 0]
    unpacked = [((packed >> sum(widths[at + 1 :])) & ((1 << width) - 1)) + lows[at] for at, width in enumerate(widths)]
    return pl.DataFrame(dict(zip(rows.columns, unpacked, strict=True))).cast(rows.schema)


def parts(folder: Path) -> list[Path]:
    """The files of a table that is stored in parts, in row order."""
    return sorted(folder.glob("*.parquet"))


def read_table(path: Path, columns: list[str] | None = None) -> pl.DataFrame:
    return scan_table(path).select(columns or pl.all()).collect()


def scan_table(path: Path) -> pl.LazyFrame:
    """A table, whether it is one file or a folder of parts. Brackets and stars in the path are no pattern."""
    return pl.scan_parquet(parts(path) if path.is_dir() else path, glob=False, hive_partitioning=False)
