"""Learns from labelled questions how large a "major" thing is, and stores that beside a planner."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from numkb.answering.planner.environment import Environment
from numkb.answering.planner.weak_supervision import Labelled
from numkb.kb.queries.executor import Cutoffs, State
from numkb.kb.queries.language import Action, Op
from numkb.storage.files import read_json, write_json
from numkb.storage.manifest import Table

FILE = "cutoffs.json"
TRIED = 400
"""The most values that are tried as one cutoff."""


def fit_cutoffs(env: Environment, readings: Sequence[tuple[Labelled, State]]) -> None:
    """`readings` are the planner's likeliest programs. Each cutoff becomes the middle one of those that fit best."""
    executor, asking = env.executor, defaultdict[tuple[int, int], list[tuple[Labelled, tuple[Action, ...]]]](list)
    for labelled, end in readings:
        for state in end.history:
            if state.action == Action(Op.MAJOR) and state.before and state.before.top.measure:
                things = state.before.top
                asking[executor.broadest(things), state.before.top.measure.attribute].append((labelled, end.program))
    for (kind, attribute), questions in sorted(asking.items()):
        measure = executor.sets.measured(executor.sets.all(kind), attribute).measure
        assert measure
        tried = np.unique(np.quantile(measure.values, np.linspace(0, 1, TRIED), method="lower")).tolist()
        scores = []
        for executor.cutoffs[kind, attribute] in tried:
            ends = [(each, executor.run(program, each.question.operands)) for each, program in questions]
            scores.append(sum(each.f1(end) ** 4 for each, end in ends if end))
        best = np.flatnonzero(np.isclose(scores, max(scores)))
        executor.cutoffs[kind, attribute] = tried[best[len(best) // 2]]
        if max(scores) < 1:
            del executor.cutoffs[kind, attribute]


def cutoff_table(env: Environment) -> Table:
    rows = [
        (env.schema.kind_names[kind], env.schema.attribute_names[attribute], above)
        for (kind, attribute), above in env.executor.cutoffs.items()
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
