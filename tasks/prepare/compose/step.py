"""The `compose` step: questions of every kind from the KB alone, each with its program."""

import random
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import polars as pl
import pyarrow as pa

from numkb.config.settings import ComposeSettings
from numkb.engine.context import Context, Progress
from numkb.errors import NumkbError
from numkb.kb.queries.language import Op
from numkb.kb.queries.schema_index import SchemaIndex
from numkb.storage.manifest import Report, Table
from numkb.storage.tables import COMPOSED, write_table
from numkb.tasks.prepare.compose.draft import Draft
from numkb.tasks.prepare.compose.grammar import unmarked
from numkb.tasks.prepare.compose.questions import KINDS
from numkb.tasks.prepare.compose.world import DeadEnd, World
from numkb.text.words import words_of

MOST_ANSWERS = 500
MOST_WORDS = 34
PATIENCE = 400
"""Fruitless draws in a row, after which the KB is taken to have no more of a kind."""
Row = dict[str, Any]


def compose(context: Context) -> Report:
    schema = SchemaIndex(context.inputs)
    rows = list(composed(World(schema, context.settings.compose.seed), context.settings.compose, context.progress))
    if not any(row["split"] == "train" for row in rows):
        raise NumkbError(
            "No question can be composed from this KB: its entities have no names, links or values. "
            "`numkb show normalise` says what was read. To go on without the planner, set planner.enabled=false."
        )
    for ids, iris in [("topic_ids", "topic_entities"), ("answer_ids", "answers")]:
        found = iter(schema.catalogue.entities(list(chain.from_iterable(row[ids] for row in rows)))["iri"])
        rows = [row | {iris: list(islice(found, len(row[ids])))} for row in rows]
    table = pa.Table.from_pylist([row | {"id": f"composed-{number}"} for number, row in enumerate(rows)], COMPOSED)
    write_table(context.out / "questions.parquet", table, COMPOSED)
    by_kind = pl.DataFrame(table).group_by("kind", maintain_order=True)
    kinds = by_kind.agg(
        *((pl.col("split") == split).sum().alias(split) for split in ("train", "dev", "test")),
        example=pl.first("question"),
    )
    return Report(
        counts={"questions": len(rows)},
        tables=[Table(title="Composed questions", columns=kinds.columns, rows=kinds.rows())],
    )


def composed(world: World, settings: ComposeSettings, progress: Progress) -> Iterator[Row]:
    """No text comes twice. Each split and kind has a seed of its own, so that the size of one moves no other."""
    seen: set[str] = set()
    most = settings.train + len(KINDS) * (settings.dev + settings.test)
    for split in ("test", "dev", "train"):
        for kind, (share, make) in KINDS.items():
            wanted = round(settings.train * share / 100) if split == "train" else getattr(settings, split)
            rng, failures = random.Random(f"{settings.seed} {split} {kind}"), 0
            while wanted and failures < PATIENCE:
                progress(f"{len(seen):,} questions", share=len(seen) / most)
                draft, failures = Draft(world, rng, split), failures + 1
                try:
                    row = _row(draft, make(draft), kind)
                except DeadEnd:
                    continue
                if row["question"].lower().rstrip("?") not in seen:
                    seen.add(row["question"].lower().rstrip("?"))
                    wanted, failures = wanted - 1, 0
                    yield row


def _row(draft: Draft, text: str, kind: str) -> Row:
    scored, state = draft.split != "train", draft.state
    if scored:
        draft.need(draft.wording and not any(op == Op.MAJOR for op, _ in draft.program))  # "Major" has no right answer.
    question, owners = unmarked(_untidied(draft, text) if not scored else text)
    draft.need(len(owners) <= MOST_WORDS)
    codes = draft.schema.catalogue.codes
    if used := codes.ids.intersection(argument for op, argument in draft.program if op == Op.MEASURE):
        draft.need(used <= codes.named_in(question))
    question = question.lower() if draft.chance(0.4) else question[0].upper() + question[1:] + draft.either("(?|?|)")
    answered = scored and kind != "unanswerable"
    answers = state.top.nodes.tolist() if answered and state.values is None else []
    draft.need(len(answers) <= MOST_ANSWERS and len(words_of(question)) == len(owners))
    topics = [argument for op, argument in draft.program if op == Op.ENTITY]
    return {
        "source": "composed",
        "split": draft.split,
        "question": question,
        "kind": kind,
        "values": list(state.values or ()) if answered else [],
        "topic_ids": [] if draft.hidden else topics,
        "answer_ids": answers,
        "wording": draft.wording,
        "actions": [op.name for op, _ in draft.program],
        "arguments": [argument for _, argument in draft.program],
        "owners": owners,
        "hidden": draft.hidden,
    }


def _untidied(draft: Draft, text: str) -> str:
    """People drop articles, and add words that change nothing."""
    text = f"{draft.preamble} {text}"
    if draft.chance(0.1):
        text = re.sub(r"\bthe ", "", text)
    if draft.chance(0.15):
        spaces = [found.end() for found in re.finditer(r"(?<=[a-z]) (?=\x01)|\b(?:is|are) ", text)]
        place = draft.pick(spaces or [0])
        text = f"{text[:place]}\x010\x02{draft.say('inside')}\x03 {text[place:]}"
    if draft.chance(0.07):
        text = f"{draft.say('opening')} {text}"
    return f"{text} {draft.say('closing')}" if draft.chance(0.07) else text
