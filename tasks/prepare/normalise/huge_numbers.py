"""Keeps whole numbers in their true order where a float would round several of them to one."""

import numpy as np
import polars as pl


def told_apart(numbers: pl.DataFrame) -> pl.DataFrame:
    """For rows of `predicate`, `literal` and `number`: each false tie is moved to the next float away from zero."""
    digits, group = pl.col("digits"), ["predicate", "is_negative"]
    numbers = numbers.with_columns(
        digits=pl.col("literal").str.extract(r"([1-9]\d*)"),
        is_negative=pl.col("number") < 0,
        bits=np.abs(numbers["number"].to_numpy()).view(np.int64),  # Neighbouring floats differ by 1 in their bits.
    ).sort(*group, digits.str.len_bytes(), digits)
    place = digits.rle_id().cast(pl.Int64)
    bits = numbers.select(((pl.col("bits") - place).cum_max() + place).over(group)).to_series().to_numpy()
    return numbers.select("predicate", "literal", number=pl.col("number").sign() * pl.Series(bits.view(np.float64)))
