"""The records are model-written, in the layouts that GrailQA, KQA Pro and LC-QuAD document."""

import json

import pytest

from numkb.errors import NumkbError
from numkb.io.questions.files import read_questions
from numkb.io.questions.splits import split_of

FB, WD = "http://rdf.freebase.com/ns/", "http://www.wikidata.org/entity/"


@pytest.fixture
def read(tmp_path):
    def read(name, *records, gold=True):
        (tmp_path / name).write_text(json.dumps(records))
        return read_questions([(split_of(name), tmp_path / name)], gold)

    return read


def test_grailqa(read):
    nodes = [{"node_type": "class", "id": "geography.river"}, {"node_type": "entity", "id": "m.0a"}]
    record = {"qid": 21, "question": "longest river?", "function": "argmax", "graph_query": {"nodes": nodes}}
    entity, value = (
        {"answer_type": kind, "answer_argument": text} for kind, text in [("Entity", "m.0b"), ("Value", "3")]
    )
    first, second = read(
        "grailqa_v1.0_dev.json",
        record | {"answer": [entity]},
        record | {"qid": 22, "function": "count", "answer": [value]},
    )
    assert (first.id, first.topics, first.answers, first.kind, first.split) == (
        21,
        [FB + "m.0a"],
        [FB + "m.0b"],
        "ordinal",
        "dev",
    )
    assert (second.values, second.kind) == ([3], "count")
    assert read("grailqa_v1.0_test_public.json", {"qid": 1, "question": "what?"}, gold=False)[0].text == "what?"


def test_kqa_pro(read):
    record = {"question": "How many?", "choices": ["1"], "sparql": "", "program": [{"function": "Count"}]}
    count, truth, name = read("val.json", *(record | {"answer": each} for each in ("12", "yes", "Lima")))
    assert (count.id, count.values, count.kind) == ("dev-1", [12], "Count")
    assert (json.loads(truth.extra)["boolean"], json.loads(name.extra)["literal_answers"]) == (True, ["Lima"])


def test_lc_quad(read):
    first = {
        "_id": "7",
        "corrected_question": "Who built it?",
        "sparql_query": "SELECT ?x { <http://x/a> <http://x/p> ?x }",
    }
    second = {"uid": 8, "question": None, "NNQT_question": "What is {height} of {Ada}", "answer": []}
    second["sparql_wikidata"] = "SELECT ?x WHERE { wd:Q1 p:P2048 ?s . ?s ps:P2048 ?x . ?x wdt:P31 wd:Q5 }"
    asked = [(each.id, each.text, each.topics) for each in read("any.json", first, second, gold=False)]
    assert asked == [("7", "Who built it?", ["http://x/a"]), (8, "What is height of Ada", [WD + "Q1"])]
    assert read("train-data.json", first | {"answers": ["http://x/b"]})[0].answers == ["http://x/b"]
    with pytest.raises(NumkbError, match="item 1: LC-QuAD is published without answers"):
        read("train-data.json", first)
