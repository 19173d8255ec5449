"""How many of a subgraph's nodes it takes to reach the answers."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import polars as pl
from matplotlib.ticker import NullLocator

from numkb.reports.figures.canvas import BLUE, ORANGE, Canvas, compact, describe, size_histogram
from numkb.reports.figures.section import Lineage, Section
from numkb.storage.arrays import Array
from numkb.storage.manifest import Version
from numkb.storage.tables import parts, scan_table

SHARDS = 12
COLOURS = {"given": ORANGE, "generated": BLUE}


def coverage(version: Version, lineage: Lineage) -> Iterator[Section]:
    files = parts(version / "subgraphs")
    if not files:
        return
    spread = np.unique(np.linspace(0, len(files) - 1, SHARDS).round().astype(int))
    sample = _with_answers([files[index] for index in spread], lineage["questions"])
    if sample.is_empty():
        return
    sizes = sample["nodes"].list.len().to_list()
    limits = np.arange(1, max(2, *sizes) + 1)
    canvas = Canvas(3.1, columns=2)
    curves, histogram = canvas.panels
    for (source,), rows in sample.group_by("source", maintain_order=True):
        any_, share = covered(rows, len(limits))
        curves.plot(limits, any_, color=COLOURS[source], linewidth=2, label=f"{source}: any answer")
        curves.plot(limits, share, "--", color=COLOURS[source], linewidth=1.3, label=f"{source}: share of answers")
    curves.set(xscale="log", xlim=(1, limits[-1]), ylim=(0, 103))
    ticks = [tick for power in range(7) for tick in (10**power, 3 * 10**power) if tick <= limits[-1] / 1.8]
    curves.set_xticks([*ticks, limits[-1]], [*map(compact, ticks), f"{limits[-1]:,}"])
    curves.xaxis.set_minor_locator(NullLocator())
    describe(curves, "Answers covered, %", "by the first so many nodes")
    size_histogram(histogram, sizes)
    describe(histogram, "Subgraphs", "nodes")
    canvas.legend()
    scope = "all" if len(spread) == len(files) else "a sample of"
    note = f"Nodes count in the order in which they were retrieved. Over {scope} {sample.height:,} questions."
    yield Section("Coverage against size", note, canvas)


def _with_answers(files: Sequence[Path], questions: Version) -> pl.DataFrame:
    subgraphs = pl.concat(scan_table(path).select("source", "id", "nodes") for path in files)
    answers = scan_table(questions / "questions.parquet").select("source", "id", "answer_ids")
    return subgraphs.join(answers, on=["source", "id"], maintain_order="left").collect()


def covered(subgraphs: pl.DataFrame, most: int) -> tuple[Array, Array]:
    """For the first 1 to `most` nodes: the % of questions with any answer among them, and the mean % of answers."""
    rows = subgraphs.with_row_index().with_columns(weight=1 / pl.col("answer_ids").list.len())
    nodes = rows.select("index", node="nodes", place=pl.int_ranges(pl.col("nodes").list.len()))
    answers = rows.select("index", "weight", node=pl.col("answer_ids").list.unique())
    found = nodes.explode("node", "place", empty_as_null=False).join(
        answers.explode("node", empty_as_null=False), on=["index", "node"]
    )
    first = found.group_by("index").agg(pl.min("place"))["place"].to_numpy()
    any_ = np.bincount(first, minlength=most)
    share = np.bincount(found["place"].to_numpy(), found["weight"].to_numpy(), minlength=most)
    return 100 * any_.cumsum() / rows.height, 100 * share.cumsum() / rows.height
