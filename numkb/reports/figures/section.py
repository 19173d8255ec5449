"""One titled part of a step's artifact."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from numkb.storage.manifest import Table, Version
from numkb.text.markdown import grid, plain

if TYPE_CHECKING:
    from numkb.reports.figures.canvas import Canvas


@dataclass(frozen=True)
class Section:
    title: str
    note: str = ""
    """Markdown. Text from the data must have gone through `plain`."""
    picture: "Canvas | bytes | None" = None
    """A figure, or a PNG."""
    table: Table | None = None

    def markdown(self) -> str:
        paragraphs = [f"### {plain(self.title)}", self.note]
        if self.picture is not None:
            png = self.picture if isinstance(self.picture, bytes) else self.picture.png()
            caption = "".join(letter for letter in self.title if letter.isalnum() or letter in " -@,")
            paragraphs.append(f"![{caption}](data:image/png;base64,{b64encode(png).decode()})")
        if self.table and self.table.rows:
            paragraphs.append(grid(self.table))
        return "\n\n".join(filter(None, paragraphs))


Lineage = Mapping[str, Version]
Drawer = Callable[[Version, Lineage], Iterable[Section]]
"""It reads only the versions that it needs, since using a version's path may fetch it."""
