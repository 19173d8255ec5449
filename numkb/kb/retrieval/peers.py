"""Works out, from a training question's answer, which entities it was ranked among. Never used when predicting."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from numkb.storage.arrays import Array
from numkb.storage.subgraph import Subgraph
from numkb.text.determiners import direction

LONGEST_PATH = 2
LEAST_PEERS = 10
"""Among fewer, some winner would often lead to the answers by chance."""


@dataclass(frozen=True)
class Ranking:
    peers: Array
    """A mask over the subgraph's nodes."""
    winners: Array
    """The answers, unless those lie one step on from the winners."""
    groups: list[int]
    """The places in the subgraph of the attributes by which they win, nearest to the question first."""
    largest: bool
    """Whether they have the largest value of the first of them."""


def infer_ranking(subgraph: Subgraph, question: Mapping[str, Any]) -> Ranking | None:
    """A path and a type that lead to the answer and to others, among which the answer has an extreme value.

    A generated question says which they are. Otherwise the shortest path wins, and then the most peers.
    `question` is a row of the questions table.
    """
    answers = np.isin(subgraph.nodes, question["answer_ids"])
    if not answers.any():
        return None
    edges = subgraph.both_ways()
    topics = np.arange(len(subgraph.nodes)) < subgraph.topics
    if question["path"] is not None:
        peers = topics
        for step in question["path"]:
            peers = _follow(edges, peers, step) & ~topics
        winners = np.isin(subgraph.nodes, question["winner_ids"] or question["answer_ids"])
        peers = _typed(subgraph, peers, question["answer_type"]) | winners
        groups = np.flatnonzero(subgraph.attributes == question["attribute"]).tolist()
        return _ranking(subgraph, peers, winners, groups, 0)

    types = np.unique(subgraph.types[answers[subgraph.typed_nodes]]).tolist() or [None]
    groups, wanted = list(range(len(subgraph.attributes))), direction(question["question"])
    sets = [topics]
    for length in range(1, LONGEST_PATH + 1):
        sources, steps, targets = edges
        ends = answers if length == LONGEST_PATH else ~topics
        sets = [
            _follow(edges, nodes, step) & ~topics
            for nodes in sets
            for step in np.unique(steps[nodes[sources] & ends[targets]])
        ]
        candidates = [_typed(subgraph, nodes, type_) for nodes in sets if nodes[answers].all() for type_ in types]
        rankings = [_ranking(subgraph, peers, answers, groups, wanted) for peers in candidates]
        found = [each for each in rankings if each.groups]
        if not found and length == 1:
            found = list(_on_the_way(subgraph, sets, answers, wanted))
        if found:
            return max(found, key=lambda ranking: int(ranking.peers.sum()))
    return None


def _on_the_way(subgraph: Subgraph, sets: list[Array], answers: Array, wanted: int) -> Iterator[Ranking]:
    """Rankings of one of these sets, from whose only winner one relation leads to exactly the answers."""
    sources, steps, targets = edges = subgraph.both_ways()
    types = [None, *np.unique(subgraph.types[answers[subgraph.typed_nodes]]).tolist()]
    pairs, counts = np.unique(np.stack([sources, steps])[:, answers[targets]], axis=1, return_counts=True)
    for node, step in pairs[:, counts >= answers.sum()].T.tolist():
        winner = np.arange(len(answers)) == node
        reached = _follow(edges, winner, step)
        if any((_typed(subgraph, reached, type_) == answers).all() for type_ in types):
            kinds = subgraph.types[subgraph.typed_nodes == node].tolist() or [None]
            for peers in (_typed(subgraph, nodes, type_) for nodes in sets if nodes[node] for type_ in kinds):
                ranking = _ranking(subgraph, peers, winner, list(range(len(subgraph.attributes))), wanted)
                if ranking.groups and peers.sum() >= LEAST_PEERS:
                    yield ranking


def _follow(edges: tuple[Array, Array, Array], nodes: Array, step: int) -> Array:
    sources, steps, targets = edges
    return np.bincount(targets[(steps == step) & nodes[sources]], minlength=len(nodes)) > 0


def _typed(subgraph: Subgraph, nodes: Array, type_: int | None) -> Array:
    if type_ is None:
        return nodes
    typed: Array = np.bincount(subgraph.typed_nodes[subgraph.types == type_], minlength=len(nodes)) > 0
    return nodes & typed


def _ranking(subgraph: Subgraph, peers: Array, answers: Array, groups: list[int], wanted: int) -> Ranking:
    wins: dict[int, bool] = {}
    for group in groups:
        held = (subgraph.value_groups == group) & peers[subgraph.value_nodes]
        values, is_answer = subgraph.values[held], answers[subgraph.value_nodes[held]]
        if is_answer.any() and not is_answer.all():
            for sign in [wanted] if wanted else [1, -1]:
                if ((sign * values == (sign * values).max()) == is_answer).all():
                    wins[group] = sign > 0
    return Ranking(peers, answers, list(wins), next(iter(wins.values()), True))
