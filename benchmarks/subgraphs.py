"""`subgraphs` beside NSM's procedure in sets and scipy: python -m benchmarks.subgraphs DUMP [QUESTIONS]

With no questions, generated ones are used. Neither side's time includes loading the graph or embedding.
"""

import sys
from collections import defaultdict
from tempfile import TemporaryDirectory

import numpy as np
from scipy import sparse

from benchmarks.measure import seconds
from numkb.config.settings import PullSettings, QuestionSettings, Settings, SubgraphSettings
from numkb.engine.runner import run_step
from numkb.engine.scheduler import run_steps
from numkb.kb.vectors import QuestionVectors, SchemaVectors
from numkb.storage.manifest import Version
from numkb.storage.store import Store
from numkb.storage.subgraph import read_subgraphs
from numkb.storage.tables import read_table
from numkb.tasks.dag import DAG, select

GENERATED = 2400
PEER_QUESTIONS = 300
"""The peer takes an evenly spaced sample, and coverage is compared on that sample."""
Fact = tuple[int, int, int]


class Peer:
    """Two hops with mediators free, PageRank on the symmetrised graph, the top nodes, their facts and values."""

    def __init__(self, versions: dict[str, Version], settings: SubgraphSettings, both_directions: bool) -> None:
        kb, self.settings = versions["normalise"], settings
        self.facts: dict[int, set[Fact]] = defaultdict(set)
        for fact in read_table(kb / "edges").iter_rows():
            for node in (fact[0], fact[2]) if both_directions else (fact[0],):
                self.facts[node].add(fact)
        self.mediators = set(read_table(kb / "entities").filter("mediator")["id"])
        self.values: dict[int, dict[int, float]] = defaultdict(dict)
        for entity, attribute, value in read_table(kb / "values").filter("counted")[:, :3].iter_rows():
            self.values[entity][attribute] = value
        self.attributes = SchemaVectors.load(versions["embed-schema"]).attributes

    def retrieve(self, topics: list[int], vector: np.ndarray) -> tuple[set[int], list[Fact], list[tuple]]:
        facts: set[Fact] = set()
        seen, frontier = set(topics), set(topics)
        for _ in range(self.settings.hops):
            reached = self._expand(frontier, facts) - seen
            reached |= self._expand(reached & self.mediators, facts)
            frontier, seen = reached - seen - self.mediators, seen | reached
        index = {node: place for place, node in enumerate(seen)}
        ends = [index[head] for head, _, _ in facts], [index[tail] for _, _, tail in facts]
        adjacency = sparse.csr_matrix((np.ones(len(facts)), ends), shape=(len(seen), len(seen)))
        adjacency = adjacency + adjacency.T
        moves = (sparse.diags(1 / np.maximum(1, adjacency.sum(1).A1)) @ adjacency).T
        start = np.zeros(len(seen))
        start[[index[topic] for topic in topics]] = 1 / len(topics)
        scores = start
        for _ in range(20):
            scores, before = self.settings.restart * start + (1 - self.settings.restart) * (moves @ scores), scores
            if np.abs(scores - before).sum() < 1e-5:
                break
        kept = set(np.array(list(index))[np.argsort(-scores)[: self.settings.nodes]].tolist())
        held = list({attribute for node in kept for attribute in self.values[node]})
        best = [held[place] for place in np.argsort(-(self.attributes[held] @ vector))[: self.settings.attributes]]
        values = [(node, each, self.values[node][each]) for node in kept for each in best if each in self.values[node]]
        return kept, [fact for fact in facts if fact[0] in kept and fact[2] in kept], values

    def _expand(self, nodes: set[int], facts: set[Fact]) -> set[int]:
        found = set().union(*(self.facts[node] for node in nodes))
        facts |= found
        return {node for head, _, tail in found for node in (head, tail)}


def coverage(subgraphs: list[set[int]], answers: list[list[int]]) -> str:
    shares = np.array([len(nodes & set(gold)) / len(gold) for nodes, gold in zip(subgraphs, answers, strict=True)])
    size = np.mean([len(nodes) for nodes in subgraphs])
    return f"any answer {np.mean(shares > 0):.1%}, share of answers {shares.mean():.1%}, {size:.0f} nodes"


def main(dump: str, path: str | None = None) -> None:
    questions = QuestionSettings(path=path, generated=0 if path else GENERATED)
    settings = Settings(pull=PullSettings(dumps=[dump]), questions=questions)
    with TemporaryDirectory() as temporary:
        store = Store(temporary)
        ids = {name: each.version for name, each in run_steps(settings, store, select(until="subgraphs")).items()}
        versions = store.lineage(store.current("subgraphs"))
        table = read_table(versions["questions"] / "questions.parquet")
        ours = table.height / seconds(
            lambda: run_step(DAG.under(settings)["subgraphs"], settings, store, ids, force=True), repeats=5
        )
        sample = slice(None, None, max(1, table.height // PEER_QUESTIONS))
        topics, answers = (table[column].to_list()[sample] for column in ("topic_ids", "answer_ids"))
        vectors = QuestionVectors.load(versions["embed-questions"]).sentences[sample]
        found = [set(each.nodes.tolist()) for each in read_subgraphs(versions["subgraphs"] / "subgraphs")[sample]]
        print(f"numkb: {ours:,.0f} questions/s; {coverage(found, answers)}")
        for name, both_directions in [("both directions", True), ("outgoing only", False)]:
            peer, results = Peer(versions, settings.subgraphs, both_directions), []
            theirs = len(topics) / seconds(lambda p=peer, r=results: r.extend(map(p.retrieve, topics, vectors)))
            covered = coverage([nodes for nodes, _, _ in results], answers)
            print(f"peer, {name}: {theirs:,.1f} questions/s; {covered}; numkb is {ours / theirs:.1f} times as fast")


if __name__ == "__main__":
    main(*sys.argv[1:])
