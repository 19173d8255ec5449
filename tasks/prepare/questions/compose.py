"""The `compose` step: generated questions of every kind, to tune the planner on and to score it."""

import polars as pl
import pyarrow as pa

from numkb.engine.context import Context
from numkb.errors import NumkbError
from numkb.kb.relational.database import Database
from numkb.storage.manifest import Report, Table
from numkb.storage.tables import QUESTIONS, write_table
from numkb.tasks.prepare.questions.generate import generate

SHARES = {
    "1-hop": 0.15,
    "2-hop": 0.07,
    "ordinal": 0.18,
    "k-th": 0.05,
    "top-k": 0.05,
    "above or below a quantity": 0.12,
    "nested": 0.13,
    "count": 0.09,
    "sum": 0.06,
    "value": 0.1,
}
"""Of the training questions. Not every KB has every kind."""


def compose(context: Context) -> Report:
    settings, database = context.settings.compose, Database(context.inputs)
    held_out = {"dev": settings.dev, "test": settings.test}
    wanted = {kind: {"train": round(share * settings.train), **held_out} for kind, share in SHARES.items()}
    if not (rows := generate(database, wanted, "composed", settings.seed, context.progress, needs_topics=False)):
        raise NumkbError(
            "No question can be composed from this KB: no named entity has a link or a value. "
            "`numkb show normalise` says what was read. To go on without them, set compose.enabled=false."
        )
    table = pl.DataFrame(pa.Table.from_pylist(rows, QUESTIONS))
    table = table.with_columns(pl.col("kind").replace("ordinal", "superlative"))
    write_table(context.out / "questions.parquet", table, QUESTIONS)
    kinds = table.group_by("kind", maintain_order=True).agg(
        *((pl.col("split") == split).sum().alias(split) for split in ("train", "dev", "test")),
        example=pl.first("question"),
    )
    return Report(
        counts={"questions": len(rows)},
        tables=[Table(title="Composed questions", columns=kinds.columns, rows=kinds.rows())],
    )
