"""A beam search under the grammar. Each finished query is run."""

import math
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, cast

import polars as pl
import torch

from numkb.answering.base_model.grammar import KEYWORDS, Action, Expecting, Invalid, query_of
from numkb.answering.base_model.reading import Reading
from numkb.answering.base_model.tensors import Example
from numkb.kb.relational.database import Database
from numkb.kb.relational.executor import MOST_ROWS, Found, TooManyRows, run, shown
from numkb.kb.relational.language import ENTITY_KINDS, Program, Query
from numkb.models.query_model import Encoded, QueryModel

BEAM = 8
MOST_ACTIONS = 48
RIVAL, FEW_ROWS = 0.5, 100_000
"""A query that is less likely than this, against the likeliest, may join fewer rows in proportion, down to so few."""
MARGIN = 9.0
"""A partial query is dropped once its log-probability is this far below the best finished one's."""


class Decoded(NamedTuple):
    log_probability: float
    query: Program
    actions: list[Action]


@dataclass(frozen=True)
class Candidate:
    query: Program
    actions: Sequence[Action]
    log_probability: float
    found: Found
    is_empty: bool
    """A count of 0 is an answer, but is as doubtful as none. "No" is not empty."""
    result: Hashable
    """Equal for queries that find the same cells. Those that find nothing, or say no, all differ."""
    size: int = 0
    """The rows of its answer."""


def decode(
    model: QueryModel, encoded: Encoded, example: Example, database: Database, reading: Reading, beam: int = BEAM
) -> list[Decoded]:
    """Finished queries, the likeliest first."""
    numbers = {action: number for number, action in enumerate(example.actions)}
    finished: list[Decoded] = []
    live: list[tuple[float, list[int], list[Action]]] = []
    parents, state = [0], None

    def advance(score: float, taken: list[int]) -> bool:
        actions = [example.actions[number] for number in taken[1:]]
        try:
            finished.append(Decoded(score, query_of(database, reading, actions), actions))
        except Expecting as expecting:
            if expecting.options:
                live.append((score, taken, expecting.options))
                return True
        except Invalid:
            pass
        return False

    advance(0.0, [KEYWORDS.index("start")])
    while live and len(live[0][1]) <= MOST_ACTIONS:
        scores, state = model.step(encoded, torch.tensor([taken for _, taken, _ in live]), state, parents)
        longer = [
            (score + row[numbers[option]], parent, [*taken, numbers[option]])
            for parent, ((score, taken, options), row) in enumerate(zip(live, scores.tolist(), strict=True))
            for option in options
        ]
        live, parents = [], []
        for score, parent, taken in sorted(longer, reverse=True):
            if len(live) == beam or score < max((each[0] for each in finished), default=-math.inf) - MARGIN:
                break
            parents += [parent] * advance(score, taken)
    return sorted(finished, key=lambda each: -each[0])[: 2 * beam]


def executed(database: Database, decoded: Sequence[Decoded]) -> list[Candidate]:
    """Raises `TooManyRows` for the first, so that no less likely one answers in its place."""
    candidates: list[Candidate] = []
    for score, query, actions in decoded:
        likelihood = math.exp(score - decoded[0][0])
        with suppress(*[TooManyRows] * bool(candidates)):
            found = run(database, query, max(round(MOST_ROWS * min(likelihood / RIVAL, 1)), FEW_ROWS))
            is_empty, result, size = _summary(database, query, found)
            candidates.append(Candidate(query, actions, score, found, is_empty, query if is_empty else result, size))
    return candidates


def _summary(database: Database, query: Program, found: Found) -> tuple[bool, Hashable, int]:
    if not isinstance(query, Query):
        return found is None, cast(Hashable, (query.operation, found) if found else query), 1
    rows = shown(query, cast(pl.DataFrame, found))
    is_empty = rows.is_empty() or (query.select[0].aggregate == "count" and rows.head(2).rows() == [(0,)])
    named = (
        database.names(cells) if term.kind in ENTITY_KINDS else cells
        for term, cells in zip(query.select, rows, strict=True)
    )
    return is_empty, tuple(sorted((str(cells.dtype), cells.unique().hash().sum()) for cells in named)), rows.height
