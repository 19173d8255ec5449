"""How a dump is written."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Dialect:
    syntax: str
    freebase: bool = False
    """Whether ids are Freebase's in a shortened form, to be written out in full."""
    prefixes: tuple[tuple[str, str], ...] = ()
    delimiter: str = "\t"
    header: tuple[str, ...] = ()
    columns: tuple[int, ...] = ()
    """Under a header, where the subject, predicate and object stand."""
    numeric_ids: bool = False
    """Whether an object of digits is a node, as in WN18."""
