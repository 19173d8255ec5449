"""Reads literals as numbers, quantities, dates and times, a column at a time."""

import polars as pl

from numkb.io.rdf import RDF, XSD
from numkb.io.times import (
    SPELT_DATE,
    UNTYPED_DATE,
    UNTYPED_DURATION,
    UNTYPED_TIME,
    read_dates,
    read_durations,
    read_spelt_dates,
    read_times,
)
from numkb.text.spellings import CURRENCY_SIGN
from numkb.text.unit_codes import UCUM
from numkb.text.units import text_unit

NOT_A_NUMBER = "not a number"
AMBIGUOUS = "ambiguous separator"

MAX_LENGTH = 64
_KINDS = {
    "date": r"(?:#(?:date|dateTime|dateTimeStamp|g[YMD]\w+)|type\.datetime|schema\.org/Date(?:Time)?)$",
    "time": r"(?:#time|schema\.org/Time)$",
    "duration": r"(?:#\w*[dD]uration|schema\.org/Duration)$",
    "whole": r"(?:#(?:\w*[iI]nteger|\w*[iI]nt|\w*[lL]ong|\w*[sS]hort|\w*[bB]yte)|schema\.org/Integer)$",
    "real": r"(?:#(?:double|float|decimal|real)|type\.(?:float|int)|schema\.org/(?:Number|Float))$",
    "ucum": r"w3id\.org/(?:lindt/custom_datatypes#|cdt/)",
    "other": rf"^{XSD}(?:boolean|anyURI|\w+Binary|language|token|normalizedString|\w*Name|ID\w*|NMTOKENS?)$"
    rf"|^{RDF}[A-Z]|geosparql#|virtrdf#|w3\.org/1998/Math|schema\.org/(?:Boolean|URL)$",
    "untyped": rf"^{XSD}|^{RDF}|schema\.org/Text$",
}
"""By datatype, the first that matches. Any other names a unit. A misspelt one of XML Schema counts as none."""
_DIGITS = r"(?:\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d{1,3}(?: \d{3})+(?:\.\d+)?|\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_UNIT = r"[^\d\s.,:+-](?:[^\d]*[23]?(?:/\D+[23]?)?)"
_QUANTITY = rf"^(?<money>{CURRENCY_SIGN})? ?(?<number>[-+]?{_DIGITS}) ?(?<unit>{_UNIT})?$"
_FEET = r"""^(\d+) ?(?:ft|feet|')\.? ?(\d+(?:\.\d+)?) ?(?:in|inches|")?\.?$"""

_NO_TEXT = pl.lit(None, pl.String)


def read_literals(facts: pl.DataFrame, untyped_are_text: bool = False) -> pl.DataFrame:
    """Add `number`, `unit`, `fault`, `kind`, `typed`, `padded` and `dotted` to a table of `literal` and `datatype`.

    `unit` is `DATE`, `TIME`, a datatype's IRI, the text beside the number, or null. Where `number` is null, `fault`
    says why, or is null too for ordinary text. `padded` marks leading zeros, and `dotted` the likes of `23.406`.
    `order` and `swapped` are those of `read_spelt_dates` and `read_times`.
    """
    datatype = pl.col("datatype")
    kinds = facts.select(datatype.unique()).with_columns(
        kind=pl.coalesce(
            *(pl.when(datatype.str.contains(pattern)).then(pl.lit(name)) for name, pattern in _KINDS.items()),
            pl.lit("unit"),
        ).replace("untyped", "other" if untyped_are_text else "untyped")
    )
    text, kind = pl.col("text"), pl.col("kind")
    facts = facts.join(kinds, on="datatype", maintain_order="left").with_columns(
        text=pl.when(pl.col("literal").str.len_bytes() <= MAX_LENGTH).then("literal").otherwise(pl.lit("")),
        typed=~kind.is_in(["untyped", "other"]),
    )
    facts = facts.with_columns(
        text.str.replace_many(["−", "–", "\u00a0", "\u202f", "\u2009"], ["-", "-", " ", " ", " "]).str.strip_chars()
    )
    number = pl.col("number")
    read = pl.concat(
        (
            _READERS[form](rows).select(*facts.columns, "number", "unit", "fault", pl.col("^(order|swapped)$"))
            for form, rows in _by_form(facts).items()
        ),
        how="diagonal",
    )
    return read.with_columns(
        number=pl.when(number.is_finite()).then(number + 0.0),
        unit=pl.when(kind == "unit").then(datatype).otherwise("unit"),
        fault=pl.when(~number.is_finite() | (number.is_null() & pl.col("typed")))
        .then(pl.col("fault").fill_null(NOT_A_NUMBER))
        .otherwise("fault"),
        padded=(kind == "untyped") & text.str.contains(r"^0\d+$"),
        dotted=text.str.contains(r"^-?[1-9]\d{0,2}\.\d{3}$"),
    ).drop("text")


