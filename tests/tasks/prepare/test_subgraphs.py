import random

import faiss
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from numkb.config.settings import SubgraphSettings
from numkb.download.encoder import encoder_of
from numkb.engine.scheduler import run_steps
from numkb.kb.catalogue import Catalogue
from numkb.kb.embedder import Embedder
from numkb.kb.graph import Graph
from numkb.kb.retrieval.extremes import extremes
from numkb.kb.retrieval.nearest import PIECE, CosineIndex
from numkb.kb.retrieval.pagerank import Walk, rank_nodes
from numkb.kb.retrieval.peers import infer_ranking
from numkb.kb.retrieval.retriever import Retriever
from numkb.storage.subgraph import read_subgraphs
from numkb.tasks.dag import select
from tests.helpers import Built, X, ntriples, world

CITIES = 3000
SIZES = random.Random(0).sample(range(1, 10**7), CITIES)
HUB = [
    *(f"x:city{n} x:country x:hub" for n in range(CITIES)),
    *(f'x:city{n} x:population "{size}"' for n, size in enumerate(SIZES)),
    *(f"x:city{n} rdf:type x:{'Port' if n % 50 == 0 else 'City'}" for n in range(CITIES)),
    *(f"x:city{n} x:twin x:city{n + 1}" for n in range(0, 600, 2)),
    "x:hub x:currency x:coin",
    "x:hub x:continent x:land",
    *("x:hub x:office _:term", "_:term x:holder x:ruler", "x:ruler x:marriage _:m", "_:m x:spouse x:consort"),
    "x:consort x:friend x:stranger",
]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return Built(
        tmp_path_factory.mktemp("subgraphs"), ntriples(*HUB, *world(8)[0]), "subgraphs", questions={"generated": 300}
    )


@pytest.fixture(scope="module")
def retrieve(built):
    catalogue = Catalogue(built["normalise"])
    embedder = Embedder(encoder_of(built.store, built["embed-schema"]), built.store, "cpu")

    def run(question, topic, **options):
        retriever = Retriever(built["graph"].path, built["embed-schema"].path, SubgraphSettings(**options))
        (subgraph,) = retriever.retrieve([question], embedder.encode([question])[0], [catalogue.ids([X + topic])])
        return subgraph, [iri.removeprefix(X) for iri in catalogue.entities(subgraph.nodes)["iri"]]

    return run


@pytest.mark.parametrize("topic", ["hub", "land"])
def test_the_largest_and_smallest_of_a_hubs_neighbours_are_kept_for_each_type(retrieve, topic):
    subgraph, names = retrieve("which is the smallest city", topic, nodes=30)
    ports = SIZES[::50]
    wanted = {f"city{SIZES.index(size)}" for size in (min(SIZES), max(SIZES), min(ports), max(ports))}
    assert wanted <= set(names)
    assert len(names) == 30
    assert {min(SIZES), max(SIZES)} <= set(subgraph.values)


def test_a_hubs_rare_relation_is_not_drowned_by_its_common_one(retrieve):
    assert "coin" in retrieve("tell me about it", "hub", nodes=10)[1]


def test_crossing_a_mediator_is_free(retrieve):
    names = retrieve("who is the ruler married to", "hub")[1]
    assert "consort" in names
    assert "stranger" not in names
    assert "consort" not in retrieve("who is the ruler married to", "hub", hops=1)[1]


@pytest.mark.parametrize(
    ("question", "attribute"),
    [("which town has the most people", "population"), ("the highest town above sea level", "elevation")],
)
def test_the_attribute_nearest_to_the_question_is_kept(built, retrieve, question, attribute):
    subgraph, _ = retrieve(question, "country0", attributes=1)
    assert Catalogue(built["normalise"]).attributes["name"][subgraph.attributes].to_list() == [attribute]


def test_stored_subgraphs_hold_exactly_the_edges_among_their_nodes_and_are_connected(built):
    edges = built.table("normalise", "edges").to_numpy()
    for subgraph in read_subgraphs(built["subgraphs"] / "subgraphs"):
        nodes = subgraph.nodes
        expected = edges[np.isin(edges[:, 0], nodes) & np.isin(edges[:, 2], nodes)]
        found = np.stack([nodes[subgraph.heads], subgraph.relations, nodes[subgraph.tails]], 1)
        assert sorted(found.tolist()) == expected.tolist()
        sources, _, targets = subgraph.both_ways()
        reached = np.arange(len(nodes)) < subgraph.topics
        for _ in range(6):
            reached[targets[reached[sources]]] = True
        assert reached.all()
        assert len(set(nodes)) == len(nodes) <= 40


def test_two_runs_give_the_same_files(built):
    assert (
        run_steps(built.settings, built.store, select(only="subgraphs"))["subgraphs"].version
        == built.outcomes["subgraphs"].version
    )


