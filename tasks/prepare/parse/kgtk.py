"""Reads the values of KGTK's edge files, whose first character tells their type."""

import polars as pl

from numkb.io.rdf import LANG_STRING, PROP, STRING, WDT, XSD
from numkb.text.unit_codes import WIKIDATA, WRITTEN

_ITEM = r"""(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'@[\w-]+|[^|])+"""
_QUANTITY = r"^\+?(-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)(?:\[[^\]]*\])?(Q\d+|[A-Za-z][A-Za-z\d./]{0,15})?$"
_ESCAPES = {rf"\{each}": each for each in "\\\"'|"} | {r"\n": "\n", r"\t": "\t"}


def from_kgtk(edges: pl.DataFrame) -> pl.DataFrame:
    """Wikidata's ids get their IRIs. An edge from one of its statements is a qualifier."""
    subject, predicate, value = pl.col("subject"), pl.col("predicate"), pl.col("object")
    edges = edges.with_columns(value.str.extract_all(_ITEM)).explode("object", empty_as_null=False)
    unit, day = value.str.extract(_QUANTITY, 2), value.str.extract(r"^\^\+?([^/]+)").str.replace_all("-00", "-01")
    day = pl.when(value.str.starts_with("^-00")).then(value.str.extract(r"^\^([^/]+)")).otherwise(day)
    precision = value.str.extract(r"/(\d+)$").cast(pl.Int8, strict=False)
    named_unit = pl.when(unit.str.contains(r"^Q\d")).then(WIKIDATA + unit).otherwise(WRITTEN + unit)
    forms = [
        (value.str.extract(r'^"(.*)"$').str.replace_many(_ESCAPES), pl.lit(STRING)),
        (value.str.extract(r"^'(.*)'@[\w-]+$").str.replace_many(_ESCAPES), pl.lit(LANG_STRING)),
        (day, pl.when(precision <= 9).then(pl.lit(f"{XSD}gYear")).otherwise(pl.lit(f"{XSD}dateTime"))),
        (pl.format("Point({} {})", *(value.str.extract(r"^@([^/]+)/([^/]+)$", at) for at in (2, 1))), pl.lit(STRING)),
        (value.str.extract(_QUANTITY, 1), named_unit.fill_null(f"{XSD}decimal")),
        (value.str.extract("^(True|False)$").str.to_lowercase(), pl.lit(f"{XSD}boolean")),
    ]
    is_qualifier = subject.str.contains(r"^[QP]\d+-P\d+-")
    namespace = pl.when(is_qualifier).then(pl.lit(f"{PROP}qualifier/")).otherwise(pl.lit(WDT))
    return edges.select(
        _with_iri(subject),
        pl.when(predicate.str.contains(r"^P\d+$")).then(namespace + predicate).otherwise(predicate).alias("predicate"),
        object=pl.coalesce(*(text for text, _ in forms), _with_iri(value)),
        datatype=pl.coalesce(pl.when(text.is_not_null()).then(datatype) for text, datatype in forms),
        language=value.str.extract(r"^'.*'@([\w-]+)$").str.to_lowercase(),
    )


def _with_iri(id_: pl.Expr) -> pl.Expr:
    return id_.str.replace(r"^([QP]\d+)$", WIKIDATA + "${1}")
