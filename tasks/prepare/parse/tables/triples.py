"""Writes tables as triples, a column at a time."""

from collections.abc import Iterator, Mapping
from urllib.parse import quote

import polars as pl

from numkb.io.rdf import RDF, RDFS, STRING, XSD
from numkb.storage.tables import TRIPLES
from numkb.tasks.prepare.parse.tables.table import ForeignKey, Table
from numkb.text.unit_codes import WRITTEN

BASE = "urn:numkb:table/"
_ESCAPES = {each: f"%{ord(each):02X}" for each in ' %/#?,<>"{}|\\^`\n\r\t'}
_NEVER_A_NUMBER = f"{XSD}token"
_NODE = pl.lit(None, pl.String)


def _class(table: Table) -> str:
    return BASE + _segment(table.name)


def _segment(text: str) -> str:
    """A dot would be taken for one of Freebase's, which part a name from its domain."""
    return quote(text, safe="").replace(".", "%2E")


def row_iris(table: Table) -> pl.Series:
    """By the row's key, or by its number if it has none."""
    parts = [table.cells[each].str.replace_many(_ESCAPES) for each in table.key]
    by_number = "row" + pl.int_range(1, table.cells.height + 1, eager=True).cast(pl.String)
    by_key = pl.select(pl.concat_str(parts, separator=",")).to_series() if parts else by_number
    return f"{_class(table)}/" + by_key.fill_null(by_number)


def triples_of(table: Table, tables: Mapping[str, Table]) -> Iterator[pl.DataFrame]:
    subjects, linked = row_iris(table), {}

    def facts(
        predicate: str, objects: pl.Series | pl.Expr, datatype: pl.Expr, subjects: pl.Series = subjects
    ) -> pl.DataFrame:
        rows = subjects.to_frame("subject").with_columns(predicate=pl.lit(predicate), object=objects)
        return rows.drop_nulls().with_columns(datatype=datatype, language=_NODE).select(TRIPLES.names)

    yield facts(f"{RDF}type", pl.lit(_class(table)), _NODE)
    if table.naming:
        names = pl.concat_str([table.cells[each] for each in table.naming], separator=" ", ignore_nulls=True)
        yield facts(f"{RDFS}label", names.replace("", None), pl.lit(STRING))
    for link in table.foreign_keys:
        pairs = _pairs(table, link, tables[link.table])
        if len(link.columns) == 1:
            linked[link.columns[0]] = pairs["row"]
        title = link.columns[0] if len(link.columns) == 1 else link.table
        yield facts(f"{_class(table)}#{_segment(title)}", pairs["iri"], _NODE, subjects.gather(pairs["row"]))
    for cells in table.cells:
        title, unit = table.units.get(cells.name, (cells.name, None))
        is_name, datatype = (cells.name,) == table.naming, _datatype(cells.name in table.numeric, unit)
        if cells.name in linked:
            cells = _unmatched(table, cells, linked[cells.name])
        if not (is_name and title.lower() == "name"):
            datatype = pl.lit(_NEVER_A_NUMBER) if is_name or cells.name in linked else datatype
            yield facts(f"{_class(table)}#{_segment(title)}", cells, datatype)


def _pairs(table: Table, link: ForeignKey, target: Table) -> pl.DataFrame:
    """Each `row` with the `iri` that it refers to. A column that is no key may repeat, and all its rows count."""
    on = [str(number) for number in range(len(link.columns))]
    own = pl.DataFrame([table.cells[each].alias(name) for each, name in zip(link.columns, on, strict=True)])
    theirs = pl.DataFrame([target.cells[each].alias(name) for each, name in zip(link.targets, on, strict=True)])
    return own.with_row_index("row").join(theirs.with_columns(iri=row_iris(target)), on=on, maintain_order="left_right")


def _unmatched(table: Table, cells: pl.Series, matched: pl.Series) -> pl.Series:
    """A reference to no row stays as it is written."""
    left = cells.clone().scatter(matched, None)
    if left.count():
        what = f"{table.place}: {left.count():,} of {cells.name} refer to no row, such as {left.drop_nulls()[0]!r:.30}"
        table.notes.append((what, "Add the rows, or give its foreign_keys in a profile"))
    return left


def _datatype(is_numeric: bool, unit: str | None) -> pl.Expr:
    """Leading zeros and a unit in the cell are left for `normalise` to read."""
    text = pl.col("object")
    is_plain = text.str.contains(r"^[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?$") & is_numeric
    if unit:
        return pl.when(is_plain).then(pl.lit(WRITTEN + quote(unit, safe=""))).otherwise(pl.lit(STRING))
    return pl.when(is_plain & ~text.str.contains(r"^0\d")).then(pl.lit(f"{XSD}decimal")).otherwise(pl.lit(STRING))
