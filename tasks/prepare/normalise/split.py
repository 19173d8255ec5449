"""The first stage: sorts triples into names, types, edges, numbers and texts, keyed by their subject."""

from collections import Counter
from pathlib import Path
from typing import get_args

import polars as pl

from numkb.io.literals import read_literals
from numkb.kb.keys import keys_of
from numkb.storage.spill import write_spill
from numkb.tasks.prepare.normalise.imported import TYPE, unescaped
from numkb.tasks.prepare.normalise.profile import Profile, Role, matches
from numkb.tasks.prepare.normalise.rewrites.points import split_points
from numkb.tasks.prepare.normalise.rewrites.run import TYPICAL_TRIPLE
from numkb.tasks.prepare.normalise.rewrites.same_as import merged
from numkb.tasks.prepare.normalise.rewrites.stage import read_triples
from numkb.tasks.prepare.normalise.workspace import Workspace

SPILLED = ("nodes", "labels", "typings", "edges", "literals", "texts")
TEXT_COLUMNS = ("key", "predicate_key", "literal", "language")
EXACT = 2**53
"""From here on, a float cannot tell all whole numbers apart."""
LITERAL_CLASS = ("predicate", "unit", "fault", "typed", "padded", "dotted", "readable", "whole", "order")


def split_triples(space: Workspace, job: tuple[int, list[Path]]) -> dict[str, int]:
    """Returns counts for the report, and how many `rows` and `labels` go on."""
    number, paths = job
    counts: Counter[str] = Counter()
    pieces = [_split(read_triples(path), space, counts) for path in paths]
    tables = {name: pl.concat(piece.pop(name) for piece in pieces) for name in list(pieces[0])}
    tables["nodes"] = _distinct(tables["nodes"])
    for name, table in tables.items():
        if name in SPILLED:
            write_spill(space.temporary(name, number), table)
        else:
            table.group_by(pl.exclude("count")).agg(pl.sum("count")).write_parquet(space.temporary(name, number))
    rows = sum(tables[name].height for name in SPILLED if name != "nodes")
    rows += int(tables["texts"]["literal"].str.len_bytes().sum()) // TYPICAL_TRIPLE
    return {**counts, "rows": rows, "labels": tables["labels"].height}


def _split(triples: pl.DataFrame, space: Workspace, counts: Counter[str]) -> dict[str, pl.DataFrame]:
    profile, seed = space.profile, space.settings.hash_seed
    triples = unescaped(triples) if space.imported else triples
    triples = merged(triples, space.same, space.out) if space.same else triples
    iris = triples["predicate"].unique()
    predicates = pl.DataFrame(
        {
            "predicate": iris,
            "role": pl.Series([profile.role(iri) for iri in iris], dtype=pl.Enum(get_args(Role))),
            "rank": pl.Series([profile.name_rank(iri) for iri in iris], dtype=pl.Int16),
            "is_subclass": iris.is_in([] if space.imported else profile.among(profile.subclasses, iris)),
        }
    ).with_columns(predicate_key=keys_of(iris, seed))
    triples = triples.join(predicates, on="predicate")
    role, is_node = pl.col("role"), pl.col("datatype").is_null()
    is_subclass = pl.col("is_subclass") & is_node
    ready_made = is_node & (pl.col("predicate") != TYPE) & space.imported
    is_kept = ready_made | ~role.is_in(["noise", "same", "redirect"])
    others = triples.filter(~is_kept)
    kept = triples if others.is_empty() else triples.filter(is_kept)
    noise = others.filter(~is_subclass & ((role == "noise") | ~is_node))
    counts["left out: noise"] += noise.height
    counts["kept as subclass and sameAs links"] += others.height - noise.height
    kept = kept.with_columns(key=keys_of(kept["subject"], seed))

    typing = (role == "type") & is_node
    labelling = role.is_in(["name", "alias"]) & ~is_node
    typings, edges = kept.filter(typing), kept.filter(ready_made if space.imported else is_node & ~typing)
    typings = typings.with_columns(type_key=keys_of(typings["object"], seed))
    edges = edges.with_columns(tail_key=keys_of(edges["object"], seed))
    subjects = kept.select("key", iri="subject", is_subject=pl.lit(True))
    subjects = subjects.filter(pl.col("iri").ne_missing(pl.col("iri").shift()))  # Most dumps are in order.
    objects = edges.select(key="tail_key", iri="object", is_subject=pl.lit(False))
    return _literals(kept.filter(~is_node & ~labelling), space, counts) | {
        "nodes": _distinct(pl.concat([subjects, objects])),
        "labels": kept.filter(labelling).select(
            "key", "rank", text=pl.col("object").str.strip_chars(), language=language_rank(profile)
        ),
        "typings": typings.select("key", "type_key"),
        "edges": edges.select("key", "predicate_key", "tail_key"),
        "type-counts": typings.group_by(iri="object").len("count"),
        "relation-counts": edges.group_by(iri="predicate").len("count"),
        "subclass-counts": triples.filter(is_subclass).group_by(iri="subject", above="object").len("count"),
        "noise-counts": noise.group_by(iri="predicate").len("count"),
    }


