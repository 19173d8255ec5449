"""Rebuilding the base model, from a small corpus in Spider's published layout."""

import json
import shutil
import sqlite3
import zipfile
from contextlib import closing

import numpy as np
import psutil
import pytest
import torch
from safetensors.torch import load_file, save_file

from numkb import Model, NumkbError
from numkb.answering.base_model.folder import WEIGHTS
from numkb.answering.base_model.grammar import query_of
from numkb.answering.base_model.replies.explanation import explained
from numkb.answering.base_model.tensors import Tensoriser
from numkb.answering.base_model.weights import load
from numkb.answering.metrics import is_exact
from numkb.models.bert import from_transformers
from numkb.models.encoder import load_pretrained
from numkb.storage.store import Store
from numkb.tasks.base_model.calibration import least_confidence
from numkb.tasks.base_model.model_written import WRITTEN, written
from numkb.tasks.base_model.spider import databases, examples_of
from numkb.tasks.base_model.training import Batches, losses, removals
from tests.helpers import ENCODER, Built, numkb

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
        'crew of boat | where flag of boat is "Malta"',
    ),
    "Which ports have at least two boats?": (
        f"SELECT p.name {JOINED} GROUP BY b.home HAVING count(*) > 1",
        "port name | boat —home→ port | where count of boat is at least 2 | for each port",
    ),
    "Which ports have no boats?": (
        f"SELECT name FROM port EXCEPT SELECT p.name {JOINED}",
        "port name | where port is not among (port; boat —home→ port)",
    ),
    "Which boats have a crew between 5 and 20, and 'ann' in their name?": (
        "SELECT name FROM boat WHERE crew BETWEEN 5 AND 20 AND name LIKE '%ann%'",
        "boat name | where crew of boat is at least 5 | where crew of boat is at most 20 | "
        'where boat name contains "ann"',
    ),
    "Which boats fly the flag of Wales or have a crew over 10?": (
        "SELECT name FROM boat WHERE flag = 'Wales' UNION SELECT name FROM boat WHERE crew > 10",
        'boat name | where flag of boat is "Wales" or crew of boat is more than 10',
    ),
    "Which ports are deeper than average?": (
        "SELECT name FROM port WHERE depth > (SELECT avg(depth) FROM port)",
        "port name | where depth of port is more than (mean depth of port)",
    ),
    "What is twice each depth?": ("SELECT 2 * depth FROM port", None),
}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """An archive with two copies of the database, and one that no question asks about; and Spider-Syn's file."""
    folder = tmp_path_factory.mktemp("corpus")
    with closing(sqlite3.connect(folder / "sea.sqlite")) as database, database:
        for table, (columns, rows) in TABLES.items():
            keys = {"id": "id INTEGER PRIMARY KEY", "home": "home INTEGER REFERENCES port(id)"}
            database.execute(f"CREATE TABLE {table} ({', '.join(keys.get(each, each) for each in columns)})")
            database.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})", rows)
    asked = [(name, question, sql) for name in ("sea", "lake") for question, (sql, _) in CASES.items()]
    with zipfile.ZipFile(folder / "spider.zip", "w") as archive:
        for name in ("sea", "lake", "unasked"):
            archive.write(folder / "sea.sqlite", f"spider/database/{name}/{name}.sqlite")
        records = [{"db_id": name, "question": question, "query": sql} for name, question, sql in asked]
        archive.writestr("spider/train_spider.json", json.dumps(records))
    reworded = [
        {
            "db_id": name,
            "SpiderQuestion": question,
            "SpiderSynQuestion": question.replace("boats", "vessels"),
            "query": sql,
        }
        for name, question, sql in asked
    ]
    (folder / "train_spider.json").write_text(json.dumps(reworded))
    return folder


@pytest.fixture(scope="module")
def pairs(corpus):
    found = databases([(name, corpus / name) for name in ("spider.zip", "train_spider.json")], corpus / "work")
    assert [each.split for each in found] == ["dev", "train"]
    return list(examples_of(found[0], corpus / "work"))


@pytest.fixture(scope="module")
def examples(pairs):
    return {asked.question: wordings[:1] for asked, wordings in pairs}


