import polars as pl
import pytest

from numkb.answering.metrics import judge, same_values
from numkb.reports.scoring import score
from numkb.storage.store import Store
from numkb.storage.tables import read_table


def test_judging_one_question():
    assert judge([1, 2], [2, 3, -1]) == (False, pytest.approx(0.4))
    assert judge([2], [2]) == (True, 1)
    assert judge([], [2]) == judge([1], []) == judge([], []) == (False, 0)


def test_values_are_judged_as_sets():
    assert same_values([2, 1, 1.0000001], [1, 2])
    assert not any([same_values([1], [1, 2]), same_values([1.00001], [1]), same_values([], [])])


def test_a_question_whose_answer_was_not_retrieved_still_counts():
    results = [judge([1], [1])] * 3 + [judge([1], [2]), judge([], [2])]
    labels = {"split": "test", "source": "given", "model": "plugin", "kind": ["a", "a", "b", "b", None]}
    labels["exact"] = [True, False, False, False, False]
    rows = score(pl.DataFrame(labels | {"hit": [hit for hit, _ in results], "f1": [f1 for _, f1 in results]}))
    assert [(row["kind"], row["hits"], row["questions"]) for row in rows] == [("all", 3, 5), ("a", 2, 2), ("b", 1, 2)]
    interval = [rows[0][f"hits_at_1{end}"] for end in ("_low", "", "_high")]
    assert interval == pytest.approx([23.07, 60, 88.24], abs=0.01)
    assert [row["exact"] for row in rows] == [20, 50, 0]
    assert rows[0]["f1_low"] < rows[0]["f1"] < rows[0]["f1_high"]


def test_the_plugin_answers_ordinal_questions_that_the_reasoner_cannot(trained):
    scores = read_table(Store(trained.folder / ".numkb").current("evaluate") / "scores.parquet").filter(split="test")
    ordinal = dict(scores.filter(source="generated", kind="ordinal").select("model", "hits_at_1").rows())
    assert ordinal["plugin"] >= ordinal["reasoner"] + 25
    given = scores.filter(source="given", kind="all", model="plugin")
    assert given.select("hits", "questions").row(0) == (4, 5)  # The fifth answer is not in the KB.
