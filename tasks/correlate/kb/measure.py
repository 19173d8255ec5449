"""Measures how two attributes move together over the entities of one type."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import polars as pl
from scipy.stats import spearmanr, theilslopes

from numkb.config.correlation import KbLabelSettings
from numkb.storage.arrays import Array
from numkb.storage.manifest import Version
from numkb.storage.tables import read_table, scan_table
from numkb.text.formatting import CODE, DATE

SAMPLE = 5000
"""Entities of a type that are read. The first are a fair sample, since entities are in the order of a hash."""
ATTRIBUTES = 16
"""Of a type's attributes, the commonest so many are paired."""
SLOPE_SAMPLE = 400
POSITIVE_SHARE = 0.9


@dataclass(frozen=True)
class Attribute:
    name: str
    unit: str | None


@dataclass(frozen=True)
class Pair:
    type: str
    attributes: tuple[Attribute, Attribute]
    names: pl.Series
    values: Array
    """(entities, 2)"""
    rank_correlation: float
    slopes: tuple[float | None, float | None]
    """Of the second attribute on the first, and of the first on the second."""

    @property
    def group(self) -> str:
        """The same for every type, so that what is learnt of lakes' length and width is not tested on islands'."""
        return " and ".join(sorted(each.name for each in self.attributes))

    def label(self, settings: KbLabelSettings) -> str | None:
        if abs(self.rank_correlation) >= settings.correlated:
            return "positive" if self.rank_correlation > 0 else "negative"
        return "neutral" if abs(self.rank_correlation) <= settings.uncorrelated else None


def slope(x: Array, y: Array) -> float | None:
    """d ln y / d ln x: by how many % y changes when x rises by 1 %, whatever their units.

    It is the Theil-Sen estimate, which a KB's wrong values barely move. Signed attributes, like latitude, have none.
    """
    positive = (x > 0) & (y > 0)
    logs = np.log([y[positive], x[positive]])[:, :SLOPE_SAMPLE]
    return float(theilslopes(*logs)[0]) if positive.mean() >= POSITIVE_SHARE and np.ptp(logs[1]) else None


def pairs_in(kb: Version, least: int) -> Iterator[Pair]:
    """Dates are left out, as they are from the paper's sentences. So are codes, which measure nothing."""
    table = read_table(kb / "attributes.parquet").filter(
        pl.col("unit").ne_missing(DATE), pl.col("unit").ne_missing(CODE)
    )
    attributes = {id_: Attribute(name, unit) for id_, name, unit in table.select("id", "name", "unit").rows()}
    types = dict(read_table(kb / "types.parquet").select("id", "name").rows())
    for (type_,), held in _values_by_type(kb, list(attributes)).group_by("type", maintain_order=True):
        counts = held["attribute"].value_counts().sort("count", "attribute", descending=[True, False])
        common = counts.filter(pl.col("count") >= least)["attribute"].head(ATTRIBUTES).sort()
        columns = {id_: held.filter(attribute=id_).select("id", "name", "value") for id_ in common}
        for first, second in combinations(common, 2):
            both = columns[first].join(columns[second].drop("name"), on="id").sort("id")
            values = both.select("value", "value_right").to_numpy()
            named = attributes[first], attributes[second]
            if both.height >= least and np.ptp(values, axis=0).all() and named[0].name != named[1].name:
                x, y = values.T
                rho = float(spearmanr(x, y)[0])
                yield Pair(types.get(type_, "thing"), named, both["name"], values, rho, (slope(x, y), slope(y, x)))


def _values_by_type(kb: Version, attributes: list[int]) -> pl.DataFrame:
    """Entities with no type make one type together."""
    values = scan_table(kb / "values").filter("counted", pl.col("attribute").is_in(attributes))
    holders = scan_table(kb / "entities").filter(~pl.col("mediator")).select("id", "name", type="types")
    holders = holders.join(values, left_on="id", right_on="entity", how="semi").explode("type", empty_as_null=True)
    sample = holders.filter(pl.col("id").rank("ordinal").over("type") <= SAMPLE)
    joined = sample.join(values.select("attribute", "value", id="entity"), on="id")
    return joined.sort("type", "id", "attribute").collect(engine="streaming")
