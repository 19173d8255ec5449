"""Writes FB15k-237 (Toutanova & Chen 2015) with numbers and names, in the syntax of Freebase's dump (CC BY 2.5)."""

from pathlib import Path

import polars as pl

from numkb.io.rdf import FREEBASE, XSD
from numkb.storage.files import read_json
from numkb.tasks.prepare.pull.benchmarks import FB_LABELS, FB_LINKS, FB_NAMES, FB_NUMBERS
from numkb.tasks.prepare.pull.benchmarks.files import Paths, reading

_DATES = (
    r"[._](date|year|founded|established|opened|introduced|released|started|start|end|ceased|approximately)(_|$)"
    r"|[._](from|to)$"
)
_INTEGERS = r"(\.number_of_\w+|_number|_count|\.calling_code|\.episode_running_time|\.sww_base\.\w+)$"
"""Upstream writes every value as a decimal. These say, by name, which properties hold dates and whole numbers."""


def read_table(path: Path, *columns: str) -> pl.DataFrame:
    with reading(path):
        table = pl.read_csv(path, separator="\t", has_header=False, quote_char=None, infer_schema=False, glob=False)
        if table.width != len(columns):
            raise ValueError(f"it has {table.width} columns, not {len(columns)}")
        return table.rename(dict(zip(table.columns, columns, strict=True))).drop_nulls()


def read_links(paths: Paths) -> pl.DataFrame:
    """`subject`, `predicate` and `object`, as short ids. A path through a mediator is one predicate, `a.b.c..d.e.f`."""
    tables = [read_table(paths[part.name], "subject", "predicate", "object") for part in FB_LINKS]
    return pl.concat(tables).select(_dotted(pl.all())).unique()


def entities_of(links: pl.DataFrame) -> pl.DataFrame:
    return pl.concat([links.select("subject"), links.select(subject="object")]).unique()


def write_kb(paths: Paths, folder: Path) -> None:
    links = read_links(paths)
    entities = entities_of(links)
    tables = [links.with_columns(_iri("object")), _numbers(paths[FB_NUMBERS.name], entities), _names(paths, entities)]
    triples = pl.concat(tables).unique().sort("subject", "predicate", pl.col("object").str.strip_suffix(">"))
    triples = triples.select(_iri("subject"), _iri("predicate"), "object", end=pl.lit("."))
    triples.write_csv(folder / "kb.nt", separator="\t", include_header=False, quote_style="never")


def _dotted(key: pl.Expr) -> pl.Expr:
    return key.str.strip_prefix("/").str.replace_all("/", ".", literal=True)


def _iri(column: str) -> pl.Expr:
    return (f"<{FREEBASE}" + pl.col(column) + ">").alias(column)


def _numbers(path: Path, entities: pl.DataFrame) -> pl.DataFrame:
    """Numbers stay untyped, as in the dump. A date comes as year + month / 12, so December reads as the next year."""
    table = read_table(path, "subject", "predicate", "object").with_columns(
        _dotted(pl.col("subject")), pl.col("predicate").str.strip_chars("<>").str.strip_prefix(FREEBASE)
    )
    text, predicate = pl.col("object"), pl.col("predicate")
    months = (text.cast(pl.Float64) * 12).round().cast(pl.Int64)
    sign = pl.when(months < 0).then(pl.lit("-")).otherwise(pl.lit(""))
    year, month = sign + (months // 12).abs().cast(pl.String).str.zfill(4), (months % 12).cast(pl.String).str.zfill(2)
    literal = (
        pl.when(predicate.str.contains(_DATES) & (month == "00"))
        .then('"' + year + f'"^^<{XSD}gYear>')
        .when(predicate.str.contains(_DATES))
        .then('"' + year + "-" + month + f'"^^<{XSD}gYearMonth>')
        .when(predicate.str.contains(_INTEGERS) & ~predicate.str.ends_with(".item_number"))  # That one is a code.
        .then('"' + text.str.strip_suffix(".0") + '"')
        .otherwise('"' + text + '"')
    )
    with reading(path):
        return table.join(entities, on="subject", how="semi").with_columns(object=literal)


def _names(paths: Paths, entities: pl.DataFrame) -> pl.DataFrame:
    """Wikidata's label, or else Freebase's name."""
    with reading(path := paths[FB_LABELS.name]):
        found = read_json(path)
        labels = pl.DataFrame(
            {"subject": list(found), "object": [each.get("label") or None for each in found.values()]}
        )
    names = read_table(paths[FB_NAMES.name], "subject", "object").with_columns(
        pl.col("object").str.replace_all("_", " ")
    )
    best = pl.concat([labels.drop_nulls(), names]).unique("subject", keep="first", maintain_order=True)
    escaped = pl.col("object").str.replace_many(["\\", '"', "\n", "\r"], ["\\\\", '\\"', "\\n", "\\r"])
    return best.select(
        _dotted(pl.col("subject")), predicate=pl.lit("type.object.name"), object='"' + escaped + '"@en'
    ).join(entities, on="subject", how="semi")
