"""Writes the union of imported subgraphs as N-Triples, and notes which of its numbers could be ranked."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa

from numkb.io.exchange.numbering import ABSOLUTE
from numkb.io.literals import read_literals
from numkb.io.rdf import STRING, XSD
from numkb.storage.tables import EXPORTED, parts, read_table, scan_table
from numkb.tasks.prepare.normalise.imported import ALIAS, MEDIATOR, NAME, TYPE, escaped
from numkb.tasks.prepare.normalise.split import LITERAL_CLASS

DUMP, STATED, RANKABLE = "subgraphs.nt.zst", "stated", "rankable.parquet"
PEERS = 3
"""So many entities of one kind must have a value for a question about them to be ordinal."""
ROWS = 1 << 18
_NUMBER = r'^"?(?:US\$|[$€£¥])? ?[-+−]?\.?\d'
_NAMING = r"(?i)[./#](?:name|label|alias)$"
_TYPED = r'^"?(?<literal>.*?)"?(?:\^\^<?(?<datatype>[\w:/#.-]+)>?|@[a-zA-Z-]+)?$'


def write_dump(
    out: Path, entities: pl.DataFrame, relations: pl.Series, edges: Path, numbers: pl.DataFrame, own: Path | None
) -> None:
    """`edges` and `numbers` give nodes and relations as rows of `entities` and `relations`."""
    if own:
        (out / STATED).mkdir()
        for name in EXPORTED.keys() - {"entities"}:
            shutil.copyfile(own / f"{name}.parquet", out / STATED / f"{name}.parquet")
        values = read_table(own / "values.parquet", ["entity", "attribute"])
        rows = entities.select(entity="iri", head=pl.int_range(pl.len(), dtype=pl.Int32))
        holders = values.join(rows, on="entity").select("head", predicate="attribute")
        _rankable(holders, edges, entities["mediator"]).write_parquet(out / RANKABLE)
        literals = _literals(numbers)
    else:
        literals = _literals(pl.concat([numbers, _literal_edges(entities["iri"], relations, edges)]))
        read = read_literals(literals).with_columns(
            readable=pl.col("number").is_not_null(), whole=pl.col("number") == pl.col("number").floor()
        )
        rankable = _rankable(read.filter("readable").select("head", "predicate"), edges, entities["mediator"])
        read.join(rankable, on="predicate").group_by(LITERAL_CLASS).len("count").write_parquet(out / RANKABLE)
    with pa.CompressedOutputStream(str(out / DUMP), "zstd") as file:
        for triples in _triples(entities, relations, edges, literals):
            for rows in triples.iter_slices(ROWS):
                file.write(rows.select(pl.format("{} {} {} .\n", *rows.columns).str.join()).item().encode())


def _literal_edges(iris: pl.Series, relations: pl.Series, edges: Path) -> pl.DataFrame:
    """The edges that end in a name or a number. A relation's other texts come too, since they may outvote these."""
    is_text = ~iris.str.contains(ABSOLUTE).to_numpy()
    is_number, wanted = iris.str.contains(_NUMBER).to_numpy(), relations.str.contains(_NAMING).to_numpy().copy()
    for part in map(read_table, parts(edges)):
        wanted[part["relation"].to_numpy()[is_number[part["tail"].to_numpy()]]] = True
    kept = pl.concat(
        part.filter(pl.Series(is_text[part["tail"].to_numpy()] & wanted[part["relation"].to_numpy()]))
        for part in map(read_table, parts(edges))
    )
    return kept.select("head", predicate=relations.gather(kept["relation"]), text=iris.gather(kept["tail"]))


def _literals(facts: pl.DataFrame) -> pl.DataFrame:
    """Some files keep a literal's quotes and datatype."""
    facts = facts.with_columns(pl.col("text").str.extract_groups(_TYPED).struct.unnest())
    datatype = pl.col("datatype").str.replace("^xsd:", XSD)
    return facts.select(
        "head",
        "predicate",
        literal=pl.coalesce("literal", "text"),
        datatype=pl.when(datatype.str.contains(r"^https?://[\w.-]+/[^#]*#?\w+$"))
        .then(datatype)
        .otherwise(pl.lit(STRING)),
    )


def _rankable(holders: pl.DataFrame, edges: Path, mediator: pl.Series) -> pl.DataFrame:
    """The predicates of which several neighbours of one node, by one relation, have a value.

    `normalise` gives a mediator's values to the entities in front of it, so they count for those.
    """
    mediators = pl.LazyFrame({"head": np.flatnonzero(mediator.to_numpy()).astype(np.int32)})
    links, own = scan_table(edges), holders.lazy().unique()
    behind = own.join(mediators, on="head").rename({"head": "tail"})
    held = pl.concat([own, links.join(behind, on="tail").select("head", "predicate")]).unique()
    held = held.join(mediators, on="head", how="anti")
    return pl.concat(
        side.join(held, on="head").group_by("tail", "relation", "predicate").len().filter(pl.col("len") >= PEERS)
        .select("predicate").unique().collect(engine="streaming")
        for side in (links, links.select("relation", head="tail", tail="head"))
    ).unique()  # fmt: skip


def _triples(
    entities: pl.DataFrame, relations: pl.Series, edges: Path, literals: pl.DataFrame
) -> Iterator[pl.DataFrame]:
    """Tables of subject, predicate and object, as N-Triples spells them."""
    nodes = entities.with_columns(node=_term(pl.col("iri")))
    terms, predicates = nodes["node"], relations.to_frame("iri").select(_term(pl.col("iri"))).to_series()
    linked = np.zeros(len(terms), bool)
    for part in map(read_table, parts(edges)):
        linked[part["head"].to_numpy()] = linked[part["tail"].to_numpy()] = True
        yield pl.DataFrame(
            {"s": terms.gather(part["head"]), "p": predicates.gather(part["relation"]), "o": terms.gather(part["tail"])}
        )
    yield literals.select(
        s=terms.gather(literals["head"]),
        p=_term(pl.col("predicate")),
        o=pl.format("{}^^<{}>", _quoted(pl.col("literal")), "datatype"),
    )
    name = pl.col("name")
    for rows, predicate, object_ in [
        # A node with no edge enters the KB by its name, even an empty one.
        (nodes.filter(name.is_not_null() | pl.Series(~linked)), NAME, _quoted(name.fill_null(""))),
        (nodes.explode("aliases", empty_as_null=False), ALIAS, _quoted(pl.col("aliases"))),
        (nodes.explode("types", empty_as_null=False), TYPE, _term(pl.col("types"))),
        (nodes.filter("mediator"), TYPE, pl.lit(f"<{MEDIATOR}>")),
    ]:
        yield rows.select(s="node", p=pl.lit(f"<{predicate}>"), o=object_).drop_nulls()


def _term(iri: pl.Expr) -> pl.Expr:
    return pl.format("<{}>", escaped(iri))


def _quoted(text: pl.Expr) -> pl.Expr:
    return pl.format('"{}"', text.str.replace_many(["\\", '"', "\n", "\r"], ["\\\\", '\\"', "\\n", "\\r"]))
