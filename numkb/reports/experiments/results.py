"""Reads what each trial measured from the store."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from numkb.reports.experiments.grid import Trial
from numkb.reports.scoring import is_dev_only, with_ordinal
from numkb.storage.manifest import Version
from numkb.storage.tables import read_table, scan_table

GIVEN_DEV = "given-dev"
HITS = pl.Schema(
    dict.fromkeys(["part", "panel", "label"], pl.String())
    | {"seed": pl.Int64()}
    | dict.fromkeys(["version", "model", "source", "questions"], pl.String())
    | {"count": pl.Int64(), "hits_at_1": pl.Float64()}
)


@dataclass(frozen=True)
class Result:
    trial: Trial
    versions: Mapping[str, Version]

    @cached_property
    def hits(self) -> pl.DataFrame:
        """Test Hits@1 in %, by model and source, over `all`, the `ordinal` and the `other` questions.

        Given questions with no test split are scored on dev, under the source `GIVEN_DEV`.
        """
        trial, version = self.trial, self.versions["evaluate"]
        held_out = read_table(version / "predictions.parquet")
        dev = held_out.filter(source="given").with_columns(source=pl.lit(GIVEN_DEV))
        predictions = with_ordinal(pl.concat([held_out.filter(split="test"), *[dev] * is_dev_only(held_out)]))
        groups = [pl.lit("all"), pl.when("ordinal").then(pl.lit("ordinal")).otherwise(pl.lit("other"))]
        scores = (
            pl.concat(predictions.with_columns(questions=group) for group in groups)
            .group_by("model", "source", "questions", maintain_order=True)
            .agg(count=pl.len(), hits_at_1=100 * pl.mean("hit"))
        )
        facts = {"part": trial.part, "panel": trial.panel, "label": trial.label, "version": str(version)}
        labelled = scores.with_columns(seed=trial.settings.seed, **{name: pl.lit(fact) for name, fact in facts.items()})
        return labelled.select(pl.col(name).cast(kind) for name, kind in HITS.items())

    def sizes(self) -> pl.DataFrame:
        """For each question: its subgraph's nodes and values, and whether it holds an answer."""
        questions = read_table(self.versions["questions"] / "questions.parquet")
        subgraphs = scan_table(self.versions["subgraphs"] / "subgraphs").select(
            "nodes", held=pl.col("values").list.len()
        )
        return with_ordinal(questions.hstack(subgraphs.collect())).select(
            "source",
            "split",
            "ordinal",
            nodes=pl.col("nodes").list.len(),
            values="held",
            covered=pl.col("nodes").list.set_intersection("answer_ids").list.len() > 0,
        )

    def order(self) -> pl.DataFrame:
        return read_table(self.versions["pretrain-gnn"] / "order.parquet")

    def count(self, step: str, name: str) -> float | None:
        return self.versions[step].manifest.counts.get(name)
