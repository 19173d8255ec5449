"""Runs the rewrites that a KB's predicates call for. A KB that has none of them is not read here at all."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pyarrow.parquet as pq

from numkb.engine.context import Context
from numkb.tasks.prepare.normalise.profile import Profile
from numkb.tasks.prepare.normalise.rewrites.quantities import Vocabulary, lift_quantities
from numkb.tasks.prepare.normalise.rewrites.same_as import find_same
from numkb.tasks.prepare.normalise.rewrites.stage import Stage
from numkb.tasks.prepare.normalise.rewrites.wikibase import lift_statements

TYPICAL_TRIPLE = 200
"""A triple of more bytes counts as several, so that a shard of abstracts takes no more memory than another."""


@dataclass(frozen=True)
class Rewritten:
    groups: list[list[Path]]
    same: Stage | None
    """Set if IRIs are to be merged."""
    counts: Counter[str]


def rewrite(context: Context, files: list[Path], profile: Profile, predicates: list[str]) -> Rewritten:
    settings = context.settings.normalise
    groups, counts, same = grouped(files, settings.shard_triples), Counter[str](), None

    def stage_named(name: str) -> Stage:
        return Stage(context.scratch / name, settings.hash_seed, len(groups))

    if profile.wikibase:
        counts = lift_statements(context, stage := stage_named("statements"), groups)
        groups = grouped(stage.written, settings.shard_triples)
    words = Vocabulary.of(profile, predicates)
    for number in range(words.rounds):
        lift_quantities(context, stage := stage_named(f"quantities {number + 1}"), groups, words)
        groups = grouped(stage.written, settings.shard_triples)
    left_out = sum(count for name, count in counts.items() if name.startswith("left out"))
    if groups[0][0] != files[0]:
        rows = sum(pq.read_metadata(path).num_rows for group in groups for path in group)
        counts["kept as parts of other facts"] = (
            int(context.inputs["parse"].manifest.counts["triples"]) - rows - left_out
        )
    if links := [iri for iri in predicates if profile.role(iri) in ("same", "redirect")]:
        redirects = [iri for iri in links if profile.role(iri) == "redirect"]
        counts.update(find_same(context, same := stage_named("same"), groups, links, redirects))
    return Rewritten(groups, same, counts)


def grouped(files: list[Path], rows: int) -> list[list[Path]]:
    groups: list[list[Path]] = []
    room = 0
    for path in files:
        metadata = pq.read_metadata(path)
        unpacked = sum(metadata.row_group(each).total_byte_size for each in range(metadata.num_row_groups))
        size = max(metadata.num_rows, unpacked // TYPICAL_TRIPLE)
        if size > room or not groups:
            groups.append([])
            room = rows
        groups[-1].append(path)
        room -= size
    return groups