def test_an_answers_peers_are_worked_out_from_the_subgraph(retrieve):
    subgraph, names = retrieve("the largest town", "country0")
    towns = [iri.removeprefix(X) for iri in world(8)[1][X + "country0"]]
    question = {"question": "the largest town", "path": None, "answer_ids": [subgraph.nodes[names.index(towns[-1])]]}
    ranking = infer_ranking(subgraph, question)
    assert {names[place] for place in np.flatnonzero(ranking.peers)} == set(towns)
    assert ranking.largest
    assert infer_ranking(subgraph, question | {"answer_ids": [-1]}) is None


@settings(max_examples=30)
@given(st.sets(st.tuples(st.integers(0, 11), st.integers(0, 2), st.integers(0, 11)), min_size=30, max_size=60))
def test_the_push_agrees_with_power_iteration(edges):
    both = sorted({(h, 2 * r, t) for h, r, t in edges} | {(t, 2 * r + 1, h) for h, r, t in edges})
    source, step, target = np.array(both, np.int32).T
    starts = np.flatnonzero(np.diff(source * 6 + step, prepend=-1))
    rows, none = np.searchsorted(source[starts], np.arange(13)), np.zeros(0, np.int32)
    empty = np.zeros(13, np.int64)
    graph = Graph(
        rows,
        step[starts],
        np.append(starts, len(both)),
        target.copy(),
        empty,
        none,
        np.zeros(0),
        empty,
        none,
        np.zeros(12, bool),
    )
    weights, topic = np.array([1.0, 2.0, 4.0]), source[:1]
    sizes = np.diff(graph.group_start)
    moves = np.zeros((12, 12))
    np.add.at(moves, (source, target), weights[step >> 1] / np.repeat(sizes, sizes))
    moves /= moves.sum(1, keepdims=True).clip(1e-9)
    exact = np.linalg.solve(np.eye(12) - 0.2 * moves.T, np.eye(12)[topic[0]])
    walk = Walk.over(graph)
    reached, best = rank_nodes(graph, walk, topic, weights, size=3, hops=12, restart=0.8)
    assert walk.score[:reached] == pytest.approx(exact[walk.node[:reached]], abs=0.02)
    assert walk.score[best].tolist() == pytest.approx(sorted(walk.score[:reached])[::-1][:3], rel=1e-4)


def test_a_hub_with_millions_of_edges_is_sampled_and_its_extremes_are_exact():
    leaves, none = 3_000_000, np.zeros(0, np.int32)
    values = np.random.default_rng(0).permutation(leaves).astype(float)
    graph = Graph(
        node_groups=np.arange(leaves + 2),
        group_edge_type=np.r_[1, np.zeros(leaves)].astype(np.int32),
        group_start=np.r_[0, np.arange(leaves, 2 * leaves + 1)],
        neighbour=np.r_[1 : leaves + 1, np.zeros(leaves)].astype(np.int32),
        node_values=np.r_[0, 0 : leaves + 1],
        value_attribute=np.zeros(leaves, np.int32),
        value=values,
        node_types=np.zeros(leaves + 2, np.int64),
        type=none,
        mediator=np.zeros(leaves + 1, bool),
    )
    hub, leaf, weights = np.array([0], np.int32), np.array([7], np.int32), np.ones(1)
    for topic in (hub, leaf):
        reached, best = rank_nodes(graph, Walk.over(graph), topic, weights, size=200, hops=2, restart=0.8)
        assert len(best) == 200 <= reached <= 2002
    passed, found = extremes(graph, hub, weights, np.zeros(1, np.int32), 1).T
    assert values[found[passed < 0] - 1].tolist() == [leaves - 1, 0]


def test_the_whole_pipeline_on_a_tiny_untyped_kb(build):
    statements = [each for n in range(5) for each in (f"x:c{n} x:in x:hub", f'x:c{n} x:size "{n}"')]
    built = build(ntriples(*statements), "evaluate", questions={"generated": 40})
    questions = built.table("questions", "questions.parquet")
    ordinal = questions.filter(kind="ordinal")
    assert {tuple(answers) for answers in ordinal["answers"]} == {(X + "c0",), (X + "c4",)}
    assert built.counts("train-plugin")["with known peers"] == ordinal.filter(split="train").height > 0
    assert built.counts("subgraphs")["share of answers %"] == 100


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
@pytest.mark.parametrize("size", [5, PIECE + 5])
def test_faiss_ranks_every_entry_by_its_cosine(tmp_path, size, device):
    entries, questions = np.split(np.random.default_rng(0).normal(size=(size + 3, 8)).astype(np.float32), [size])
    (index := faiss.IndexFlatIP(8)).add(entries)
    faiss.write_index(index, str(tmp_path / "index"))
    nearest = CosineIndex(tmp_path / "index", device)
    if device == "cuda" and not nearest.on_gpu:
        pytest.skip("faiss-gpu is not installed, or sees no GPU")
    cosines, ids = nearest.ranked(questions)
    assert (np.sort(ids) == np.arange(size)).all() and (np.diff(cosines) <= 0).all()
    np.testing.assert_allclose(cosines, np.take_along_axis(questions @ entries.T, ids, 1), atol=1e-4)
