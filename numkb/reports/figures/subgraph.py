"""One question's subgraph, cut down to what can be read: the way to an answer, its rivals and a few bystanders."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from numkb.kb.catalogue import Catalogue
from numkb.kb.codes import show_values
from numkb.reports.figures.canvas import GREEN, GREY, ORANGE
from numkb.reports.figures.section import Lineage, Section
from numkb.reports.figures.tree import Branch, draw_trees
from numkb.storage.arrays import Array
from numkb.storage.manifest import Version
from numkb.storage.subgraph import Subgraph
from numkb.storage.tables import parts, scan_table
from numkb.text.formatting import cut
from numkb.text.markdown import plain

HOPS, TOPICS = 4, 2
RELATIONS, BYSTANDERS, RIVALS = 4, 2, 6
"""The most relations drawn from a topic, and the most entities drawn beside the way and at its end."""


def example(version: Version, lineage: Lineage) -> Iterator[Section]:
    files = parts(version / "subgraphs")
    if not files or not (row := _chosen(scan_table(files[0]), scan_table(lineage["questions"] / "questions.parquet"))):
        return
    lists = {name: np.array(row[name], int) for name in Subgraph.__annotations__ if name not in ("topics", "values")}
    subgraph = Subgraph(topics=row["topics"], values=np.array(row["values"]), **lists)
    catalogue = Catalogue(lineage["normalise"])
    measured, values = _values(subgraph, row["attribute"], catalogue)
    parents, steps = _shortest_ways(subgraph, row["path"] or [])
    is_answer = np.isin(subgraph.nodes, row["answer_ids"])
    way = list(np.flatnonzero(is_answer & (parents >= 0))[:1])
    while way and parents[way[-1]] >= 0:
        way.append(parents[way[-1]])
    pruned = _Pruned(subgraph, catalogue, parents, steps, is_answer, way, values)
    topics = sorted(range(subgraph.topics), key=lambda topic: topic not in way)[:TOPICS]
    trees = [pruned.entity(topic) for topic in topics]
    note = (
        f"“{plain(cut(row['question'], 200))}”\n\nA few of its {len(subgraph.nodes):,} entities and "
        f"{len(subgraph.heads):,} edges. Topics are orange. Answers, and a shortest way to one, are green."
    )
    if any(leaf.remark for tree in trees for leaf in tree.leaves):
        note += f" The numbers are values of “{plain(cut(measured, 60))}”."
    yield Section("An example subgraph", note, draw_trees(trees))


def _chosen(subgraphs: pl.LazyFrame, questions: pl.LazyFrame) -> dict[str, Any] | None:
    """At best, a large subgraph that holds its answer, of a question that ranks its candidates by a value."""
    asked = questions.select("source", "id", "question", "answer_ids", "winner_ids", "attribute", "path")
    merits = [
        pl.col("nodes").list.set_intersection("answer_ids").list.len() > 0,
        pl.col("attributes").list.contains(pl.col("attribute")) & (pl.col("winner_ids") == pl.col("answer_ids")),
        pl.col("nodes").list.len(),
    ]
    rows = subgraphs.filter(pl.col("topics") > 0).join(asked, on=["source", "id"], maintain_order="left")
    best = rows.sort(merits, descending=True, nulls_last=True, maintain_order=True).head(1).collect()
    return best.row(0, named=True) if best.height else None


def _values(subgraph: Subgraph, ranked_by: int | None, catalogue: Catalogue) -> tuple[str, dict[int, str]]:
    """The name of the question's attribute, or else of the nearest one, and its value at each place."""
    if not len(subgraph.attributes):
        return "", {}
    group = np.argmax(subgraph.attributes == ranked_by)
    attribute, name, unit = catalogue.attributes.select("id", "name", "unit").row(int(subgraph.attributes[group]))
    held = subgraph.value_groups == group
    shown = show_values(catalogue.version / "values", attribute, unit, subgraph.values[held].tolist())
    return name, dict(zip(subgraph.value_nodes[held].tolist(), shown, strict=True))


def _shortest_ways(subgraph: Subgraph, preferred: list[int]) -> tuple[Array, Array]:
    """Each node's parent on a shortest way from a topic, or -1, and the step from it: a preferred one if any."""
    sources, steps, targets = subgraph.both_ways()
    order = np.argsort(~np.isin(steps, preferred), kind="stable")
    parents, arrivals = np.full((2, len(subgraph.nodes)), -1)
    reached = np.arange(len(subgraph.nodes)) < subgraph.topics
    for _ in range(HOPS):
        edges = order[reached[sources[order]] & ~reached[targets[order]]]
        new, first = np.unique(targets[edges], return_index=True)
        parents[new], arrivals[new], reached[new] = sources[edges[first]], steps[edges[first]], True
    return parents, arrivals


@dataclass(frozen=True)
class _Pruned:
    subgraph: Subgraph
    catalogue: Catalogue
    parents: Array
    steps: Array
    is_answer: Array
    way: list[int]
    """The places from one answer back to its topic."""
    values: dict[int, str]

    def entity(self, place: int) -> Branch:
        is_topic, lit = place < self.subgraph.topics, place in self.way or self.is_answer[place]
        name = self.catalogue.name(int(self.subgraph.nodes[place]))
        branch = Branch(name, True, ORANGE if is_topic else GREEN if lit else GREY)
        if is_topic or place in self.way[1:]:
            children = sorted(np.flatnonzero(self.parents == place).tolist(), key=lambda child: child not in self.way)
            for step in list(dict.fromkeys(self.steps[children].tolist()))[: RELATIONS if is_topic else 1]:
                branch.children.append(self.relation(step, [each for each in children if self.steps[each] == step]))
        elif place in self.values:
            branch.remark = f"  ·  {self.values[place]}"
        return branch

    def relation(self, step: int, places: list[int]) -> Branch:
        name = self.catalogue.relations["name"][step // 2]
        shown = places[: RIVALS if places[0] in self.way[:1] else BYSTANDERS]
        children = [self.entity(place) for place in shown]
        if len(places) > len(shown):
            children.append(Branch(f" and {len(places) - len(shown):,} more", False))
        text, remark = (f"← {name}", "") if step % 2 else (name, " →")
        return Branch(text, False, GREEN if places[0] in self.way else GREY, remark, children)
