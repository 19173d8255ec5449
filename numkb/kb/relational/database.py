"""Holds a version of `normalise` in memory, as classes with columns."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property

import polars as pl

from numkb.errors import NumkbError
from numkb.kb.catalogue import Catalogue
from numkb.kb.queries.bounds import Bound, bound_of
from numkb.kb.relational.language import Column, Kind, table_of
from numkb.kb.text_facts import TextFacts
from numkb.storage.manifest import Version
from numkb.storage.tables import read_table, scan_table
from numkb.text.formatting import CODE, DATE
from numkb.text.quantities import Quantity

UNTYPED = -1
"""The class of the entities that have no type."""
MOST_FACTS = 20_000_000
_TARGETS = 8
"""A link leads only to so many of its value's smallest classes, and of its largest. All pairs could be billions."""
_MOSTLY = 0.6
"""A link's target is the smallest class that has this share of its values."""
_ROW_NUMBER = r"^(?:row ?)?\d+$"


def facts_in(version: Version) -> int:
    catalogue = Catalogue(version)
    tables = catalogue.relations, catalogue.attributes, TextFacts(version).properties
    return sum(int(table["count"].sum()) for table in tables)


def check_size(version: Version) -> None:
    if (facts := facts_in(version)) > MOST_FACTS:
        raise NumkbError(
            f"{version} has {facts:,} facts, and the base model holds at most {MOST_FACTS:,} in memory. "
            "To train a planner for this KB, run with --set base_model.enabled=false."
        )


def members_of(version: Version, texts: TextFacts) -> pl.LazyFrame:
    """Each `entity` with each class that is its `owner`. What has only a name, as a property may, is in none."""
    edges, values = scan_table(version / "edges"), scan_table(version / "values")
    stated = [edges.select(entity="head"), edges.select(entity="tail"), values.select("entity")]
    stated += [texts.all().select("entity")] if texts.properties.height else []
    members = scan_table(version / "entities").select(entity="id", owner="types").explode("owner", empty_as_null=True)
    untyped = members.filter(pl.col("owner").is_null()).join(pl.concat(stated), on="entity", how="semi")
    return pl.concat([members.drop_nulls(), untyped.sort("entity").fill_null(UNTYPED)])


def unit_of_ratio(first: str | None, second: str | None) -> str | None:
    if first == second or "/" in (second or ""):
        return None
    return f"{first or 1} / {second}" if second else first


