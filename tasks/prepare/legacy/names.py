"""The `names` step: every way to name an entity, hashed for exact matches and in FAISS for near misses."""

from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from numkb.answering.legacy_planner.name_index import signatures
from numkb.engine.context import Context
from numkb.io.faiss_indexes import write_bits
from numkb.kb.graph import Graph
from numkb.kb.keys import key_range, keys_of
from numkb.kb.walk import degrees
from numkb.storage.arrays import write_array
from numkb.storage.manifest import Report
from numkb.storage.spill import Spill
from numkb.storage.tables import SPELLINGS, parts, read_table, write_table
from numkb.text.words import spellings

NEAR = 1_000_000
"""Near misses are looked for among the names of so many of the best-linked entities."""
NAMESAKES = 32
"""A spelling keeps its best-linked entities."""

_GENERIC = "the|mount|mt|mountains?|lake|lago|lac|river|rio|sea|ocean|desert|islands?|isle|city|republic|airport"
_SHORTENED = (
    r"\s*[(,].*$",
    rf"(?i)\s*[(,].*$|^(?:(?:{_GENERIC})\.? (?:of )?)+|(?: (?:international )?(?:{_GENERIC}))+$",
    r"^(?:[\p{L}.'-]+ ){1,2}(\p{Lu}[\p{L}'-]{3,})$",
)
"""Less what tells namesakes apart, less what says its kind, and a last name alone."""


def index_names(context: Context) -> Report:
    source, graph = context.inputs["normalise"].path, context.inputs["graph"].path
    shards = [path.name for path in parts(source / "entities")]
    spelt = Spill(context.scratch / "spelt", len(shards))
    context.shards("spell", partial(_spell, source, graph, spelt), enumerate(shards))
    spelt.merge(context.shards)
    context.shards("sort", partial(_sort, context.scratch, spelt), range(len(shards)))
    ranges = [context.scratch / "sorted" / f"{number}.parquet" for number in range(len(shards))]
    for column, dtype in [("key", np.int64), ("entity", np.int32), ("partial", np.bool_)]:
        pieces = (read_table(path, [column])[column].to_numpy() for path in ranges)
        count = write_array(context.out / f"{column}.npy", pieces, dtype)
    near = pl.DataFrame(schema={"spelling": pl.String, "degree": pl.Int64})
    for path in ranges:
        rows = read_table(path).filter(pl.col("degree") > 0).group_by("spelling").agg(pl.col("degree").max())
        near = pl.concat([near, rows])
        near = near.top_k(NEAR, by=["degree", "spelling"]) if near.height > 2 * NEAR else near
    near = near.sort("degree", "spelling", descending=True).head(NEAR)
    write_table(context.out / "spellings.parquet", near, SPELLINGS)
    write_bits(context.out / "spellings.faiss", signatures(near["spelling"]))
    return Report(counts={"names": count, "open to near misses": near.height})


def _spell(source: Path, graph: Path, spelt: Spill, job: tuple[int, str]) -> None:
    number, shard = job
    entities = read_table(source / "entities" / shard, ["id", "name", "aliases", "mediator"]).filter(
        ~pl.col("mediator")
    )
    names = entities.select(entity="id", name=pl.concat_list("name", "aliases")).explode("name", empty_as_null=False)
    name = pl.col("name")
    shortened = [names.with_columns(short=name.str.replace_all(pattern, "$1")) for pattern in _SHORTENED]
    initials = name.str.replace_all(r"[^\p{Lu}]", "")
    shortened.append(names.filter(name.str.count_matches(r"\b\p{Lu}\p{Ll}") > 2).with_columns(short=initials))
    rows = pl.concat(
        [names.with_columns(partial=False)]
        + [each.filter(pl.col("short") != name).select("entity", name="short", partial=True) for each in shortened]
    )
    rows = rows.select("entity", "partial", spelling=spellings(name)).filter(pl.col("spelling").str.len_chars() > 1)
    rows = rows.with_columns(
        key=keys_of(rows["spelling"], 0), degree=degrees(Graph.load(graph), rows["entity"].to_numpy())
    )
    spelt.write(number, rows)


def _sort(scratch: Path, spelt: Spill, number: int) -> None:
    rows = spelt.read(*key_range(number, spelt.files))
    rows = rows.sort("key", "partial", -pl.col("degree"), "entity")
    rows = rows.unique(["key", "entity"], keep="first", maintain_order=True)
    (scratch / "sorted").mkdir(exist_ok=True)
    rows.filter(pl.int_range(pl.len()).over("key") < NAMESAKES).write_parquet(scratch / "sorted" / f"{number}.parquet")
