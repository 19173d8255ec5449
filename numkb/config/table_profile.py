"""What a profile may say of one table, where what is declared or inferred is not what the user means."""

from typing import Annotated, Literal

from pydantic import BeforeValidator

from numkb.config.section import Section

Columns = Annotated[list[str], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)]


class TableProfile(Section):
    key: Columns | None = None
    """The columns that identify a row. With an empty list, its number does."""
    name: Columns | None = None
    """The columns that name a row, joined by spaces."""
    foreign_keys: dict[str, str | None] = {}  # noqa: RUF012 (pydantic copies the default)
    """A column to the `TABLE` or `TABLE.COLUMN` that it refers to, or to null if it refers to none."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark."""
