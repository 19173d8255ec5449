"""The `question-graphs` step: an ordinal question, its answer's value and values that lose to it (section 3.4)."""

from dataclasses import dataclass
from itertools import cycle, islice
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa

from numkb.config.settings import SubgraphSettings
from numkb.engine.context import Context
from numkb.errors import NumkbError
from numkb.kb.catalogue import Catalogue
from numkb.kb.retrieval.peers import infer_ranking
from numkb.kb.retrieval.retriever import Retriever
from numkb.kb.vectors import QuestionVectors
from numkb.kb.walk import nearby, values_of
from numkb.storage.arrays import Array
from numkb.storage.manifest import Report
from numkb.storage.tables import QUESTION_GRAPHS, read_table, write_table
from numkb.tasks.prepare.number_graphs import SPLITS, graph_size
from numkb.text.determiners import counted_type, is_ordinal

HOPS = 3
EDGES_PER_HOP = 1000


@dataclass(frozen=True)
class _Source:
    question: int
    attribute: int
    answer: float
    types: list[int]
    """Those of the entity that has it."""
    peers: Array
    others: Array
    """Losing values of other entities within `HOPS` of the topic."""


def question_graphs(context: Context) -> Report:
    """A graph keeps its question's split. Where questions are fewer than graphs, each gives several."""
    settings = context.settings.question_graphs
    rng = np.random.default_rng(settings.seed)
    questions = read_table(context.inputs["questions"] / "questions.parquet").with_row_index("row")
    questions = questions.filter(pl.Series([is_ordinal(text) for text in questions["question"]]))
    if context.settings.questions.ordinal_labels is not None:
        questions = questions.filter(source="generated")
    vectors = QuestionVectors.load(context.inputs["embed-questions"]).sentences
    graph, schema = (context.inputs[step].path for step in ("graph", "embed-schema"))
    catalogue = Catalogue(context.inputs["normalise"])
    retriever = Retriever(graph, schema, SubgraphSettings(), context.settings.runtime.device, catalogue.codes)
    is_date, types = catalogue.is_date, catalogue.types["name"].to_list()
    rows: list[dict[str, Any]] = []
    counts: dict[str, int] = {}
    for split in SPLITS:
        wanted = getattr(settings, split)
        chosen = questions.filter(pl.col("split") == split)
        sources: list[_Source] = []
        for index in rng.permutation(chosen.height):
            context.progress(f"{split}, {len(sources):,} questions")
            if len(sources) < wanted and (
                source := _source(retriever, chosen.row(int(index), named=True), vectors, types, rng)
            ):
                sources.append(source)
        for source in islice(cycle(sources), wanted):
            losers = np.concatenate([rng.permutation(source.peers), rng.permutation(source.others)])
            values = np.sort(np.append(losers[: graph_size(rng, settings.max_size) - 1], source.answer))
            row = {"split": split, "question": source.question, "attribute": source.attribute, "answer": source.answer}
            rows.append(row | {"is_date": bool(is_date[source.attribute]), "values": values, "types": source.types})
        counts |= {split: wanted * bool(sources), f"{split} questions": len(sources)}
    if not counts["train"]:
        raise NumkbError(
            "No training question asks for the largest or smallest of several entities, so ranking cannot be learnt. "
            "The KB needs an entity that is linked to three or more others that share a numeric attribute, and "
            "questions.generated must be above 0 unless your own questions are ordinal. "
            "To train the reasoner alone, set plugin.enabled=false."
        )
    write_table(context.out / "graphs.parquet", pa.Table.from_pylist(rows, QUESTION_GRAPHS), QUESTION_GRAPHS)
    return Report(counts={**counts, "mean size": round(float(np.mean([len(row["values"]) for row in rows])), 1)})


def _source(
    retriever: Retriever, question: dict[str, Any], vectors: Array, types: list[str], rng: np.random.Generator
) -> _Source | None:
    (subgraph,) = retriever.retrieve([question["question"]], vectors[[question["row"]]], [question["topic_ids"]])
    ranking = infer_ranking(subgraph, question)
    if ranking is None or not ranking.groups:
        return None
    if question["path"] is None and counted_type(question["question"], types) is not None:
        return None  # The answer has an extreme value too, but by chance.
    attribute = int(subgraph.attributes[ranking.groups[0]])
    peers = np.unique(
        subgraph.values[(subgraph.value_groups == ranking.groups[0]) & ranking.peers[subgraph.value_nodes]]
    )
    answer = peers[-1 if ranking.largest else 0]
    near = nearby(retriever.graph, subgraph.nodes[: subgraph.topics], HOPS, EDGES_PER_HOP, rng)
    others = np.setdiff1d(values_of(retriever.graph, near, attribute)[1], peers)
    losing = others < answer if ranking.largest else others > answer
    own = np.unique(subgraph.types[ranking.winners[subgraph.typed_nodes]]).tolist()
    return _Source(question["row"], attribute, float(answer), own, peers[peers != answer], others[losing])