def _literals(stated: pl.DataFrame, space: Workspace, counts: Counter[str]) -> dict[str, pl.DataFrame]:
    facts = split_points(stated.select("key", "predicate", "predicate_key", "object", "datatype", "language", "as_of"))
    if points := facts.height - stated.height:
        counts["points"] += points
        facts = facts.with_columns(predicate_key=keys_of(facts["predicate"], space.settings.hash_seed))
    literals = read_literals(facts.rename({"object": "literal"}), untyped_are_text=space.profile.wikibase)
    number, literal = pl.col("number"), pl.col("literal")
    literals = literals.with_columns(readable=number.is_not_null(), whole=number == number.floor())
    is_numeric = pl.col("readable") | pl.col("fault").is_not_null()
    numeric = literals.filter(is_numeric)
    truth = literal.replace({"1": "true", "0": "false"})
    texts = literals.filter(~is_numeric).with_columns(
        literal=pl.when(pl.col("datatype").str.ends_with("oolean")).then(truth).otherwise(literal)
    )
    huge = numeric.filter(number.abs() >= EXACT).filter(literal.str.contains(r"^[-+]?\d+(?:\.0*)?$"))
    return {
        "literals": numeric.drop("predicate", "typed", "padded", "readable", "whole"),
        "texts": texts.select(TEXT_COLUMNS),
        "literal-counts": literals.group_by(LITERAL_CLASS).len("count"),
        "huge-counts": huge.group_by("predicate", "literal", "number").len("count"),
    }


def _distinct(nodes: pl.DataFrame) -> pl.DataFrame:
    """`to_arrow` copies the IRIs, which would otherwise keep the whole shard's text alive."""
    # Two hashes are quicker to compare than a text, and still keep apart the IRIs whose keys collide.
    grouped = nodes.group_by("key", check=pl.col("iri").hash()).agg(pl.first("iri"), pl.col("is_subject").any())
    distinct = grouped.drop("check")
    return pl.DataFrame(distinct.to_arrow(compat_level=pl.CompatLevel.oldest()))


def language_rank(profile: Profile) -> pl.Expr:
    """The profile's languages in order, then text with no language or for all (`mul`), then all others."""
    untagged = len(profile.languages)
    wanted = {"mul": untagged} | {code.lower(): rank for rank, code in reversed(list(enumerate(profile.languages)))}
    tag = pl.col("language")
    exact, base = (
        each.replace_strict(wanted, default=None, return_dtype=pl.Int16) for each in (tag, tag.str.extract("^([^-]+)"))
    )
    return pl.coalesce(exact, base, untagged + tag.is_not_null().cast(pl.Int16)).cast(pl.Int16)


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
