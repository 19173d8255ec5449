"""Each model's Hits@1, side by side."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from numkb.reports.figures.canvas import BLUE, FAINT, GREEN, GREY, INK, TEXT, VIOLET, Canvas, label
from numkb.reports.figures.section import Lineage, Section
from numkb.reports.scoring import ALL, DEV_ONLY, LINKING, PLANNER
from numkb.storage.manifest import Version
from numkb.storage.tables import read_table

KINDS = 16
MODELS = {
    "reasoner": ("reasoner alone", GREY),
    "plugin": ("with the plug-in", BLUE),
    PLANNER: ("planner", GREEN),
    LINKING: ("planner, topics not given", VIOLET),
}


def scores(version: Version, lineage: Lineage) -> Iterator[Section]:
    """A picture for each source of questions: on test, or on dev if it has no test questions."""
    for (source,), rows in read_table(version / "scores.parquet").group_by("source", maintain_order=True):
        split = "test" if "test" in rows["split"] else "dev"
        rows = rows.filter(split=split)
        kinds = rows.group_by("kind").agg(pl.max("questions"))
        kinds = kinds.sort(pl.col("kind") != ALL, -pl.col("questions"), "kind")
        if kinds["questions"].to_list() == [kinds["questions"][0]] * 2:  # The only kind would repeat `ALL`.
            kinds = kinds.tail(1)
        note = "The thin lines are 95 % intervals."
        if (source, split) == ("given", "dev"):
            note = f"{DEV_ONLY} {note}"
        if kinds.height > KINDS:
            note += f" These are the {KINDS - 1} commonest kinds."
        yield Section(f"{split.capitalize()} Hits@1 on {source} questions", note, _bars(rows, kinds.head(KINDS)))


def _bars(scores: pl.DataFrame, kinds: pl.DataFrame) -> Canvas:
    models = [model for model in MODELS if model in scores["model"]]
    canvas = Canvas(0.7 + kinds.height * (0.1 + 0.16 * len(models)))
    (axes,) = canvas.panels
    width = 1 / (len(models) + 0.7)
    for number, model in enumerate(models):
        name, colour = MODELS[model]
        rows = kinds.with_row_index().join(scores.filter(model=model), on="kind", maintain_order="left")
        places = rows["index"].to_numpy() + (number - (len(models) - 1) / 2) * width
        hits, low, high = rows.select("hits_at_1", "hits_at_1_low", "hits_at_1_high").to_numpy().T
        axes.barh(places, hits, 0.88 * width, color=colour, label=name)
        axes.hlines(places, low, high, color=INK, linewidth=1)
        for place, end, score in zip(places, high, hits, strict=True):
            axes.text(end + 0.8, place, f"{score:.1f}", va="center", color=INK, fontsize=TEXT - 1)
    axes.set_yticks(range(kinds.height), [f"{label(kind)} ({count:,})" for kind, count in kinds.rows()])
    axes.set_xticks(ticks := np.arange(0, 101, 25), [f"{tick} %" for tick in ticks])
    axes.set(xlim=(0, 109), ylim=(kinds.height - 0.5, -0.5))
    axes.spines["bottom"].set_bounds(0, 100)
    axes.grid(axis="x", color=FAINT)
    canvas.legend()
    return canvas
