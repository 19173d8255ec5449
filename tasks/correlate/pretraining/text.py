"""The `pretraining-text` step: sentences with one measurement masked, none of them from a page that is scored."""

import heapq
from collections import Counter
from collections.abc import Iterator
from typing import Any

import polars as pl

from numkb.correlation.labelling.corpus import Sentence, read_sentences
from numkb.correlation.marked import MAX_LENGTH, Marked
from numkb.correlation.step_names import LABELS
from numkb.engine.context import Context
from numkb.errors import NumkbError
from numkb.models.correlation.gemm import NUMBER, UNIT
from numkb.storage.manifest import Report, Table
from numkb.tasks.correlate.labels import fingerprint, scored_labels, split_groups
from numkb.tasks.correlate.tables import MEASUREMENTS, sentences_of, write_rows
from numkb.text.prose import DIMENSIONS, Phrase, quantity_phrases

FILE = "measurements.parquet"
HELD_OUT = 0.1
SMALLEST = 1e-6
"""GeMM predicts the logarithm of a value, so it drops those below this."""


def masked(text: str, quantity: Phrase) -> str:
    """A restatement in other units is hidden too, since it would give the value away."""
    mask = f"{NUMBER} {UNIT}" if quantity.unit else NUMBER
    return text[: quantity.extent[0]] + mask + text[quantity.extent[1] :]


def gather(context: Context) -> Report:
    dropped: Counter[str] = Counter()
    found = _measurements(_unscored(context, dropped), dropped)
    rows = heapq.nsmallest(context.settings.pretraining.sentences, found, key=lambda row: fingerprint(row["text"]))
    splits = split_groups([row["page"] for row in rows], HELD_OUT)
    if "dev" not in splits.values():
        raise NumkbError("The pretraining text needs measurements from two pages or more. Add to pretraining.text.")
    rows = [row | {"split": "train" if splits[row["page"]] == "train" else "dev"} for row in rows]
    table = write_rows(context.out / FILE, rows, MEASUREMENTS)
    dimensions = table.group_by("dimension").agg(pl.len(), pl.col("unit").n_unique()).sort("dimension").rows()
    return Report(
        counts={"sentences": len(rows), **{f"dropped: {reason}": count for reason, count in dropped.items()}},
        tables=[Table(title="Measurements", columns=["dimension", "sentences", "units"], rows=dimensions)],
    )


def _unscored(context: Context, dropped: Counter[str]) -> Iterator[Sentence]:
    wikipedia, held_out = scored_labels(context), sentences_of(context, LABELS).filter(pl.col("split") != "train")
    pages = {row["page_id"] for row in wikipedia} | set(held_out["group"])
    texts = {row["sha256"] for row in wikipedia} | {fingerprint(Marked.parse(text).text) for text in held_out["text"]}
    seen: set[str] = set()
    for path in context.external["pretraining_text"]:
        for sentence in read_sentences(path):
            context.progress(f"read {len(seen):,} sentences")
            if (mark := fingerprint(sentence.text)) in texts or str(sentence.page_id) in pages:
                dropped["of a dev or test page"] += 1
            elif mark in seen or len(sentence.text) > MAX_LENGTH:
                dropped["repeated or too long"] += 1
            else:
                seen.add(mark)
                yield sentence


def _measurements(sentences: Iterator[Sentence], dropped: Counter[str]) -> Iterator[dict[str, Any]]:
    for sentence in sentences:
        usable = [
            each
            for each in quantity_phrases(sentence.text)
            if each.dimension in DIMENSIONS.values() and not each.bounds and (each.standard_value or 0) >= SMALLEST
        ]
        if not usable:
            dropped["no measurement"] += 1
            continue
        one = usable[len(sentence.text) % len(usable)]
        yield {"page": str(sentence.page_id), "text": sentence.text, "masked": masked(sentence.text, one)} | {
            "dimension": one.dimension,
            "unit": one.unit,
            "value": one.standard_value,
        }
