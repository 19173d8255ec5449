"""Finds the IRIs that name one thing, by `sameAs` or a redirect, and the one of them that is kept.

That is where the redirects end, then the one that most triples are about, and then the first in the alphabet.
An IRI that only such links mention is another KB's, and is never kept.
"""

from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa

from numkb.engine.context import Context
from numkb.kb.keys import keys_of
from numkb.storage.arrays import map_array
from numkb.storage.tables import read_table, scan_table
from numkb.tasks.prepare.normalise.rewrites.stage import Stage, read_triples

MERGED, LARGEST = "IRIs merged into another", "most IRIs of one entity"


def find_same(
    context: Context, stage: Stage, groups: list[list[Path]], links: list[str], redirects: list[str]
) -> dict[str, int]:
    """Writes what `merged` reads, and `other_keys.npy`: the sorted keys of the IRIs, over those of the ones kept."""
    from scipy.sparse import coo_array, csgraph

    for table in ("pairs", "mentions"):
        (stage.folder / table).mkdir(parents=True, exist_ok=True)
    context.shards("same: pairs", partial(_pairs, stage, links, redirects), enumerate(groups))
    pairs = read_table(stage.folder / "pairs")
    keys, ends = np.unique(pairs.select("head", "tail").to_numpy().T, return_inverse=True)
    ends = ends.reshape(2, -1)
    graph = coo_array((np.ones(pairs.height, np.bool_), tuple(ends)), shape=(len(keys), len(keys)))
    things = csgraph.connected_components(graph, directed=False)[1] if len(keys) else np.empty(0, np.int32)
    np.save(stage.folder / "linked.npy", keys)
    context.shards("same: mentions", partial(_mentions, stage, links), enumerate(groups))

    mentioned = scan_table(stage.folder / "mentions").group_by("place", "iri").agg(pl.sum("facts")).collect()
    places = mentioned["place"].to_numpy()
    sources, targets = (np.isin(places, each) for each in ends[:, pairs["redirects"].to_numpy()])
    mentioned = mentioned.with_columns(thing=things[places], leaves=sources, is_aside=~targets)
    iri = pl.col("iri")
    kept = mentioned.sort(iri.str.starts_with("_:"), "leaves", "is_aside", -pl.col("facts"), iri).unique(
        "thing", keep="first"
    )
    others = pl.DataFrame({"key": keys, "thing": things}).join(kept, on="thing", maintain_order="left")
    others = others.with_columns(kept=keys[others["place"].to_numpy()]).filter(pl.col("key") != pl.col("kept"))
    np.save(context.out / "other_keys.npy", np.stack([others["key"].to_numpy(), others["kept"].to_numpy()]))
    others.select("iri").rechunk().write_ipc(stage.folder / "kept.arrow", compat_level=pl.CompatLevel.oldest())
    largest = mentioned.group_by("thing").len().select(pl.max("len")).item() or 0
    return {MERGED: mentioned.height - kept.height, LARGEST: largest * (largest > 1)}


def _pairs(stage: Stage, links: list[str], redirects: list[str], job: tuple[int, list[Path]]) -> None:
    is_link = pl.col("predicate").is_in(links) & pl.col("datatype").is_null()
    rows = pl.concat(
        scan_table(path).filter(is_link).select("subject", "predicate", "object").collect() for path in job[1]
    )
    rows.select(
        head=keys_of(rows["subject"], stage.seed),
        tail=keys_of(rows["object"], stage.seed),
        redirects=pl.col("predicate").is_in(redirects),
    ).write_parquet(stage.folder / "pairs" / f"{job[0]:06}.parquet")


def _mentions(stage: Stage, links: list[str], job: tuple[int, list[Path]]) -> None:
    triples = read_triples(*job[1]).filter(~pl.col("predicate").is_in(links))
    objects = triples.filter(pl.col("datatype").is_null()).select(iri="object", facts=0)
    nodes = (
        pl.concat([triples.select(iri="subject", facts=1), objects]).group_by("iri").agg(pl.sum("facts").cast(pl.Int64))
    )
    nodes = nodes.with_columns(
        place=stage.places(map_array(stage.folder / "linked.npy"), nodes["iri"]).astype(np.int64)
    )
    nodes.filter(pl.col("place") >= 0).write_parquet(stage.folder / "mentions" / f"{job[0]:06}.parquet")


def merged(triples: pl.DataFrame, stage: Stage, out: Path) -> pl.DataFrame:
    """The triples, with each node under the IRI that is kept for it."""
    keys = map_array(out / "other_keys.npy")[0]
    kept = pa.ipc.open_file(pa.memory_map(str(stage.folder / "kept.arrow"))).read_all()["iri"]

    def renamed(column: str) -> pl.Series:
        places = stage.places(keys, triples[column])
        return pl.Series(kept.take(pa.array(places, mask=places < 0)))

    as_object = pl.when(pl.col("datatype").is_null()).then(renamed("object"))
    return triples.with_columns(
        subject=pl.coalesce(renamed("subject"), "subject"), object=pl.coalesce(as_object, "object")
    )
