"""The `correlation-labels` step: the starter set and the user's labelled files, split into train, dev and test."""

import csv
import hashlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from numkb.correlation.marked import LABELS, Labelled, read_labelled
from numkb.engine.context import Context
from numkb.errors import NumkbError
from numkb.storage.manifest import Report, Table
from numkb.tasks.correlate.sources import DATA
from numkb.tasks.correlate.tables import SENTENCES, SENTENCES_FILE, write_rows

SPLITS = ("train", "dev", "test")
GIVEN, RANDOM = "given", "wikipedia"
"""Sources: the user's files, and the set that follows the paper's procedure. The others are named by their files."""


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def shipped_labels(context: Context) -> list[dict[str, str]]:
    return [
        row | {"source": path.stem}
        for path in context.external["wikipedia_labels"]
        for row in csv.DictReader(path.read_text("utf-8").splitlines())
    ]


def scored_labels(context: Context) -> list[dict[str, str]]:
    return [row for row in shipped_labels(context) if row["split"] != "train"]


def gather(context: Context) -> Report:
    read = [(_source(path), each) for path in context.external["labelled_files"] for each in read_labelled(path)]
    scored = {row["sha256"] for row in scored_labels(context)}
    usable = [(source, each) for source, each in read if fingerprint(each.marked.text) not in scored]
    usable.sort(key=lambda pair: pair[1].split is not None)  # Of repeats, one that states its split is kept.
    distinct = list({str(each.marked): (source, each) for source, each in usable}.values())
    rows = [
        {"source": source, "split": split, "group": each.group, "text": str(each.marked), "label": each.label}
        for source in dict.fromkeys(source for source, _ in distinct)
        for each, split in _with_splits([each for own, each in distinct if own == source], context)
    ]
    rows.sort(key=lambda row: fingerprint(str(row["text"])))  # So that any first part is a fair sample.
    table = write_rows(context.out / SENTENCES_FILE, rows, SENTENCES)
    if empty := [split for split in SPLITS if split not in table["split"]]:
        raise NumkbError(
            f"No labelled sentence is left for {' or '.join(empty)}. Each split needs a group of its own: "
            "add to labels.files, or check their `split` and `group` columns."
        )
    counts = {"sentences": len(rows), "repeats dropped": len(usable) - len(rows)}
    counts["repeats with another label"] = len({(str(each.marked), each.label) for _, each in usable}) - len(rows)
    counts["dropped as Wikipedia dev or test"] = len(read) - len(usable)
    return Report(counts=counts, tables=[census(table)])


def census(sentences: pl.DataFrame) -> Table:
    counts = Counter(sentences.select("source", "split", "label").iter_rows())
    rows = [
        [source, split, *(counts[source, split, label] for label in LABELS)]
        for source in sentences["source"].unique().sort()
        for split in SPLITS
    ]
    return Table(title="Sentences", columns=["source", "split", *LABELS], rows=[row for row in rows if any(row[2:])])


def split_groups(groups: Sequence[str], held_out: float) -> dict[str, str]:
    """Whole groups, in the order of their hashes, fill dev and then test. The last is always left for train."""
    sizes, filled = Counter(groups), Counter[str]()
    splits = dict.fromkeys(sorted(sizes, key=fingerprint), "train")
    for group in list(splits)[:-1]:
        splits[group] = next((each for each in SPLITS[1:] if filled[each] < len(groups) * held_out / 2), "train")
        filled[splits[group]] += sizes[group]
    return splits


def _source(path: Path) -> str:
    return path.stem if path.parent == DATA else GIVEN


def _with_splits(rows: list[Labelled], context: Context) -> list[tuple[Labelled, str]]:
    """A row with no group stays with the other pairs of its sentence, and one with no split follows its group."""
    groups = [each.group or each.marked.text for each in rows]
    stated = {group: each.split for group, each in zip(groups, rows, strict=True) if each.split}
    splits = stated | split_groups([each for each in groups if each not in stated], context.settings.labels.held_out)
    return [(each, each.split or splits[group]) for group, each in zip(groups, rows, strict=True)]
