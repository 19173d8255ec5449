"""Looks up the facts that a KB states as text or as truth values."""

import polars as pl

from numkb.kb.keys import keys_of
from numkb.storage.arrays import Array
from numkb.storage.manifest import Version
from numkb.storage.tables import TEXT_PROPERTIES, read_table, scan_table
from numkb.text.words import spellings

LONGEST_INDEXED = 200
"""In characters. A longer text is prose: it can be asked for, but not found."""


def index_keys(texts: pl.Series) -> Array:
    """Texts have one key if they differ only in case, accents, spaces and punctuation."""
    return keys_of(pl.select(spellings(pl.lit(texts))).to_series(), 0)


class TextFacts:
    def __init__(self, version: Version) -> None:
        """A version of the first release has no text facts."""
        self.version, path = version, version / "text_properties.parquet"
        self.properties = read_table(path) if path.exists() else pl.DataFrame(TEXT_PROPERTIES.empty_table())

    def find(self, phrase: str) -> pl.LazyFrame:
        """The `entity`, `property` and `text` of each fact that is spelt like this. Only their row groups are read."""
        key = index_keys(pl.Series([phrase]))[0]
        return scan_table(self.version / "text_index").filter(key=key).select("entity", "property", "text")

    def all(self) -> pl.LazyFrame:
        """In the order of their entities, so that a filter on `entity` reads few row groups."""
        return scan_table(self.version / "texts").select("entity", "property", "text")
