"""Generates questions from any KB. Answers come from the graph, and words from the KB's own names."""

from typing import Any

import numpy as np

from numkb.engine.context import Progress
from numkb.kb.catalogue import Catalogue
from numkb.kb.graph import Graph
from numkb.tasks.prepare.questions.sampler import Sampler
from numkb.tasks.prepare.questions.writer import TOPIC, Writer

MIX = (("ordinal", 1, 0.36), ("ordinal", 2, 0.14), ("nested", 1, 0.12), ("plain", 1, 0.28), ("plain", 2, 0.1))
"""Kind, hops, and share of the questions."""
SPLITS = ("train", "train", "test", "train", "dev", "train", "train", "test", "train", "train")
"""Topics are dealt to the splits in this order, as they first come up."""
TRIES = 12
"""Draws per wanted question, after which a small KB is taken to have no more."""


def generate(graph: Graph, catalogue: Catalogue, count: int, seed: int, progress: Progress) -> list[dict[str, Any]]:
    rng = np.random.default_rng(seed)
    sampler, writer = Sampler(graph, rng), Writer(graph, catalogue, rng)
    split_of: dict[int, str] = {}
    made: dict[tuple[int, str], dict[str, Any]] = {}
    for kind, hops, share in MIX:
        goal = len(made) + round(share * count)
        for _ in range(round(TRIES * share * count)):
            if len(made) >= goal:
                break
            progress(f"{len(made):,} of {count:,} generated", share=len(made) / count)
            query = sampler.plain(hops) if kind == "plain" else sampler.ordinal(hops)
            if query and kind != "plain":
                query = sampler.ranked(query, writer.pick_attribute(query), largest=bool(rng.integers(2)))
            last = sampler.onward(query) if query and kind == "nested" else query
            if query is None or last is None:
                continue
            split = split_of.setdefault(query.topic, SPLITS[len(split_of) % len(SPLITS)])
            text, wording = writer.write(query, split) if last is query else writer.write_nested(query, last, split)
            made.setdefault(
                (query.topic, text),
                {
                    "split": split,
                    "question": text,
                    "kind": f"{hops}-hop" if kind == "plain" else kind,
                    "topic_ids": [query.topic],
                    "answer_ids": last.answers.tolist(),
                    "winner_ids": None if kind == "plain" else query.answers.tolist(),
                    "wording": wording,
                    "path": query.path,
                    "answer_type": query.type,
                    "attribute": query.attribute,
                },
            )
    names = catalogue.entities([topic for topic, _ in made])["name"]
    return [
        row | {"id": f"generated-{number}", "question": row["question"].replace(TOPIC, name[:200])}
        for number, (row, name) in enumerate(zip(made.values(), names, strict=True))
    ]
