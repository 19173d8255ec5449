"""Training the base model, on a small corpus in Spider's layout whose gold answers come from SQLite."""

import gzip
import json
import sqlite3
from dataclasses import asdict

import numpy as np
import pytest
import torch

from numkb.answering.base_model.answerer import BaseModelAnswerer
from numkb.answering.base_model.explanation import explained
from numkb.answering.base_model.grammar import query_of
from numkb.answering.base_model.parser import Parser
from numkb.answering.base_model.tensors import Tensoriser
from numkb.answering.base_model.weights import load
from numkb.answering.metrics import is_exact
from numkb.kb.relational.database import Database
from numkb.models.trainer import Session
from numkb.tasks.pretrain.base_model.build import build
from numkb.tasks.pretrain.base_model.calibration import least_confidence
from numkb.tasks.pretrain.base_model.corpus import kbs_of, translated
from numkb.tasks.pretrain.base_model.training import Batches, Schedule, removals
from tests.helpers import SMALL, term

TABLES = {
    "port": (["id", "name", "depth"], [(1, "Aberdeen", 9), (2, "Bergen", 14), (3, "Cork", 11)]),
    "boat": (
        ["id", "name", "flag", "crew", "home"],
        [(1, "Tern", "Wales", 4, 1), (2, "Skua", "Malta", 7, 1), (3, "Gannet", "Malta", 12, 2)],
    ),
}
JOINED = "FROM port AS p JOIN boat AS b ON b.home = p.id"
CASES = {
    "How many boats are there?": ("SELECT count(*) FROM boat", "count of boat"),
    "Name the deepest port.": (
        "SELECT name FROM port ORDER BY depth DESC LIMIT 1",
        "port name | the highest depth of port",
    ),
    "What crews do boats from Malta have?": (
        'SELECT crew FROM boat WHERE flag = "Malta"',
        'crew of boat | where flag of boat = "Malta"',
    ),
    "Which ports have at least two boats?": (
        f"SELECT p.name {JOINED} GROUP BY b.home HAVING count(*) > 1",
        "port name | boat —home→ port | where count of boat >= 2 | for each port",
    ),
    "Which ports have no boats?": (
        f"SELECT name FROM port EXCEPT SELECT p.name {JOINED}",
        "port name | where port not in (port; boat —home→ port)",
    ),
    "Which boats have a crew between 5 and 20, and 'ann' in their name?": (
        "SELECT name FROM boat WHERE crew BETWEEN 5 AND 20 AND name LIKE '%ann%'",
        'boat name | where crew of boat >= 5 | where crew of boat <= 20 | where boat name contains "ann"',
    ),
    "Which boats fly the flag of Wales or have a crew over 10?": (
        "SELECT name FROM boat WHERE flag = 'Wales' UNION SELECT name FROM boat WHERE crew > 10",
        'boat name | where flag of boat = "Wales" or crew of boat > 10',
    ),
    "Which ports are deeper than average?": (
        "SELECT name FROM port WHERE depth > (SELECT avg(depth) FROM port)",
        "port name | where depth of port > (mean depth of port)",
    ),
    "What is twice each depth?": ("SELECT 2 * depth FROM port", None),
}


def triples():
    for table, (columns, rows) in TABLES.items():
        for row in rows:
            subject = f"<http://example.org/sea/{table}/{row[0]}>"
            yield f"{subject} {term('rdf:type')} <http://example.org/sea/{table}> ."
            for column, cell in zip(columns, row, strict=True):
                predicate = term("rdfs:label") if column == "name" else f"<http://example.org/sea/{table}#{column}>"
                value = term(f'"{cell}"' + "^^xsd:integer" * isinstance(cell, int))
                value = f"<http://example.org/sea/port/{cell}>" if column == "home" else value
                yield f"{subject} {predicate} {value} ."


def questions():
    sql = sqlite3.connect(":memory:")
    for table, (columns, rows) in TABLES.items():
        sql.execute(f"CREATE TABLE {table} ({', '.join(columns)})")
        sql.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})", rows)
    for question, (query, _) in CASES.items():
        cells = [cell for (cell,) in sql.execute(query)]
        yield {"question": question, "sql": query, "texts" if isinstance(cells[0], str) else "values": cells}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    data = tmp_path_factory.mktemp("corpus")
    columns = [[number, name] for number, (names, _) in enumerate(TABLES.values()) for name in names]
    schema = {"db_id": "sea", "table_names_original": list(TABLES), "column_names_original": columns}
    files = {"tables.json": [json.dumps([schema])]}
    for split in ("train", "dev"):
        (data / split / "sea").mkdir(parents=True)
        files |= {f"{split}/sea/kb.nt": triples(), f"{split}/sea/questions.jsonl": map(json.dumps, questions())}
    for name, lines in files.items():
        (data / f"{name}.gz").write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))
    return data, tmp_path_factory.mktemp("work")


@pytest.fixture(scope="module")
def examples(corpus):
    return dict(zip(CASES, translated(corpus[0], "train", corpus[1]), strict=True))


@pytest.fixture(scope="module")
def built(corpus):
    out, session = corpus[1] / "model", Session(0, lambda *_: None)
    build(*corpus, out, SMALL["encoder"]["name"], Schedule(16, 16, 4, 1e-3), session, print)
    return out


@pytest.mark.parametrize("question", CASES)
def test_sql_becomes_the_query_that_says_the_same(examples, question):
    said = [
        " | ".join(explained(each.reader.database, query_of(each.reader.database, each.reading, each.actions)))
        for each in examples[question]
    ]
    assert said == list(filter(None, [CASES[question][1]]))


def test_taking_away_what_a_question_needs_marks_the_words_that_ask_for_it(examples):
    (example,) = examples["What crews do boats from Malta have?"]
    found = [
        (
            [example.reader.database.name(column) for column in each.columns],
            [example.reading.words[at].text for at in each.words],
        )
        for each in removals(example)
    ]
    assert found == [(["crew"], ["crews"]), (["flag"], ["malta"]), ([], ["malta"])]


def test_a_saved_model_has_learnt_its_questions(corpus, built):
    (kb,) = kbs_of(corpus[0], "dev", corpus[1])
    replies = BaseModelAnswerer(Database(kb.version), Parser(built)).predict(list(CASES), [])
    right = [is_exact(reply["readings"][0], gold) for reply, gold in zip(replies, kb.questions, strict=True)]
    assert sum(right) >= 6
    assert len(asdict(load(built)[0])["calibration"]) > 1


def test_decoding_step_by_step_scores_as_training_does_in_a_padded_batch(examples, built):
    _, model, tokenizer = load(built)
    batches, chosen = Batches(Tensoriser(tokenizer)), [each[0] for each in examples.values() if each]
    whole, alone = batches.plain(chosen), batches.plain(chosen[3:4])
    with torch.no_grad():
        expected = model(model.encode(whole.inputs), whole.actions.clamp(min=0))[3]
        encoded, state = model.encode(alone.inputs), None
        for step in range(alone.actions.shape[1]):
            scores, state = model.step(encoded, alone.actions[:, : step + 1], state, [0])
            torch.testing.assert_close(scores[0], expected[step, : scores.shape[1]], atol=1e-3, rtol=1e-3)


def test_the_threshold_is_the_lowest_that_keeps_answers_right_enough():
    confidences = np.linspace(0.99, 0.6, 14)
    assert least_confidence(confidences, np.array([1] * 4 + [0] + [1] * 5 + [0] * 4)) == confidences[9]
    assert least_confidence(confidences - 0.4, np.ones(14)) == 0.5
    assert least_confidence(confidences, np.zeros(14)) == 1
