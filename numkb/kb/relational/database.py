"""Holds a version of `normalise` in memory, as classes with columns."""

from collections.abc import Iterable
from functools import cache, cached_property

import polars as pl

from numkb.errors import NumkbError
from numkb.kb.catalogue import Catalogue
from numkb.kb.queries.bounds import Bound, bound_of
from numkb.kb.relational.language import Column, Kind
from numkb.kb.text_facts import TextFacts
from numkb.storage.manifest import Version
from numkb.storage.tables import read_table, scan_table
from numkb.text.formatting import CODE, DATE
from numkb.text.quantities import Quantity

UNTYPED = -1
"""The class of the entities that have no type."""
MOST_FACTS = 20_000_000
_ROW_NUMBER = r"^(?:row ?)?\d+$"


class Database:
    def __init__(self, version: Version) -> None:
        self.catalogue, texts = Catalogue(version), TextFacts(version)
        self.text_properties = texts.properties
        counted = (self.catalogue.relations, self.catalogue.attributes, self.text_properties)
        if (facts := sum(int(table["count"].sum()) for table in counted)) > MOST_FACTS:
            raise NumkbError(
                f"{version} has {facts:,} facts, and the base model holds at most {MOST_FACTS:,} in memory. "
                "Leave out --model base, to ask a model that was trained on this KB."
            )
        self.entities = read_table(version / "entities", ["id", "iri", "name", "types"])
        self.members = self.entities.select(entity="id", owner="types").explode("owner").fill_null(UNTYPED)
        self.edges = read_table(version / "edges").rename({"head": "entity", "relation": "property", "tail": "value"})
        values = scan_table(version / "values").filter("counted").drop("as_of", "counted")
        self.values = values.rename({"attribute": "property"}).collect()
        empty = pl.DataFrame(schema={"entity": pl.Int32, "property": pl.Int32, "value": pl.String})
        self.texts = texts.all().rename({"text": "value"}).unique().collect() if texts.properties.height else empty
        self.cells, self.spread, self.is_key = cache(self._cells), cache(self._spread), cache(self._is_key)

    @cached_property
    def sizes(self) -> dict[Column, int]:
        """Every column, in order, with its number of cells."""
        units: dict[str | None, Kind] = {DATE: "date", CODE: "code"}
        kinds: list[Kind] = [units.get(unit, "number") for unit in self.catalogue.attributes["unit"]]
        named = self.entities.filter(~pl.col("name").str.contains(_ROW_NUMBER)).select(entity="id")
        linked = self.edges.join(self.members.select(value="entity", target="owner"), on="value")

        def counts(facts: pl.DataFrame, *keys: str) -> Iterable[tuple[int, ...]]:
            return facts.join(self.members, on="entity").group_by("owner", *keys).len().iter_rows()

        sizes = {Column(owner, "entity"): size for owner, size in self.members.group_by("owner").len().iter_rows()}
        sizes |= {Column(owner, "name"): size for owner, size in counts(named)}
        sizes |= {Column(owner, "text", id_): size for owner, id_, size in counts(self.texts, "property")}
        sizes |= {Column(owner, kinds[id_], id_): size for owner, id_, size in counts(self.values, "property")}
        sizes |= {Column(owner, "link", id_, to): size for owner, id_, to, size in counts(linked, "property", "target")}
        repeats = {column for owner, column in self._naming.items() if Column(owner, "name") in sizes}
        return {column: sizes[column] for column in sorted(sizes) if column not in repeats}

    @cached_property
    def _naming(self) -> dict[int, Column]:
        """By class, a text property that only repeats the names, as a table's `title` does. It is the name column."""
        is_name = pl.col("value") == pl.lit(self.entities["name"]).gather(pl.col("entity"))
        stated = self.texts.with_columns(is_name=is_name).join(self.members, on="entity")
        whole = stated.group_by("owner", "property").agg(pl.col("is_name").all(), pl.len()).filter("is_name")
        whole = whole.join(self.members.group_by("owner").len(), on=["owner", "len"]).sort("property")
        columns = [Column(owner, "text", id_) for owner, id_ in whole.select("owner", "property").iter_rows()]
        return {column.owner: column for column in columns if not self.is_key(column)}

    @cached_property
    def links(self) -> dict[int, list[Column]]:
        """The links between each class and another, the fullest first."""
        links: dict[int, list[Column]] = {column.owner: [] for column in self.sizes}
        for column in sorted(self.sizes, key=lambda column: -self.sizes[column]):
            if column.kind == "link" and column.owner != column.target:
                links[column.owner].append(column)
                links[column.target].append(column)
        return links

    def name(self, column: Column) -> str:
        if column.kind == "name":
            return self.name(self._naming[column.owner]) if column.owner in self._naming else "name"
        return "thing" if column == Column(UNTYPED, "entity") else str(self._about(column, "name"))

    def iri(self, column: Column) -> str:
        return str(self._about(column, "iri"))

    def unit(self, column: Column) -> str | None:
        return self._about(column, "unit") if column.kind in ("number", "date", "code") else None

    def _about(self, column: Column, field: str) -> str | None:
        tables = {"entity": self.catalogue.types, "link": self.catalogue.relations, "text": self.text_properties}
        table = tables.get(column.kind, self.catalogue.attributes)
        found: str | None = table[column.owner if column.kind == "entity" else column.property, field]
        return found

    def _cells(self, column: Column) -> pl.DataFrame:
        """Each `entity` with each of its `value`s. Numbers, dates and codes also have a `literal` and `datatype`."""
        members = self.members.filter(owner=column.owner).select("entity")
        if column.kind == "entity":
            return members.with_columns(value="entity")
        if column.kind == "name":
            return members.with_columns(value=self.entities["name"].gather(members["entity"]))
        facts = {"link": self.edges, "text": self.texts}.get(column.kind, self.values)
        cells = facts.filter(property=column.property).drop("property").join(members, on="entity", how="semi")
        if column.kind == "link":
            cells = cells.join(self.members.filter(owner=column.target), left_on="value", right_on="entity", how="semi")
        return cells

    def _spread(self, column: Column) -> tuple[float, ...]:
        """The least value, the median and the greatest."""
        values = pl.col("value")
        return self.cells(column).select(least=values.min(), median=values.median(), greatest=values.max()).row(0)

    def bound(self, quantity: Quantity, column: Column) -> Bound | None:
        """The quantity in the column's unit, if the two compare."""
        return bound_of(quantity, self.name(column), self.unit(column), self.spread(column)[1])

    def _is_key(self, column: Column) -> bool:
        """Whether each value is the end of its entity's IRI, as a table's primary key is."""
        if column.kind not in ("text", "number", "code"):
            return False
        cells = self.cells(column)
        ends = self.entities["iri"].gather(cells["entity"]).str.extract(r"([^/#=]*)$").str.replace_all("%..", "")
        written = cells["value" if column.kind == "text" else "literal"].str.replace_all(r"[^A-Za-z0-9_.~-]", "")
        return bool((ends == written).all())
