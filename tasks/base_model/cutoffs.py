"""Learns from a KB's questions how large a "major" thing is."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from numkb.answering.base_model.decision import decide
from numkb.answering.base_model.parser import Parser
from numkb.answering.base_model.results import result_of
from numkb.kb.relational.language import Column
from numkb.storage.arrays import Array
from numkb.tasks.base_model.examples import Asked


def fit_cutoffs(parser: Parser, questions: Sequence[Asked]) -> dict[str, float]:
    """Each question is answered without its adjective. A cutoff then parts the gold answers from the others."""
    judged: dict[str, list[tuple[float, bool]]] = defaultdict(list)
    for asked in questions:
        database, gold = asked.reader.database, set(asked.gold.get("answers", ()))
        if not (gold and (major := next(asked.reader.cutoffs.found(asked.question), None))):
            continue
        plain = asked.question.replace(major.said, major.noun)
        if not (parsed := parser.or_none(asked.reader, plain, asked.topics)):
            continue
        best = decide(parsed, parser.config.ranking).candidates[0]
        if gold <= set(answers := result_of(database, best.query, best.found).answers):
            ids = database.catalogue.ids(answers).astype(np.int32)
            cells = database.cells(major.size, ids[database.in_class(ids, major.size.owner)])
            is_gold = database.iris(cells["entity"]).is_in(gold)
            judged[database.iri(Column(major.size.owner, "entity"))] += zip(cells["value"], is_gold, strict=True)
    return {iri: cutoff for iri, rows in judged.items() if (cutoff := _parting(np.array(rows))) is not None}


def _parting(rows: Array) -> float | None:
    """The roundest number in the gap that leaves the fewest values on the wrong side."""
    values, is_gold = rows.reshape(-1, 2).T
    if len(edges := np.unique(values)) < 2 or is_gold.all():
        return None
    places = np.searchsorted(edges, values)
    gap = int(np.cumsum(np.bincount(places, 2 * is_gold - 1))[:-1].argmin())
    low, high = edges[gap : gap + 2]
    roundings = (float(f"{(low + high) / 2:.{digits}g}") for digits in range(1, 18))
    return next((each for each in roundings if low <= each < high), float(low))
