"""The first stage: sorts triples into names, types, edges and literals, keyed by their subject."""

from collections import Counter
from pathlib import Path

import polars as pl

from numkb.io.literals import read_literals
from numkb.kb.keys import keys_of
from numkb.storage.spill import write_spill
from numkb.storage.tables import read_table
from numkb.tasks.prepare.normalise.imported import TYPE, unescaped
from numkb.tasks.prepare.normalise.profile import Profile, matches
from numkb.tasks.prepare.normalise.workspace import Workspace

SPILLED = ("nodes", "labels", "typings", "edges", "literals")
LITERAL_CLASS = ("predicate", "unit", "fault", "typed", "padded", "dotted", "readable", "whole")


def split_triples(space: Workspace, job: tuple[int, list[Path]]) -> dict[str, int]:
    """Returns how many triples were left out, by reason, and how many `rows` and `labels` go on."""
    number, paths = job
    counts: Counter[str] = Counter()
    pieces = [_split(read_table(path), space, counts) for path in paths]
    tables = {name: pl.concat(piece.pop(name) for piece in pieces) for name in list(pieces[0])}
    tables["nodes"] = _distinct(tables["nodes"])
    for name, table in tables.items():
        if name in SPILLED:
            write_spill(space.temporary(name, number), table)
        else:
            table.group_by(pl.exclude("count")).agg(pl.sum("count")).write_parquet(space.temporary(name, number))
    rows = sum(tables[name].height for name in SPILLED if name != "nodes")
    return {**counts, "rows": rows, "labels": tables["labels"].height}


def _split(triples: pl.DataFrame, space: Workspace, counts: Counter[str]) -> dict[str, pl.DataFrame]:
    profile, seed = space.profile, space.settings.hash_seed
    triples = unescaped(triples) if space.imported else triples
    iris = triples["predicate"].unique()
    predicates = pl.DataFrame(
        {
            "predicate": iris,
            "predicate_key": keys_of(iris, seed),
            "role": pl.Series([profile.role(iri) for iri in iris], dtype=pl.String),
            "rank": pl.Series([profile.name_rank(iri) for iri in iris], dtype=pl.Int16),
        }
    )
    role, is_node = pl.col("role"), pl.col("datatype").is_null()
    ready_made = is_node & (pl.col("predicate") != TYPE)
    if space.imported:
        kept = triples.join(predicates, on="predicate").filter(ready_made | (role != "noise"))
    else:
        kept = triples.join(predicates.filter(role != "noise"), on="predicate")
    counts["noise"] += triples.height - kept.height
    kept = kept.with_columns(key=keys_of(kept["subject"], seed))

    typing = (role == "type") & is_node
    labelling = role.is_in(["name", "alias"]) & ~is_node
    typings, edges = kept.filter(typing), kept.filter(ready_made if space.imported else is_node & ~typing)
    typings = typings.with_columns(type_key=keys_of(typings["object"], seed))
    edges = edges.with_columns(tail_key=keys_of(edges["object"], seed))
    literals = read_literals(
        kept.filter(~is_node & ~labelling).select("key", "predicate", "predicate_key", "datatype", literal="object")
    )
    number = pl.col("number")
    literals = literals.with_columns(readable=number.is_not_null(), whole=number == number.floor())
    numeric = literals.filter(pl.col("readable") | pl.col("fault").is_not_null())
    counts["text"] += literals.height - numeric.height
    subjects = kept.select("key", iri="subject", is_subject=pl.lit(True))
    objects = edges.select(key="tail_key", iri="object", is_subject=pl.lit(False))
    return {
        "nodes": _distinct(pl.concat([subjects, objects])),
        "labels": _labels(kept.filter(labelling), profile),
        "typings": typings.select("key", "type_key"),
        "edges": edges.select("key", "predicate_key", "tail_key"),
        "literals": numeric.select(
            "key", "predicate_key", "literal", "datatype", "number", "unit", "fault", "dotted", "kind"
        ),
        "type-counts": typings.group_by(iri="object").len("count"),
        "relation-counts": edges.group_by(iri="predicate").len("count"),
        "literal-counts": literals.group_by(LITERAL_CLASS).len("count"),
    }


def _distinct(nodes: pl.DataFrame) -> pl.DataFrame:
    """`to_arrow` copies the IRIs, which would otherwise keep the whole shard's text alive."""
    distinct = nodes.group_by("key", "iri").agg(pl.col("is_subject").any())
    return pl.DataFrame(distinct.to_arrow(compat_level=pl.CompatLevel.oldest()))


def _labels(labels: pl.DataFrame, profile: Profile) -> pl.DataFrame:
    """`language` becomes a rank: the profile's languages in order, then untagged text, then all others."""
    wanted = {code.lower(): rank for rank, code in reversed(list(enumerate(profile.languages)))}
    untagged = len(profile.languages)
    tag = pl.col("language")
    exact, base = (
        each.replace_strict(wanted, default=None, return_dtype=pl.Int16) for each in (tag, tag.str.extract("^([^-]+)"))
    )
    return labels.select(
        "key",
        "rank",
        text=pl.col("object").str.strip_chars(),
        language=pl.coalesce(exact, base, untagged + tag.is_not_null().cast(pl.Int16)).cast(pl.Int16),
    )


def type_roles(iris: pl.Series, profile: Profile) -> pl.DataFrame:
    return pl.DataFrame(
        {
            name: pl.Series([matches(patterns, iri) for iri in iris], dtype=pl.Boolean)
            for name, patterns in [
                ("noise", profile.noise_types),
                ("mediator", profile.mediator_types),
                ("never_mediator", profile.never_mediator_types),
            ]
        }
    )