class Database:
    def __init__(self, version: Version) -> None:
        check_size(version)
        self.catalogue, texts = Catalogue(version), TextFacts(version)
        self.text_properties = texts.properties
        self.entities = read_table(version / "entities", ["id", "iri", "name", "aliases"])
        self.members = members_of(version, texts).collect()
        self.edges = read_table(version / "edges").rename({"head": "entity", "relation": "property", "tail": "value"})
        values = scan_table(version / "values").filter("counted").drop("as_of", "counted")
        self.values = values.rename({"attribute": "property"}).collect()
        empty = pl.DataFrame(schema={"entity": pl.Int32, "property": pl.Int32, "value": pl.String})
        self.texts = texts.all().rename({"text": "value"}).unique().collect() if texts.properties.height else empty
        self.cells, self.spread, self.is_key = cache(self._cells), cache(self._spread), cache(self._is_key)
        self.classes, self.has_several = cache(self._classes), cache(self._has_several)

    @cached_property
    def sizes(self) -> dict[Column, int]:
        """Every column, in order, with its number of cells."""
        units: dict[str | None, Kind] = {DATE: "date", CODE: "code"}
        kinds: list[Kind] = [units.get(unit, "number") for unit in self.catalogue.attributes["unit"]]
        named = self.entities.filter(~pl.col("name").str.contains(_ROW_NUMBER)).select(entity="id")

        def counts(facts: pl.DataFrame, *keys: str) -> Iterable[tuple[int, ...]]:
            return facts.join(self.members, on="entity").group_by("owner", *keys).len().iter_rows()

        sizes = {Column(owner, "entity"): size for owner, size in self.members.group_by("owner").len().iter_rows()}
        sizes |= {Column(owner, "name"): size for owner, size in counts(named)}
        sizes |= {Column(owner, "text", id_): size for owner, id_, size in counts(self.texts, "property")}
        sizes |= {Column(owner, kinds[id_], id_): size for owner, id_, size in counts(self.values, "property")}
        for owner, id_, size in counts(self.edges, "property"):
            targets = self._targets[owner, id_]
            usual = [target for target, count in targets.items() if count >= _MOSTLY * size]
            target = min(usual, key=lambda each: sizes[Column(each, "entity")]) if usual else next(iter(targets))
            sizes[Column(owner, "link", id_, target)] = size
        repeats = {column for owner, column in self._naming.items() if Column(owner, "name") in sizes}
        return {column: sizes[column] for column in sorted(sizes) if column not in repeats}

    @cached_property
    def _targets(self) -> dict[tuple[int, int], dict[int, int]]:
        """By class and relation, the number of edges that lead to each class, the greatest first."""
        by_size = self.members.sort(pl.len().over("owner"), "owner")
        place = pl.int_range(pl.len()).over("entity")
        telling = by_size.filter((place < _TARGETS) | (place >= pl.len().over("entity") - _TARGETS))
        linked = self.edges.join(telling.select(value="entity", target="owner"), on="value")
        counts = linked.join(self.members, on="entity").group_by("owner", "property", "target").len()
        targets: dict[tuple[int, int], dict[int, int]] = {}
        for owner, id_, target, size in counts.sort(-pl.col("len").cast(int), "owner", "property", "target").rows():
            targets.setdefault((owner, id_), {})[target] = size
        return targets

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
        sizes = {
            Column(owner, "link", id_, target): size
            for (owner, id_), targets in self._targets.items()
            for target, size in targets.items()
            if target != owner
        }
        for column in sorted(sizes, key=lambda column: (-sizes[column], column)):
            links[column.owner].append(column)
            links[column.target].append(column)
        return links

    def _classes(self, column: Column) -> frozenset[int]:
        """Those that the values of a link, or the members of a class, belong to."""
        if column.kind == "link":
            return frozenset(self._targets[column.owner, column.property])
        return frozenset(self.members.join(self.cells(column), on="entity", how="semi")["owner"].unique())

    def around(self, owner: int, entities: Sequence[int]) -> tuple[set[Column], set[Column]]:
        """The columns of their class in which these entities have a value, and the links that lead to them."""
        held = {
            self._by_property.get((owner, table, id_))
            for table, facts in [("link", self.edges), ("text", self.texts), ("number", self.values)]
            for id_ in facts.filter(pl.col("entity").is_in(entities))["property"].unique()
        }
        sources = self.edges.filter(pl.col("value").is_in(entities)).join(self.members, on="entity")
        leading = {
            self._by_property[at, "link", id_] for at, id_ in sources.select("owner", "property").unique().rows()
        }
        return set(filter(None, held)), leading

    @cached_property
    def _by_property(self) -> dict[tuple[int, str, int], Column]:
        return {(each.owner, table_of(each), each.property): each for each in self.sizes}

    def name(self, column: Column) -> str:
        if column.arithmetic:
            return f" {column.arithmetic} ".join(map(self.name, column.operands()))
        if column.kind == "name":
            return self.name(self._naming[column.owner]) if column.owner in self._naming else "name"
        return "thing" if column == Column(UNTYPED, "entity") else str(self._about(column, "name"))

    def iri(self, column: Column) -> str:
        return str(self._about(column, "iri"))

    def domain(self, column: Column) -> str | None:
        """What the property's IRI says that it is of, as Freebase's do."""
        return self._about(column, "domain") if table_of(column) in ("link", "number") else None

    def unit(self, column: Column) -> str | None:
        if column.arithmetic:
            first, second = map(self.unit, column.operands())
            return unit_of_ratio(first, second) if column.arithmetic == "/" else first
        return self._about(column, "unit") if column.kind in ("number", "date", "code") else None

    def _about(self, column: Column, field: str) -> str | None:
        tables = {"entity": self.catalogue.types, "link": self.catalogue.relations, "text": self.text_properties}
        table = tables.get(column.kind, self.catalogue.attributes)
        found: str | None = table[column.owner if column.kind == "entity" else column.property, field]
        return found

    def _cells(self, column: Column) -> pl.DataFrame:
        """Each `entity` with each of its `value`s. Numbers, dates and codes also have a `literal` and `datatype`."""
        if column.arithmetic:
            first, second = (self.cells(each).select("entity", "value") for each in column.operands())
            both, left, right = first.join(second, on="entity"), pl.col("value"), pl.col("value_right")
            if column.arithmetic == "/":
                return both.filter(right != 0).select("entity", left / right)
            return both.select("entity", left - right)
        members = self.members.filter(owner=column.owner).select("entity")
        if column.kind == "entity":
            return members.with_columns(value="entity")
        if column.kind == "name":
            return members.with_columns(value=self.entities["name"].gather(members["entity"]))
        facts = {"link": self.edges, "text": self.texts}.get(column.kind, self.values)
        return facts.filter(property=column.property).drop("property").join(members, on="entity", how="semi")

    def _spread(self, column: Column) -> tuple[float, ...]:
        """The least value, the median and the greatest."""
        values = pl.col("value")
        return self.cells(column).select(least=values.min(), median=values.median(), greatest=values.max()).row(0)

    def bound(self, quantity: Quantity, column: Column) -> Bound | None:
        """The quantity in the column's unit, if the two compare."""
        return bound_of(quantity, self.name(column), self.unit(column), self.spread(column)[1] or 0)

    def _has_several(self, column: Column) -> bool:
        """Whether an entity has more than one value in it."""
        return self.cells(column)["entity"].is_duplicated().any()

    def _is_key(self, column: Column) -> bool:
        """Whether each value is the end of its entity's IRI, as a table's primary key is."""
        if column.kind not in ("text", "number", "code") or column.arithmetic:
            return False
        cells = self.cells(column)
        ends = self.entities["iri"].gather(cells["entity"]).str.extract(r"([^/#=]*)$").str.replace_all("%..", "")
        written = cells["value" if column.kind == "text" else "literal"].str.replace_all(r"[^A-Za-z0-9_.~-]", "")
        return bool((ends == written).all())