@pytest.fixture(scope="module")
def built(corpus):
    settings = {
        "files": "[spider.zip]",
        "written": 0,
        "encoder": ENCODER,
        "epochs": 16,
        "patience": 16,
        "batch_size": 4,
    }
    options = [word for name, value in settings.items() for word in ("--set", f"base_training.{name}={value}")]
    said = numkb("train-base", *options, cwd=corpus, env={"PREFECT_HOME": str(corpus / "home")}).stdout
    version = Store(corpus / ".numkb").current("train-base")
    assert f"base_model.path={version.path}" in said
    return version.path


def test_both_wordings_of_a_question_are_learnt(pairs):
    assert [each.reading.question for each in pairs[0][1]] == [
        "How many boats are there?",
        "How many vessels are there?",
    ]


@pytest.mark.parametrize(("content", "cause"), [("[]", "must hold train_spider.json"), ('[{"a": 1}]', "db_id")])
def test_files_that_are_not_spiders_are_refused(tmp_path, content, cause):
    (tmp_path / "train_spider.json").write_text(content)
    with pytest.raises(NumkbError, match=cause):
        databases([("train_spider.json", tmp_path / "train_spider.json")], tmp_path)


def test_model_written_questions_have_queries_that_find_something(tmp_path):
    examples = list(written("dev", tmp_path, most=2))
    assert len(examples) > 100
    assert all(each.missing or any(value not in (None, []) for value in each.result().values()) for each in examples)
    kbs = [path.stem for path in WRITTEN.glob("*/*") if path.suffix != ".tsv"]
    assert sorted(kbs) == sorted({path.stem for path in WRITTEN.glob("*/*.tsv")})


def test_a_small_kb_holds_no_file_open(tmp_path):
    (example, *_) = written("dev", tmp_path, most=1)
    assert example.result()
    assert not [each for each in psutil.Process().open_files() if each.path.startswith(str(tmp_path))]


def test_the_encoder_gives_the_states_that_transformers_does():
    theirs, tokenizer = load_pretrained(ENCODER, None)
    ours = from_transformers(theirs).eval()
    batch = tokenizer(["ports", "the deepest port of all"], return_tensors="pt", padding=True)
    real = batch["attention_mask"].bool()
    with torch.no_grad():
        states = ours(ours.pieces[batch["input_ids"]], -1e4 * ~real[:, None, None], real)
        torch.testing.assert_close(states[real], theirs(**batch).last_hidden_state[real], atol=1e-4, rtol=1e-4)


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


def test_a_run_uses_the_rebuilt_model_which_has_learnt_its_questions(corpus, built, pairs, tmp_path):
    run = Built(
        tmp_path, corpus / "sea.sqlite", "train-planner", planner={"enabled": True}, base_model={"path": str(built)}
    )
    assert (run["pretrain-planner"] / "config.json").read_bytes() == (built / "config.json").read_bytes()
    model = Model(run.store.root)
    assert sum(is_exact(model.ask(asked.question).readings[0], asked.gold) for asked, _ in pairs) >= 6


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


def test_a_questions_losses_are_the_same_in_a_padded_batch(examples, built):
    _, model, tokenizer = load(built)
    batches, chosen = Batches(Tensoriser(tokenizer)), [each[0] for each in examples.values() if each]
    with torch.no_grad():
        alone = torch.cat([losses(model, batches.plain([each])) for each in chosen], 1)
        torch.testing.assert_close(losses(model, batches.plain(chosen)), alone, atol=1e-3, rtol=1e-3)


def test_weights_that_were_stored_without_the_set_of_actions_still_load(built, tmp_path):
    folder = shutil.copytree(built, tmp_path / "model", copy_function=shutil.copyfile)
    tensors = load_file(folder / WEIGHTS)
    save_file(
        {name: each for name, each in tensors.items() if not name.startswith(("needed", "cues"))}, folder / WEIGHTS
    )
    torch.testing.assert_close(load(folder)[1].point.weight, load(built)[1].point.weight)


def test_the_threshold_is_the_lowest_that_keeps_answers_right_enough():
    confidences = np.linspace(0.99, 0.6, 14)
    assert least_confidence(confidences, np.array([1] * 4 + [0] + [1] * 5 + [0] * 4)) == confidences[9]
    assert least_confidence(confidences - 0.4, np.ones(14)) == 0.5
    assert least_confidence(confidences, np.zeros(14)) == 1
