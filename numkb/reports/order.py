"""Sums up how much of their order the number embeddings keep."""

import polars as pl

KEPT = {"pair": "largest above smallest %", "extremes": "extremes kept %", "whole": "whole order kept %"}
BANDS = (2, 5, 10, 25, 50, 100)
"""The smallest graph in each band of sizes."""


def by_size(order: pl.DataFrame) -> pl.DataFrame:
    """A row for all graphs, and then one for each band."""
    size = pl.col("values").list.len()
    measures = [
        pl.format("{}–{}", size.min(), size.max()).alias("values"),
        pl.len().alias("graphs"),
        *((100 * pl.mean(name)).round(1).alias(title) for name, title in KEPT.items()),
    ]
    bands = order.group_by(band=pl.sum_horizontal(size >= least for least in BANDS)).agg(measures)
    return pl.concat([order.select(measures), bands.sort("band").drop("band")])
