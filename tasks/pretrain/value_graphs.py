"""A table of number graphs, as the two pretraining steps read it."""

import numpy as np

from numkb.engine.context import Context
from numkb.models.number_batches import NumberGraphs
from numkb.storage.tables import read_table
from numkb.tasks.prepare.embed import embedder_of


class ValueGraphs(NumberGraphs):
    def __init__(self, context: Context, step: str) -> None:
        self.table = read_table(context.inputs[step] / "graphs.parquet")
        flat = self.table.select("is_date", "values").explode("values", empty_as_null=False)
        digits = context.settings.gnn.digits
        vectors, rows = embedder_of(context).numbers(flat["values"].to_numpy(), flat["is_date"].to_numpy(), digits)
        super().__init__(vectors, np.split(rows, np.cumsum(self.table["values"].list.len().to_numpy())[:-1]))

    def of(self, split: str) -> list[int]:
        return np.flatnonzero(self.table["split"] == split).tolist()
