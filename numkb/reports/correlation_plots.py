"""The plots. They use no pyplot, so they need no screen and may be drawn in any thread."""

from pathlib import Path

import polars as pl
from matplotlib.figure import Figure

from numkb.config.correlation import KbLabelSettings

COLOURS = {"positive": "tab:blue", "neutral": "tab:grey", "negative": "tab:red", None: "lightgrey"}
NAMED = 14


def save(figure: Figure, path: Path) -> None:
    figure.savefig(path, metadata={"Software": None})


def few_shot(trials: pl.DataFrame, title: str, majority: float) -> Figure:
    """The paper's Figures 3 and 4. A bar is one standard deviation over the seeds."""
    figure = Figure(figsize=(6.4, 4), dpi=100, layout="constrained")
    axes = figure.subplots()
    for (model,), own in trials.group_by("model", maintain_order=True):
        points = own.group_by("percent").agg(mean=pl.mean("macro"), spread=pl.std("macro").fill_null(0)).sort("percent")
        axes.errorbar(points["percent"], points["mean"], points["spread"], marker="o", capsize=2, label=str(model))
    axes.axhline(majority, color="grey", linestyle=":", label="majority")
    axes.set(title=title, xlabel="% of the labelled sentences", ylabel="test macro F1", ylim=(0, 100))
    axes.set_xticks(trials["percent"].unique().sort())
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, ncols=2)
    return figure


def kb_pairs(pairs: pl.DataFrame, settings: KbLabelSettings) -> Figure:
    """On the left, pairs by name, evenly spread from the most negative to the most positive."""
    figure = Figure(figsize=(11, 4.5), dpi=100, layout="constrained")
    bars, cloud = figure.subplots(1, 2)
    ranked = pairs.sort("rank_correlation", maintain_order=True)
    named = ranked[sorted({round(each * (len(ranked) - 1) / (NAMED - 1)) for each in range(NAMED)})]
    bars.barh(range(len(named)), named["rank_correlation"], color=[COLOURS[each] for each in named["label"]])
    names = [f"{row['type']:.20}: {row['first']:.24}, {row['second']:.24}" for row in named.to_dicts()]
    bars.set_yticks(range(len(named)), names, fontsize=8, parse_math=False)
    for label, colour in COLOURS.items():
        own = pairs.filter(pl.col("label").eq_missing(label)).drop_nulls("slope")
        cloud.scatter(own["rank_correlation"], own["slope"], 14, color=colour, label=label or "no label")
    cloud.set(ylabel="slope, on logarithmic scales")
    cloud.legend(frameon=False, loc="upper left")
    for axes in (bars, cloud):
        axes.set(xlim=(-1, 1), xlabel="rank correlation")
        axes.spines[["top", "right"]].set_visible(False)
        for bound in (-settings.correlated, settings.correlated):
            axes.axvline(bound, color="grey", linestyle=":", linewidth=0.8)
    return figure
