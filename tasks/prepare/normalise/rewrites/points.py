"""Splits a point, in WKT or as GeoRSS writes it, into a latitude and a longitude."""

import polars as pl

from numkb.io.rdf import XSD

SUFFIXES = r"\+(latitude|longitude)$"
"""What is added to a predicate that gives some other point than where a thing is, such as its source."""
_WHERE_IT_IS = r"(?i)[/#:.](?:has)?(?:point|\w*wkt|\w*geometry|geom?|location|position|coordinates?|centroid|P625)$"
_NUMBER = r"([-+]?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?)"
_WKT = (
    rf"(?i)^\s*(?:<[^>]*(?:CRS84|/4326|/Q2)>\s*|SRID=4326;)?point\s*z?\s*\(\s*{_NUMBER}\s+{_NUMBER}(?:\s[^)]*)?\)\s*$"
)
_GEORSS = rf"^\s*{_NUMBER}[\s,]+{_NUMBER}\s*$"


def split_points(literals: pl.DataFrame) -> pl.DataFrame:
    """WKT has the longitude first, unless it names EPSG 4326. A point on another globe or grid stays a text."""
    text, predicate = pl.col("object"), pl.col("predicate")
    is_georss = predicate.str.ends_with("georss/point")
    may_be = text.str.ends_with(")") | is_georss
    candidates = literals.filter(may_be)
    first, second = (
        pl.when(is_georss).then(text.str.extract(_GEORSS, group)).otherwise(text.str.extract(_WKT, group))
        for group in (1, 2)
    )
    north_first = is_georss | text.str.contains("/4326>", literal=True)
    candidates = candidates.with_columns(
        latitude=pl.when(north_first).then(first).otherwise(second),
        longitude=pl.when(north_first).then(second).otherwise(first),
    )
    on_earth = (pl.col("latitude").cast(pl.Float64).abs() <= 90) & (pl.col("longitude").cast(pl.Float64).abs() <= 360)
    if (points := candidates.filter(on_earth)).is_empty():
        return literals
    halves = [
        points.with_columns(
            predicate=pl.when(predicate.str.contains(_WHERE_IT_IS))
            .then(pl.lit(f"http://schema.org/{name}"))
            .otherwise(predicate + f"+{name}"),
            object=name,
            datatype=pl.lit(f"{XSD}double"),
        )
        for name in ("latitude", "longitude")
    ]
    rest = [literals.filter(~may_be), candidates.filter(~on_earth.fill_null(False))]
    return pl.concat(each.select(literals.columns) for each in [*rest, *halves])
