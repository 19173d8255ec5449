"""The graphs that the number modules are pretrained on, with and without a question."""

from collections.abc import Iterator
from itertools import combinations

import polars as pl
from matplotlib.patches import FancyArrowPatch

from numkb.kb.codes import show_values
from numkb.reports.figures.canvas import BLUE, GREEN, GREY, INK, TEXT, Canvas, describe, label, size_histogram
from numkb.reports.figures.section import Lineage, Section
from numkb.storage.manifest import Version
from numkb.storage.tables import scan_table
from numkb.text.formatting import cut
from numkb.text.markdown import plain

SAMPLE = 20_000
SHOWN = 6
_SIZE = pl.col("values").list.len().cast(pl.Int64)


def example(version: Version, lineage: Lineage) -> Iterator[Section]:
    """The first graph of about `SHOWN` values. Of a larger one, the end that holds the answer."""
    graphs = scan_table(version / "graphs.parquet").head(SAMPLE)
    for graph in graphs.sort((_SIZE - SHOWN).abs(), maintain_order=True).head(1).collect().to_dicts():
        attributes = scan_table(lineage["normalise"] / "attributes.parquet")
        name, unit = attributes.filter(id=graph["attribute"]).select("name", "unit").collect().row(0)
        answer, every = graph.get("answer"), graph["values"]
        values = every[:SHOWN] if answer == every[0] else every[-SHOWN:]
        count = f"{len(values)} of its {len(every)}" if len(every) > SHOWN else len(values)
        note = f"{count} values of “{plain(cut(name, 60))}”. Each has an edge to every smaller one."
        if "question" in graph:
            questions = scan_table(lineage["questions"] / "questions.parquet")
            question = questions.slice(graph["question"], 1).select("question").collect().item()
            note = f"“{plain(cut(question, 200))}”\n\n{note}"
        shown = show_values(lineage["normalise"] / "values", graph["attribute"], unit, values)
        yield Section("An example graph", note, _drawn(values, shown, answer))


def _drawn(values: list[float], shown: list[str], answer: float | None) -> Canvas:
    canvas = Canvas(2.3)
    (axes,) = canvas.panels
    for smaller, larger in combinations(range(len(values)), 2):
        won = answer in (values[smaller], values[larger])
        arc = FancyArrowPatch(
            (larger, 0),
            (smaller, 0),
            connectionstyle=f"arc3,rad={0.12 + 0.08 * (larger - smaller)}",
            arrowstyle="-|>",
            mutation_scale=11,
            shrinkA=11,
            shrinkB=13,
            linewidth=1.1,
            color=GREEN if won else GREY,
        )
        axes.add_patch(arc)
    for place, value in enumerate(values):
        won = value == answer
        axes.plot(place, 0, "o", markersize=17, color=GREEN if won else BLUE)
        text = label(shown[place], 13) + "\nthe answer" * won
        axes.text(place, -0.2, text, ha="center", va="top", color=GREEN if won else INK, fontsize=TEXT)
    margin = (SHOWN - len(values)) / 2 + 0.5
    axes.set(xlim=(-margin, len(values) - 1 + margin), ylim=(-0.55, 1.35))
    axes.set_axis_off()
    return canvas


def sizes(version: Version, lineage: Lineage) -> Iterator[Section]:
    found = scan_table(version / "graphs.parquet").head(SAMPLE).select(_SIZE).collect().to_series()
    if found.is_empty():
        return
    canvas = Canvas(2.2)
    size_histogram(canvas.panels[0], found.to_list())
    describe(canvas.panels[0], "Graphs", "values in the graph")
    yield Section("Sizes", f"Of the first {SAMPLE:,} graphs." if len(found) == SAMPLE else "", canvas)
