"""Rankings on the way and by a count: their questions, labels, values and evidence."""

import json

import numpy as np
import pytest

from numkb import Model
from numkb.answering.reasoner.counting import Counter
from numkb.answering.reasoner.examples import load_examples
from numkb.kb.catalogue import Catalogue
from numkb.kb.graph import Graph
from numkb.kb.retrieval.peers import infer_ranking
from numkb.text.determiners import counted_type, direction
from tests.helpers import Built, X, ntriples, world, write_questions

STATEMENTS, TOWNS = world()
STATEMENTS += [f"{country.replace(X, 'x:')} x:capital {towns[0].replace(X, 'x:')}" for country, towns in TOWNS.items()]
STATEMENTS += [f"{country.replace(X, 'x:')} x:locatedIn x:earth" for country in TOWNS]
AREAS = {X + each.split()[0][2:]: int(each.split('"')[1]) for each in STATEMENTS if " x:area " in each}
LARGEST = max(AREAS, key=AREAS.get)
ASKED = {
    "what is the capital of the largest country": [TOWNS[LARGEST][0]],
    "which country has the most towns": [each for each in TOWNS if len(TOWNS[each]) == max(map(len, TOWNS.values()))],
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ranking")
    rows = [
        {
            "id": f"{copy} {text}",
            "question": text,
            "topic_entities": [X + "earth"],
            "answers": answers,
            "split": "train",
        }
        for copy in range(15)  # So that the model surely learns them.
        for text, answers in ASKED.items()
    ]
    questions = {"path": str(write_questions(folder / "questions.jsonl", rows))}
    return Built(folder, ntriples(*STATEMENTS), "evaluate", questions=questions, subgraphs={"nodes": 80})


def asked(built, row):
    table, examples = load_examples(built.store.lineage(built["subgraphs"]))
    iris = Catalogue(built["normalise"]).entities(examples[row].subgraph.nodes)["iri"].to_numpy()
    return table.row(row, named=True), examples[row], iris


def test_generated_nested_questions_go_a_step_on_from_the_winner(built):
    table, catalogue = built.table("questions", "questions.parquet"), Catalogue(built["normalise"])
    rows = [row for row in table.filter(kind="nested").to_dicts() if "capital of the" in row["question"]]
    assert len(rows) >= 3
    for row in rows:
        (winner,) = catalogue.entities(row["winner_ids"])["iri"]
        assert row["answers"] == TOWNS[winner][:1], json.dumps(row)
        if row["topic_entities"] == [X + "earth"]:
            assert winner == (max if direction(row["question"]) > 0 else min)(AREAS, key=AREAS.get)


def test_the_ranking_on_the_way_is_inferred_from_the_answer(built):
    question, example, iris = asked(built, 0)
    ranking = infer_ranking(example.subgraph, question)
    assert (set(iris[ranking.peers]), list(iris[ranking.winners]), ranking.largest) == (set(TOWNS), [LARGEST], True)


def test_neighbours_are_counted_in_the_whole_kb_and_once_each(built):
    _, example, iris = asked(built, 1)
    graph = Counter(Graph.load(built["graph"].path), Catalogue(built["normalise"]))(example).subgraph
    counts = dict(zip(iris[graph.value_nodes], graph.values, strict=True))
    assert {country: counts[country] for country in TOWNS} == {country: len(each) for country, each in TOWNS.items()}
    assert np.isin(np.concatenate(list(TOWNS.values())), iris).mean() < 0.5


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("which borders the most other countries", 0),
        ("which has the fewest cities", 2),
        ("which has the largest number of capital cities", 1),
        ("which has the most episodes", None),
        ("the most populous of the cities", None),
        ("which has the most inhabitants", None),
    ],
)
def test_what_is_counted(text, expected):
    assert counted_type(text, ["country", "capital city", "city", "episode"], ["number of episodes"]) == expected


def test_the_evidence_names_the_winner_or_the_count(built):
    model = Model(built.store.root)
    onward, counted = (model.ask(text, [X + "earth"])[0] for text in ASKED)
    assert [onward.iri in answers or counted.iri in answers for answers in ASKED.values()] == [True, True]
    assert (onward.evidence.entity, onward.evidence.attribute) == (LARGEST.replace(X + "country", "Land"), "area")
    assert f" {onward.evidence.entity} —capital→ " in onward.path
    assert (counted.evidence.attribute, counted.evidence.value) == ("linked towns", len(TOWNS[counted.iri]))
