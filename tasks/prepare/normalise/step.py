"""The `normalise` step. It runs in stages, each over shards of bounded size; `docs/scale.md` explains them."""

import math
import shutil
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow.parquet as pq

from numkb.engine.context import Context
from numkb.errors import NumkbError
from numkb.storage.arrays import write_array
from numkb.storage.manifest import Report, Table
from numkb.storage.tables import parts, read_table
from numkb.tasks.prepare.normalise.entities import gather_entities, write_entities_and_edges
from numkb.tasks.prepare.normalise.profile import Profiles
from numkb.tasks.prepare.normalise.report import describe_attributes
from numkb.tasks.prepare.normalise.schema import Schema
from numkb.tasks.prepare.normalise.split import split_triples
from numkb.tasks.prepare.normalise.values import choose_values, convert_values, take_stated_values
from numkb.tasks.prepare.normalise.workspace import Workspace

MAX_ENTITIES = 2**31 - 1


def normalise(context: Context) -> Report:
    settings = context.settings.normalise
    files = parts(context.inputs["parse"] / "triples")
    profiles: Profiles = context.external["profile"]
    family, profile = profiles.choose(_some_predicates(files))
    groups = _grouped(files, settings.shard_triples)
    space = Workspace(context.out, context.scratch, settings, profile, splits=len(groups))
    space = replace(space, imported=profiles.imported, stated=profiles.stated)

    split: Counter[str] = Counter()
    for result in context.shards("triples", partial(split_triples, space), enumerate(groups)):
        split.update(result)
    space = replace(space, buckets=max(1, math.ceil(split["rows"] / settings.shard_triples)))
    schema = Schema(space)
    counts = Counter({"left out: noise": split["noise"], "left out: text": split["text"] - schema.unreadable})
    counts["left out: not a number"] = schema.unreadable

    gathered = context.shards("entities", partial(gather_entities, space, split["labels"] > 0), range(space.buckets))
    bounds = [0, *accumulate(each["counts"]["entities"] for each in gathered)]
    if bounds[-1] > MAX_ENTITIES:
        raise NumkbError(f"The KB has {bounds[-1]:,} entities, and the limit is {MAX_ENTITIES:,}.")
    jobs = [(bucket, range(*pair)) for bucket, pair in enumerate(pairwise(bounds))]
    for path, column, dtype in [
        (space.out / "keys.npy", "key", np.int64),
        (space.scratch / "mediator.npy", "mediator", bool),
    ]:
        columns = (read_table(space.temporary("entities", bucket), [column])[column].to_numpy() for bucket, _ in jobs)
        write_array(path, columns, dtype)
    for table in ("nodes", "labels", "typings"):
        shutil.rmtree(space.scratch / table, ignore_errors=True)

    edges = context.shards("edges", partial(write_entities_and_edges, space), jobs)
    converted = context.shards("values", partial(convert_values, space), jobs)
    for result in [each["counts"] for each in gathered + converted] + edges:
        counts.update(result)
    if not counts["kept as values"] and not space.imported:
        raise schema.no_numbers()
    labels = {iri: name for each in gathered for iri, name in each["labels"].items()}
    attributes = schema.finish(labels, {tuple(pair) for each in converted for pair in each["pairs"]})
    if space.stated:
        counts["kept as values"] = sum(context.shards("choice", partial(take_stated_values, space, space.stated), jobs))
    else:
        counts["values from behind mediators"] = sum(context.shards("choice", partial(choose_values, space), jobs))
    tables = describe_attributes(context, space, attributes)

    text = sorted(schema.decisions.as_text, key=lambda row: -row[1])[:50]
    tables.append(
        Table(title="Number-like properties kept as text", columns=["property", "values", "because"], rows=text)
    )
    sizes = {"entities": bounds[-1], "relations": schema.relations.height, "attributes": attributes.height}
    return Report(
        counts={"triples": context.inputs["parse"].manifest.counts["triples"]}
        | sizes
        | {name: count for name, count in sorted(counts.items()) if count},
        tables=tables,
        details={"profile": family},
    )


def _some_predicates(files: list[Path]) -> list[str]:
    sample = files[:: max(1, len(files) // 20)]
    return pl.concat(read_table(path, ["predicate"]).unique() for path in sample)["predicate"].unique().to_list()


def _grouped(files: list[Path], rows: int) -> list[list[Path]]:
    groups: list[list[Path]] = []
    room = 0
    for path in files:
        size = pq.read_metadata(path).num_rows
        if size > room or not groups:
            groups.append([])
            room = rows
        groups[-1].append(path)
        room -= size
    return groups
