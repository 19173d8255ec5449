"""The plots. They use no pyplot, so they need no screen and may be drawn in any thread."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from numkb.reports.experiments.results import Result
from numkb.reports.experiments.tables import by_variant, direct_score, hits, label_curves, sources
from numkb.reports.order import KEPT, by_size
from numkb.text.formatting import DATE, show_value

EXAMPLE_SIZE = 15


def table2(results: Sequence[Result]) -> Figure:
    variants = {label: seeds for (_, label), seeds in by_variant(results).items()}
    figure, panels = _panels(len(sources(results)), width=5)
    for axes, source in zip(panels, sources(results), strict=False):
        series = {
            name: [hits(seeds, source=source, questions="ordinal", model=model) for seeds in variants.values()]
            for name, model in [("alone", "reasoner"), ("with the plug-in", "plugin")]
        }
        _bars(axes, f"Ordinal Hits@1, {source} questions", list(variants), series)
    return _with_legend(figure)


def figure2(results: Sequence[Result]) -> Figure:
    variants = by_variant(results)
    names = list(dict.fromkeys(panel for panel, _ in variants))
    figure, panels = _panels(len(names), width=3.6)
    for axes, name in zip(panels, names, strict=True):
        shown = {label: seeds for (panel, label), seeds in variants.items() if panel == name}
        direct = [[score for score in map(direct_score, seeds) if score is not None] for seeds in shown.values()]
        series = {"direct: whole order kept, or value found": direct} | {
            f"final: ordinal Hits@1, {source}": [
                hits(seeds, source=source, questions="ordinal", model="plugin") for seeds in shown.values()
            ]
            for source in sources(results)
        }
        _bars(axes, name, list(shown), series)
    return _with_legend(figure)


def figure3(results: Sequence[Result]) -> Figure:
    """The example is the first unseen graph of about `EXAMPLE_SIZE` values, whether its order is kept or not."""
    variants = {label: seeds for (_, label), seeds in by_variant(results).items()}
    figure, (line, *shares) = _panels(3, width=4.2)
    for label, seeds in variants.items():
        order = seeds[0].order()
        graph = order.row((order["values"].list.len().cast(pl.Int64) - EXAMPLE_SIZE).abs().arg_min() or 0, named=True)
        scores = np.array(graph["scores"])
        values = [show_value(value, DATE if graph["is_date"] else None) for value in graph["values"]]
        line.plot((scores - scores.min()) / (np.ptp(scores) or 1), range(len(values)), "o-", label=label)
        line.set_yticks(range(len(values)), values, fontsize=8)
    line.set(title="One graph on the line", xlabel="score, scaled from 0 to 1")
    bands = {label: [by_size(each.order())[1:] for each in seeds] for label, seeds in variants.items()}
    for axes, measure in zip(shares, (KEPT["extremes"], KEPT["whole"]), strict=True):
        series = {label: np.array([each[measure] for each in seeds]).T.tolist() for label, seeds in bands.items()}
        _bars(axes, measure.capitalize(), next(iter(bands.values()))[0]["values"].to_list(), series)
        axes.set_xlabel("values in the graph")
    return _with_legend(figure)


def labels(results: Sequence[Result]) -> Figure:
    figure, (axes,) = _panels(1, width=6.4)
    for name, curve in label_curves(results).items():
        means, spreads = zip(*map(_mean_and_spread, curve.values()), strict=True)
        axes.errorbar(list(curve), means, spreads, marker="o", capsize=3, label=name)
        axes.set_xticks(list(curve))
    axes.set(title="Ordinal Hits@1", xlabel="labelled ordinal questions", ylabel="%", ylim=(0, 100))
    axes.spines[["top", "right"]].set_visible(False)
    return _with_legend(figure)


def _mean_and_spread(seeds: Sequence[float]) -> tuple[float, float]:
    return float(np.mean(seeds)) if seeds else np.nan, float(np.std(seeds, ddof=1)) if len(seeds) > 1 else 0


def _panels(count: int, width: float) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(width * max(1, count), 3.6), dpi=100, layout="constrained")
    return figure, list(figure.subplots(1, max(1, count), squeeze=False)[0])


def _bars(axes: Axes, title: str, labels: Sequence[str], series: Mapping[str, Sequence[Sequence[float]]]) -> None:
    """Each series has, for each label, a score from every seed."""
    width = 0.8 / len(series)
    for number, (name, scores) in enumerate(series.items()):
        places = np.arange(len(labels)) + (number - (len(series) - 1) / 2) * width
        means, spreads = zip(*map(_mean_and_spread, scores), strict=True)
        axes.bar_label(axes.bar(places, means, width, yerr=spreads, label=name), fmt="%.0f", fontsize=7)
    axes.set_xticks(range(len(labels)), [label.replace(", ", ",\n") for label in labels], fontsize=8)
    axes.set(title=title, ylim=(0, 110), yticks=range(0, 101, 20), ylabel="%")
    axes.spines[["top", "right"]].set_visible(False)


def _with_legend(figure: Figure) -> Figure:
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    return figure
