"""What differs between two versions, and between all that they were made from."""

from collections.abc import Callable, Mapping
from typing import Any

from numkb.reports.card import in_order, settings_in
from numkb.storage.lineage import MODELS, evaluation_of
from numkb.storage.manifest import Cell, Table, Version
from numkb.storage.store import Store
from numkb.storage.tables import read_table

Lineage = Mapping[str, Version]
Facts = dict[tuple[str, ...], Any]


def diff(store: Store, first: Version, second: Version) -> list[Table]:
    """Settings, inputs, counts and scores. Each table has only the rows that differ."""
    lineages = [in_order(store.lineage(each)) for each in (first, second)]

    def table(title: str, columns: list[str], facts: Callable[[Lineage], Facts], change: bool = False) -> Table:
        return _differences(title, columns, facts(lineages[0]), facts(lineages[1]), change)

    return [
        table("Settings", ["name"], lambda lineage: {(name,): each for name, each in settings_in(lineage).items()}),
        table("Inputs", ["step"], lambda lineage: {(step,): each.manifest.version for step, each in lineage.items()}),
        table("Counts", ["step", "what"], _counts, change=True),
        _differences(
            "Scores", ["split", "questions", "kind", "Hits@1 in %"], _scores(store, first), _scores(store, second), True
        ),
    ]


def same_questions(store: Store, first: Version, second: Version) -> bool:
    ours, theirs = store.lineage(first), store.lineage(second)
    steps = {"questions", "compose"} & set(ours) & set(theirs)
    return all(ours[step].manifest.digest == theirs[step].manifest.digest for step in steps)


def _counts(lineage: Lineage) -> Facts:
    return {(step, what): count for step, each in lineage.items() for what, count in each.manifest.counts.items()}


def _scores(store: Store, version: Version) -> Facts:
    """A model's own, or every model's for a version of `evaluate`."""
    step = version.manifest.step
    evaluation = evaluation_of(store, version) if step in MODELS else version
    if evaluation is None or evaluation.manifest.step != "evaluate":
        return {}
    return {
        (row["split"], row["source"], row["kind"], "" if step in MODELS else row["model"]): round(row["hits_at_1"], 1)
        for row in read_table(evaluation / "scores.parquet").iter_rows(named=True)
        if row["model"] == MODELS.get(step, row["model"])
    }


def _differences(title: str, columns: list[str], first: Facts, second: Facts, change: bool) -> Table:
    rows: list[list[Cell]] = []
    for key in first | second:
        old, new = first.get(key), second.get(key)
        if old != new:
            moved = None if old is None or new is None or not change else f"{round(new - old, 4):+,}"
            rows.append([*key, old, new, *[moved] * change])
    return Table(title=title, columns=[*columns, "A", "B", *["change"] * change], rows=rows)
