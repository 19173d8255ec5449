"""Reads literals as numbers, quantities and dates, a column at a time."""

import polars as pl

from numkb.io.rdf import LANG_STRING, RDF, XSD
from numkb.text.dates import fractional_year
from numkb.text.formatting import DATE
from numkb.text.spellings import CURRENCY_SIGN
from numkb.text.units import text_unit

NOT_A_NUMBER = "not a number"
AMBIGUOUS = "ambiguous separator"

MAX_LENGTH = 64
_WHOLE = r"#(?:\w*[iI]nteger|\w*[iI]nt|\w*[lL]ong|\w*[sS]hort|\w*[bB]yte)$"
_DATED = r"(?:#(?:date|dateTime|dateTimeStamp|gYear|gYearMonth|gMonthDay|gMonth|gDay)|type\.datetime)$"
_DIGITS = r"(?:\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d{1,3}(?: \d{3})+(?:\.\d+)?|\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_UNIT = r"[^\d\s.,:+-](?:[^\d]*[23]?(?:/\D+[23]?)?)"
_QUANTITY = rf"^(?<money>{CURRENCY_SIGN})? ?(?<number>[-+]?{_DIGITS}) ?(?<unit>{_UNIT})?$"
_FEET = r"""^(\d+) ?(?:ft|feet|')\.? ?(\d+(?:\.\d+)?) ?(?:in|inches|")?\.?$"""
_DATE = r"^(?<year>[-+]?\d{1,10})(?:-(?<month>\d\d?)(?:-(?<day>\d\d?))?)?(?:[T ][\d:.]+)?(?:Z|[-+]\d\d:\d\d)?$"
_UNTYPED_DATE = r"^-?\d{3,4}-(?:\d\d|\d\d?-\d\d?(?:[T ].*|Z|[-+]\d\d:\d\d)?)$"

_NO_TEXT = pl.lit(None, pl.String)


def read_literals(facts: pl.DataFrame) -> pl.DataFrame:
    """Add `number`, `unit`, `fault`, `kind`, `typed`, `padded` and `dotted` to a table of `literal` and `datatype`.

    `unit` is `DATE`, a datatype's IRI, the text beside the number, or null. Where `number` is null, `fault` says
    why, or is null too for ordinary text. `padded` marks leading zeros, and `dotted` the likes of `23.406`.
    """
    datatype = pl.col("datatype")
    kinds = facts.select(datatype.unique()).with_columns(
        kind=pl.when(datatype.str.contains(_DATED))
        .then(pl.lit("date"))
        .when(datatype.str.contains(_WHOLE))
        .then(pl.lit("whole"))
        .when(datatype.str.contains(r"(?:#(?:double|float|decimal|real)|type\.(?:float|int))$"))
        .then(pl.lit("real"))
        .when(datatype.is_in([f"{XSD}string", LANG_STRING]))
        .then(pl.lit("untyped"))
        .when(datatype.str.starts_with(XSD) | datatype.str.starts_with(RDF))
        .then(pl.lit("other"))
        .otherwise(pl.lit("unit"))
    )
    text, kind = pl.col("text"), pl.col("kind")
    facts = facts.join(kinds, on="datatype", maintain_order="left").with_columns(
        text=pl.when(pl.col("literal").str.len_bytes() <= MAX_LENGTH).then("literal").otherwise(pl.lit("")),
        typed=~kind.is_in(["untyped", "other"]),
    )
    facts = facts.with_columns(
        text.str.replace_many(["−", "–", "\u00a0", "\u202f", "\u2009"], ["-", "-", " ", " ", " "]).str.strip_chars()
    )
    form = (
        pl.when((kind == "date") | ((kind == "untyped") & text.str.contains(_UNTYPED_DATE)))
        .then(pl.lit("date"))
        .when((kind != "other") & text.cast(pl.Float64, strict=False).is_not_null())
        .then(pl.lit("plain"))
        .when((kind != "other") & text.str.contains(rf"^{CURRENCY_SIGN}? ?[-+]?\.?\d"))
        .then(pl.lit("quantity"))
        .otherwise(pl.lit("text"))
    )
    readers = {"date": _dates, "plain": _plain, "quantity": _quantities, "text": _text}
    facts = facts.with_columns(form=form)
    number = pl.col("number")
    read = pl.concat(
        reader(facts.filter(pl.col("form") == name)).select(*facts.columns, "number", "unit", "fault")
        for name, reader in readers.items()
    )
    return read.with_columns(
        number=pl.when(number.is_finite()).then(number + 0.0),
        unit=pl.when(kind == "unit").then(datatype).otherwise("unit"),
        fault=pl.when(~number.is_finite() | (number.is_null() & pl.col("typed")))
        .then(pl.col("fault").fill_null(NOT_A_NUMBER))
        .otherwise("fault"),
        padded=(kind == "untyped") & text.str.contains(r"^0\d+$"),
        dotted=text.str.contains(r"^-?[1-9]\d{0,2}\.\d{3}$"),
    ).drop("text", "form")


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


def _dates(facts: pl.DataFrame) -> pl.DataFrame:
    """The year is taken as written: a time zone never moves it."""
    parts = pl.col("text").str.extract_groups(_DATE).struct.unnest().cast(pl.Float64, strict=False)
    month, day = (pl.col(name).fill_null(1).clip(lower_bound=1) for name in ("month", "day"))
    is_year = pl.col("datatype").str.ends_with("gYear")
    value = pl.when(is_year).then("year").otherwise(fractional_year(pl.col("year"), month, day))
    facts = facts.with_columns(parts).with_columns(
        number=pl.when((month <= 12) & (day <= 31)).then(value), unit=pl.lit(DATE)
    )
    fault = (
        pl.when(pl.col("text").str.starts_with("--")).then(pl.lit("date with no year")).otherwise(pl.lit("not a date"))
    )
    return facts.with_columns(fault=pl.when(pl.col("number").is_null() & pl.col("typed")).then(fault))
