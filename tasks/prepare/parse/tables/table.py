"""A table with its cells as text, and what is known of its keys."""

from dataclasses import dataclass, field

import polars as pl

from numkb.text.inflection import singular
from numkb.text.iri_names import words


def column_name(title: str) -> str:
    """polars would take `*` and `^…$` for patterns, so they gain a space."""
    return f"{title} " if title == "*" or (title.startswith("^") and title.endswith("$")) else title


@dataclass(frozen=True)
class ForeignKey:
    columns: tuple[str, ...]
    table: str
    targets: tuple[str, ...]
    """Empty for that table's key."""
    origin: str


@dataclass
class Table:
    name: str
    place: str
    """The file, and the sheet or table in it."""
    cells: pl.DataFrame
    """An empty cell is null."""
    is_sheet: bool = False
    """Whether a person may have laid it out, with totals."""
    delimiter: str | None = None
    key: tuple[str, ...] = ()
    key_origin: str = "inferred"
    foreign_keys: list[ForeignKey] = field(default_factory=list)
    declares_links: bool = False
    """Whether its database declares any foreign key, so that none is inferred."""
    naming: tuple[str, ...] = ()
    units: dict[str, tuple[str, str]] = field(default_factory=dict)
    """For a title with a unit: the title without it, unless two would then be alike, and the unit."""
    numeric: set[str] = field(default_factory=set)
    notes: list[tuple[str, str]] = field(default_factory=list)
    """What was not understood, and the remedy."""

    @property
    def noun(self) -> str:
        """What one row is: `order item` for `OrderItems`."""
        return singular(words(self.name))

    def is_unique(self, *columns: str) -> bool:
        cells = self.cells.select(columns)
        return not cells.null_count().sum_horizontal().item() and not cells.is_duplicated().any()
