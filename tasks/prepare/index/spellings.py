"""Sorts the spellings of all names and short texts, each with the entities that have it."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import polars as pl

from numkb.engine.context import Context
from numkb.kb.text_arrays import write_texts
from numkb.kb.text_facts import LONGEST_INDEXED
from numkb.kb.walk import degrees
from numkb.storage.arrays import write_array, write_starts
from numkb.storage.spill import Spill
from numkb.storage.tables import read_table
from numkb.tasks.prepare.index.source import Part, Source
from numkb.text.words import spellings

MOST_SHARING = 3
"""A name's last word stands for it, unless more names than this end so."""
DOMINANCE, WELL_LINKED = 2, 30
"""If more do, and one has so many edges, then those with half as many as it has do not count."""
MOST_HOLDERS = 10_000
"""So many of those that have one text in one property tell in which classes it is found. A name keeps all."""
_QUALIFIER = r"(?:, .*| \(.*| (?:\p{Lu}\.){2,4}| (?:A?FC|CF|Inc|Ltd|LLC|plc|Jr)\.?| [Ll]anguage)$"
"""As in "Melbourne, Florida", "Mercury (planet)", "Chelsea F.C." and "Dutch language"."""
_LAST_WORD = r"^\p{Lu}[\p{L}. ]* (\p{Lu}\p{L}{3,})$"
"""As in "Mount Everest" and "Ludwig van Beethoven"."""


def write_spellings(context: Context, source: Source, parts: list[Part]) -> int:
    """The first part is a fair sample, so it says where the alphabet is cut into ranges of equal size."""
    sample = _spelt(source, parts[0])["spelling"].sort() if len(parts) > 1 else pl.Series(dtype=pl.String)
    cuts = sample.gather_every(len(sample) // len(parts) + 1).slice(1).to_list()
    spill, ranges = Spill(source.scratch / "spelt", len(parts)), range(len(cuts) + 1)
    context.shards("spell", partial(_spill, source, spill, cuts), parts)
    spill.merge(context.shards)
    context.shards("sort", partial(_sort, source, spill), ranges)

    def column(table: str, name: str) -> Iterator[pl.Series]:
        return (read_table(source.temporary(table, number), [name])[name] for number in ranges)

    for name, dtype in [("entity", np.int32), ("text", np.int64), ("is_part", np.bool_)]:
        write_array(context.out / f"holder_{name}.npy", (each.to_numpy() for each in column("holders", name)), dtype)
    write_starts(context.out / "spelling_holders.npy", (each.to_numpy() for each in column("spellings", "len")))
    return write_texts(context.out, "spelling", column("spellings", "value"))


def _spelt(source: Source, part: Part) -> pl.DataFrame:
    """`ends` is a hash of the name whose last word this is."""
    names = source.read("entities", part, "id", "name", "aliases", "mediator", "iri")
    names = names.remove(pl.col("mediator") & pl.col("iri").str.ends_with(pl.col("name")))  # These have no name.
    names, name = names.select("name", "aliases", entity="id", text=pl.lit(-1, pl.Int64)), pl.col("name")
    texts = source.read("texts", part, "entity", "property", "text").rename({"text": "spelling"})
    forms = [
        names.with_columns(spelling=name),
        names.explode("aliases", empty_as_null=False).rename({"aliases": "spelling"}),
        names.filter(name.str.contains(_QUALIFIER)).with_columns(
            spelling=name.str.extract(f"^(.+?){_QUALIFIER}"), is_part=True
        ),
        names.filter(name.str.contains(_LAST_WORD)).with_columns(
            spelling=name.str.split(" ").list.last(), is_part=True, ends=name.hash()
        ),
        texts.with_columns(text=part.first_text + pl.int_range(pl.len(), dtype=pl.Int64)),
    ]
    rows = pl.concat([each.drop("name", "aliases", strict=False) for each in forms], how="diagonal")
    rows = rows.filter(pl.col("spelling").str.len_chars() <= LONGEST_INDEXED)
    return rows.with_columns(pl.col("is_part").fill_null(False), spelling=spellings(pl.col("spelling")))


def _spill(source: Source, spill: Spill, cuts: list[str], part: Part) -> None:
    rows = _spelt(source, part)
    spill.write(
        part.number,
        rows.with_columns(key=pl.Series(cuts, dtype=pl.String).search_sorted(rows["spelling"]).cast(pl.Int64)),
    )


def _known_by_last_word(source: Source, rows: pl.DataFrame) -> pl.DataFrame:
    degree = pl.col("degree")
    rows = rows.with_columns(degree=degrees(source.graph, rows["entity"].to_numpy()))
    is_rare, most = pl.col("ends").n_unique().over("spelling") <= MOST_SHARING, degree.max().over("spelling")
    return rows.filter(is_rare | (DOMINANCE * degree > most) | (most < WELL_LINKED)).filter(is_rare).drop("degree")


def _sort(source: Source, spill: Spill, number: int) -> None:
    rows = spill.read(number, number)
    rows = pl.concat([rows.filter(pl.col("ends").is_null()), _known_by_last_word(source, rows.drop_nulls("ends"))])
    rows = rows.sort("spelling", "entity", "text", "is_part")
    if rows["spelling"].rle().struct.field("len").gt(MOST_HOLDERS).any():
        rows = rows.filter((pl.col("text") < 0) | (pl.int_range(pl.len()).over("spelling", "property") < MOST_HOLDERS))
    rows.select("entity", "text", "is_part").write_parquet(source.temporary("holders", number), compression="lz4")
    rows["spelling"].rle().struct.unnest().write_parquet(source.temporary("spellings", number), compression="lz4")
