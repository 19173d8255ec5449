"""Draws a small tree from left to right. Every leaf has a row of its own, so that no two names overlap."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from matplotlib.axes import Axes

from numkb.reports.figures.canvas import GREY, INK, TEXT, WIDTH, Canvas, label

ROW = 0.24
"""In inches, as all lengths here."""
LETTER = 0.08
BEND = 0.35
"""The room between two columns, in which a line goes up or down."""
WIDEST, LAST = 2.0, 2.2
"""The widest column, and the least room for the last, which holds values as well as names."""


@dataclass
class Branch:
    """An entity, or a relation that leads from one entity to others."""

    text: str
    is_entity: bool
    colour: str = GREY
    remark: str = ""
    """Follows the text, and is not cut with it."""
    children: list["Branch"] = field(default_factory=list)

    @property
    def leaves(self) -> list["Branch"]:
        return [leaf for child in self.children for leaf in child.leaves] or [self]

    @property
    def depth(self) -> int:
        return max((child.depth + 1 for child in self.children), default=0)


def draw_trees(roots: list[Branch]) -> Canvas:
    rows, depth = sum(len(root.leaves) for root in roots), max(root.depth for root in roots)
    canvas = Canvas(ROW * (rows + 1))
    (axes,) = canvas.panels
    free_rows = iter(range(rows))
    for root in roots:
        _draw(axes, root, 0.0, min(WIDEST, (WIDTH - LAST) / max(1, depth)), free_rows)
    axes.set(xlim=(-0.1, WIDTH), ylim=(rows - 0.3, -1))
    axes.set_axis_off()
    return canvas


def _draw(axes: Axes, branch: Branch, left: float, column: float, free_rows: Iterator[int]) -> float:
    """Returns the branch's height: a leaf's own row, or the middle of its children."""
    heights = [_draw(axes, child, left + column, column, free_rows) for child in branch.children]
    height = (heights[0] + heights[-1]) / 2 if heights else next(free_rows)
    right, along = left + column - BEND, np.linspace(0, 1, 24)
    for child, end in sorted(zip(branch.children, heights, strict=True), key=lambda pair: pair[0].colour != GREY):
        curve = height + (end - height) * along**2 * (3 - 2 * along)
        width = 1 if child.colour == GREY else 1.8
        axes.plot([left, *(right + BEND * along)], [height, *curve], color=child.colour, linewidth=width, snap=False)
    if branch.is_entity:
        axes.plot(left, height, "o", color=branch.colour, markersize=8, zorder=3)
    room = (column - 0.25 if heights else WIDTH - left) / LETTER - len(branch.remark)
    axes.text(
        left + 0.12 * branch.is_entity,
        height - 0.15 * bool(heights),
        label(branch.text, max(6, int(room))) + label(branch.remark),
        va="bottom" if heights else "center",
        color=INK if branch.colour == GREY else branch.colour,
        fontsize=TEXT,
        fontstyle="normal" if branch.is_entity else "italic",
        bbox={"color": "white", "pad": 0},
        in_layout=False,
    )
    return height