def _by_form(facts: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """The rows for each of `_READERS`. The rarer forms are sought only among what is no plain number."""
    text, kind = pl.col("text"), pl.col("kind")

    def sorted_by(rows: pl.DataFrame, tests: dict[str, pl.Expr], rest: str) -> dict[str, pl.DataFrame]:
        forms = (pl.when(test).then(pl.lit(name)) for name, test in tests.items())
        parts = rows.with_columns(form=pl.coalesce(*forms, pl.lit(rest))).partition_by("form", as_dict=True)
        return {str(form): part for (form,), part in parts.items()}

    typed = {name: kind == name for name in ("date", "time", "duration", "ucum")} | {"text": kind == "other"}
    found = sorted_by(facts, typed | {"plain": text.cast(pl.Float64, strict=False).is_not_null()}, "rest")
    shapes = {"date": UNTYPED_DATE, "spelt date": SPELT_DATE, "time": UNTYPED_TIME, "duration": UNTYPED_DURATION}
    tests = {name: (kind == "untyped") & text.str.contains(pattern) for name, pattern in shapes.items()}
    tests["quantity"] = text.str.contains(rf"^{CURRENCY_SIGN}? ?[-+]?\.?\d")
    for form, rows in sorted_by(found.pop("rest"), tests, "text").items() if "rest" in found else ():
        found[form] = pl.concat([found[form], rows]) if form in found else rows
    return {"none": facts.clear()} | found


def _none(facts: pl.DataFrame) -> pl.DataFrame:
    """Gives the result all its columns."""
    return _text(facts).with_columns(order=_NO_TEXT, swapped=pl.lit(None, pl.Float64))


def _text(facts: pl.DataFrame) -> pl.DataFrame:
    return facts.with_columns(number=pl.lit(None, pl.Float64), unit=_NO_TEXT, fault=_NO_TEXT)


def _plain(facts: pl.DataFrame) -> pl.DataFrame:
    return _text(facts).with_columns(number=pl.col("text").cast(pl.Float64, strict=False))


def _quantities(facts: pl.DataFrame) -> pl.DataFrame:
    text = pl.col("text")
    feet, inches = (text.str.extract(_FEET, group).cast(pl.Float64, strict=False) for group in (1, 2))
    facts = facts.with_columns(text.str.extract_groups(_QUANTITY).struct.unnest(), inches=12 * feet + inches)
    facts = facts.with_columns(
        number=pl.coalesce("inches", pl.col("number").str.replace_all("[, ]", "").cast(pl.Float64, strict=False)),
        unit=pl.when(pl.col("inches").is_not_null())
        .then(pl.lit("inch"))
        .when(pl.any_horizontal(pl.col("money", "unit").is_not_null()))
        .then(pl.concat_str("money", "unit", ignore_nulls=True)),
    )
    known = [each for each in facts["unit"].drop_nulls().unique() if text_unit(each)]
    decade = text.str.contains(r"^\d{3}0s$")
    readable = pl.col("unit").is_null() | (pl.col("unit").is_in(known) & (pl.col("kind") != "unit") & ~decade)
    return facts.with_columns(
        number=pl.when(readable).then("number"),
        unit=pl.when(readable).then("unit"),
        fault=pl.when(pl.col("number").is_null() & text.str.contains(r"^-?\d+(?:,\d+|(?:\.\d{3})+(?:,\d+)?)$")).then(
            pl.lit(AMBIGUOUS)
        ),
    )


def _ucum(facts: pl.DataFrame) -> pl.DataFrame:
    number, code = (pl.col("text").str.extract(r"^(\S+)(?: +(\S+))?$", group) for group in (1, 2))
    return _text(facts).with_columns(number=number.cast(pl.Float64, strict=False), unit=UCUM + code.replace("1", None))


_READERS = {
    "none": _none,
    "text": _text,
    "plain": _plain,
    "quantity": _quantities,
    "ucum": _ucum,
    "date": read_dates,
    "spelt date": read_spelt_dates,
    "time": read_times,
    "duration": read_durations,
}
