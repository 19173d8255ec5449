"""Accuracy on GeoQuery, whose questions people wrote, after a short run. Its test questions are never read."""

import polars as pl
import pytest

from numkb import Model
from tests.helpers import Built, json_lines, shared, write_questions

SHORT = {
    "subgraphs": {"nodes": 60},
    "transformer": {"epochs": 4},
    "reasoner": {"epochs": 5, "dim": 32, "learning_rate": 0.006},
    "plugin": {"epochs": 4, "learning_rate": 0.006},
    "planner": {"enabled": True},
    "tuning": {"epochs": 1, "beam": 4},
}
FLOORS = {
    "reasoner, Hits@1": 52,  # 58.8 to 64.7
    "reasoner, F1": 36,  # 41.8 to 49.7
    "plug-in, Hits@1": 67,  # 72.3 to 78.2
    "plug-in, F1": 45,  # 50.3 to 57.3
    "plug-in on superlatives, Hits@1": 54,  # 59.7 to 74.2
    "planner, Hits@1": 79,  # 85.0
    "planner, F1": 78,  # 84.2
    "planner on superlatives, Hits@1": 69,  # 79.0
    "planner without topics, Hits@1": 80,  # 86.6
    "topics linked exactly": 86,  # 90.8 to 96.1
    "subgraphs with an answer": 94,  # 95.0
    "answers in subgraphs": 90,  # 91.0
}
"""In %, each beside its score, or range over four seeds. Another CPU's rounding changes a run as much as a seed."""


def questions(split):
    names = (f"geoquery/{split}.jsonl", f"geoquery/{split}_other.jsonl")
    return [row for name in names for row in json_lines(shared(name).read_text("utf-8"))]


def run(folder, seed=0):
    """Every fourth training question is held out, and is scored along with the dev questions."""
    train = questions("train")
    splits = {"train": [row for at, row in enumerate(train) if at % 4], "dev": questions("dev"), "test": train[::4]}
    (folder / "questions").mkdir(exist_ok=True)
    for split, rows in splits.items():
        write_questions(folder / "questions" / f"{split}.jsonl", rows)
    given = {"path": str(folder / "questions"), "generated": 0}
    return Built(folder, shared("geoquery/kb.nt"), "evaluate", seed=seed, questions=given, **SHORT)


def accuracy(built):
    predictions = built.table("evaluate", "predictions.parquet").filter(source="given")
    with_entities, superlative = pl.col("gold").list.len() > 0, pl.col("kind") == "superlative"
    scored = {
        "reasoner": predictions.filter(with_entities, model="reasoner"),
        "plug-in": predictions.filter(with_entities, model="plugin"),
        "plug-in on superlatives": predictions.filter(superlative, model="plugin"),
        "planner": predictions.filter(model="planner"),
        "planner on superlatives": predictions.filter(superlative, model="planner"),
        "planner without topics": predictions.filter(model="planner without topics"),
    }
    measures = {"Hits@1": "hit", "F1": "f1"}
    return {
        f"{name}, {shown}": rows[column].mean() for name, rows in scored.items() for shown, column in measures.items()
    }


def coverage(built):
    asked = built.table("questions", "questions.parquet").join(built.table("subgraphs", "subgraphs"), ["source", "id"])
    held = [
        len(set(answers) & set(nodes)) / len(set(answers))
        for answers, nodes in asked.select("answer_ids", "nodes").rows()
        if answers
    ]
    return {"subgraphs with an answer": sum(map(bool, held)) / len(held), "answers in subgraphs": sum(held) / len(held)}


def linking(built):
    """A question that names no entity has the USA as its topic, so there is nothing in it to link."""
    model = Model(built.store.root)
    named = [row for row in questions("dev") + questions("train")[::8] if not row["topic_entities"][0].endswith("/usa")]
    found = [{topic.iri for topic in model.ask(row["question"]).topics} for row in named]
    right = sum(topics == set(row["topic_entities"]) for topics, row in zip(found, named, strict=True))
    return {"topics linked exactly": right / len(named)}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return run(tmp_path_factory.mktemp("geoquery"))


@pytest.fixture(scope="module")
def measured(built):
    return {name: 100 * share for name, share in (accuracy(built) | coverage(built) | linking(built)).items()}


@pytest.mark.parametrize("name", FLOORS)
def test_the_score_stays_above_its_floor(measured, name):
    assert measured[name] >= FLOORS[name]
