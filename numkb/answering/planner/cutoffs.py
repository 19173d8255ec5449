"""Learns from labelled questions how large a "major" thing is, and stores that beside a planner."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from numkb.answering.planner.environment import Workbench
from numkb.answering.planner.weak_supervision import Labelled
from numkb.kb.queries.executor import Cutoffs, State
from numkb.kb.queries.language import Action, Op
from numkb.storage.files import read_json, write_json
from numkb.storage.manifest import Table

FILE = "cutoffs.json"
TRIED = 400
"""The most values that are tried as one cutoff."""


def fit_cutoffs(bench: Workbench, readings: Sequence[tuple[Labelled, State]]) -> None:
    """`readings` are the planner's likeliest programs. Each cutoff becomes the middle one of those that fit best."""
    machine, asking = bench.machine, defaultdict[tuple[int, int], list[tuple[Labelled, tuple[Action, ...]]]](list)
    for labelled, end in readings:
        for state in end.history:
            if state.action == Action(Op.MAJOR) and state.before and state.before.top.measure:
                things = state.before.top
                asking[machine.broadest(things), state.before.top.measure.attribute].append((labelled, end.program))
    for (kind, attribute), questions in sorted(asking.items()):
        measure = machine.sets.measured(machine.sets.all(kind), attribute).measure
        assert measure
        tried = np.unique(np.quantile(measure.values, np.linspace(0, 1, TRIED), method="lower")).tolist()
        scores = []
        for machine.cutoffs[kind, attribute] in tried:
            ends = [(each, machine.run(program, each.question.stated)) for each, program in questions]
            scores.append(sum(each.f1(end) ** 4 for each, end in ends if end))
        best = np.flatnonzero(np.isclose(scores, max(scores)))
        machine.cutoffs[kind, attribute] = tried[best[len(best) // 2]]
        if max(scores) < 1:
            del machine.cutoffs[kind, attribute]


def cutoff_table(bench: Workbench) -> Table:
    rows = [
        (bench.atlas.kind_names[kind], bench.atlas.attribute_names[attribute], above)
        for (kind, attribute), above in bench.machine.cutoffs.items()
    ]
    return Table(title="What counts as major", columns=["kind", "attribute", "above"], rows=rows)


def save_cutoffs(folder: Path, cutoffs: Cutoffs) -> None:
    write_json(
        folder / FILE,
        [
            {"kind": kind, "attribute": attribute, "above": above}
            for (kind, attribute), above in sorted(cutoffs.items())
        ],
    )


def load_cutoffs(folder: Path) -> Cutoffs:
    rows = read_json(folder / FILE) if (folder / FILE).exists() else []
    return {(row["kind"], row["attribute"]): row["above"] for row in rows}
