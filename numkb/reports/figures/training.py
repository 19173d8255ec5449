"""How training went."""

from collections.abc import Iterator

from matplotlib.ticker import MaxNLocator

from numkb.reports.figures.canvas import BLUE, GREEN, TEXT, Canvas, describe
from numkb.reports.figures.section import Lineage, Section
from numkb.storage.manifest import Version
from numkb.storage.tables import read_table

HISTORY = "history.parquet"


def curves(version: Version, lineage: Lineage) -> Iterator[Section]:
    history = read_table(version / HISTORY)
    if history.is_empty():
        return
    canvas = Canvas(2.7, columns=2)
    epochs, scores = history["epoch"].to_numpy(), 100 * history["dev"].to_numpy()
    series = [("Training loss", history["loss"].to_numpy(), BLUE), ("Dev score, %", scores, GREEN)]
    for axes, (title, values, colour) in zip(canvas.panels, series, strict=True):
        axes.plot(
            epochs, values, "o-", color=colour, linewidth=2, markersize=4.5 if len(epochs) <= 40 else 0, clip_on=False
        )
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
        axes.set_xlim(epochs[0] - 0.5, epochs[-1] + 0.5)
        axes.margins(y=0.15)
        describe(axes, title, "epoch")
    loss, dev = canvas.panels
    floor, ceiling = loss.get_ylim()
    loss.set_ylim(floor if (history["loss"] < 0).any() else 0, ceiling + 0.05 * abs(ceiling))
    low, high = dev.get_ylim()
    dev.set_yticks([tick for tick in dev.get_yticks() if max(0, low) <= tick <= min(100, high)])
    best = len(scores) - 1 - scores[::-1].argmax()
    point = (epochs[best], scores[best])
    dev.plot(*point, "o", markersize=11, color=GREEN, fillstyle="none")
    dev.annotate(f"{point[1]:.1f}", point, (0, 9), textcoords="offset points", ha="center", color=GREEN, fontsize=TEXT)
    yield Section("Learning curves", _copied(version, lineage) or "The ring marks the best dev score.", canvas)


def _copied(version: Version, lineage: Lineage) -> str:
    """A step with nothing to learn from passes its input's model on, history and all."""
    for step in version.manifest.inputs:
        if step in lineage and lineage[step].manifest.files.get(HISTORY) == version.manifest.files[HISTORY]:
            return f"This step trained nothing. The curves are those of `{lineage[step]}`."
    return ""
