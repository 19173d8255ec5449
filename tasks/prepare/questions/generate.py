"""The one generator of questions. Words come from the KB's own names, and gold answers from the executor."""

from collections import Counter
from collections.abc import Hashable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from numkb.engine.context import Progress
from numkb.kb.relational.database import Database
from numkb.kb.relational.executor import TooManyRows, execute
from numkb.kb.relational.index import UNTYPED
from numkb.tasks.prepare.questions.kinds import Drawn, Kinds
from numkb.tasks.prepare.questions.sampler import DeadEnd, Sampler, need
from numkb.tasks.prepare.questions.writer import TOPIC, Writer

SPLITS = ("train", "train", "test", "train", "dev", "train", "train", "test", "train", "train")
"""Topics are dealt to the splits in this order, as they first come up."""
ANY_SPLIT = "any"
MOST_ANSWERS = 500
PATIENCE = 300
"""Fruitless draws in a row, after which the KB is taken to have no more of a kind."""
Row = dict[str, Any]
Wanted = Mapping[str, Mapping[str, int]]
"""By kind, how many questions for each split, or for `ANY_SPLIT`."""


def generate(
    database: Database, wanted: Wanted, source: str, seed: int, progress: Progress, needs_topics: bool
) -> list[Row]:
    """Rows of the questions table. No text comes twice for a topic."""
    rng, total = np.random.default_rng(seed), sum(sum(each.values()) for each in wanted.values())
    kinds = Kinds(Sampler(database, rng), Writer(database, rng), needs_topics)
    split_of: dict[Hashable, str] = {}
    made: dict[tuple[int | None, str], Row] = {}
    for kind, counts in wanted.items():
        left, failures = Counter(counts), 0
        while left.total() and failures < PATIENCE:
            progress(f"{len(made):,} of {total:,} generated", share=len(made) / total)
            failures += 1
            with suppress(DeadEnd, TooManyRows):
                topic = (drawn := kinds.by_name[kind]()).candidates.topic
                subject = (drawn.candidates.type, drawn.attribute) if topic is None else topic
                split = split_of.setdefault(subject, SPLITS[len(split_of) % len(SPLITS)])
                need(left[counted := ANY_SPLIT if ANY_SPLIT in left else split])
                text, frame = drawn.worded(split)
                need((topic, text) not in made)
                about = {"id": f"{source}-{len(made)}", "source": source, "split": split, "kind": kind}
                made[topic, text] = about | {"wording": frame} | _row(database, drawn, text)
                left[counted], failures = left[counted] - 1, 0
    return list(made.values())


def _row(database: Database, drawn: Drawn, text: str) -> Row:
    draw, found = drawn.candidates, execute(database, drawn.query).to_series()
    need(0 < len(found) <= MOST_ANSWERS)
    answers, values = (found, found.clear()) if drawn.query.select[0].kind == "entity" else (found.clear(), found)
    topics = [] if draw.topic is None else [draw.topic]
    need(all(database.names[each].strip() for each in topics))
    return {
        "question": text.replace(TOPIC, database.names[topics[0]][:200]) if topics else text,
        "topic_ids": topics,
        "topic_entities": [database.iris[each] for each in topics],
        "answer_ids": answers.to_list(),
        "answers": database.iris(answers.to_list()).to_list(),
        "values": values.to_list(),
        "winner_ids": drawn.winners and drawn.winners.entities.tolist(),
        "path": draw.path,
        "answer_type": None if draw.type == UNTYPED else draw.type,
        "attribute": drawn.attribute and drawn.attribute.property,
    }
