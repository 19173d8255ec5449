"""Gives an entity the classes above its own."""

import polars as pl

from numkb.errors import NumkbError

MOST_PAIRS = 200_000_000


def superclasses(links: pl.DataFrame, used: pl.Series) -> pl.DataFrame:
    """Each `iri` that is used as a type, with every class `above` it. A cycle makes its classes equal."""
    iris = pl.concat([links["iri"], links["above"]]).unique().sort()
    links = links.select(pl.col("iri", "above").cast(pl.Enum(iris)).to_physical()).unique()
    own = used.cast(pl.Enum(iris), strict=False).drop_nulls().to_physical()
    found = fresh = links.filter(pl.col("iri").is_in(own.implode()))
    while not fresh.is_empty():
        further = fresh.join(links, left_on="above", right_on="iri").select("iri", above="above_right").unique()
        fresh = further.join(found, on=["iri", "above"], how="anti")
        found = found.vstack(fresh)
        if found.height > MOST_PAIRS:
            raise NumkbError(
                f"The KB's classes have more than {MOST_PAIRS:,} superclasses in all, which is past the limit. "
                "To leave them aside, set normalise.keep=[subClassOf, P279]."
            )
    return pl.DataFrame({name: iris.gather(found[name]) for name in found.columns})
