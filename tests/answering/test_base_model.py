"""The shipped base model, on tables that were written for this test."""

import json
from dataclasses import replace

import pyoxigraph
import pytest

from numkb import Model, NumkbError
from numkb.answering.base_model.answerer import BaseModelAnswerer
from numkb.answering.base_model.folder import SHIPPED
from numkb.answering.base_model.parser import Parser
from numkb.answering.base_model.reading import Reader
from numkb.answering.base_model.weights import load
from numkb.answering.metrics import is_exact
from numkb.kb.relational.database import Database
from numkb.registry.loading import indexed
from numkb.storage.store import Store
from tests.helpers import Built, json_lines, numkb, released_store, write_questions

TABLES = {
    "books.csv": """id;title;author_id;genre;pages;price (EUR);published
1;The Salt Road;1;travel;312;14,50;2004-05-11
2;Winter Orchard;2;fiction;428;19,90;1998-10-02
3;A Short Tide;2;poetry;96;9,00;2011-03-20
4;Maps of Rain;1;travel;254;12,00;2016-01-01
5;The Glass Mill;3;fiction;610;24,00;1987-01-15
6;Night Ferry;2;fiction;288;11,50;2020-11-30
""",
    "authors.csv": "id;name;country;age\n1;Ines Varga;Hungary;61\n2;Tomas Reed;Ireland;48\n3;Mei Okada;Japan;73\n"
    "4;Lars Holm;Sweden;35\n",
}
BOOK, AUTHOR = "urn:numkb:table/books/{}".format, "urn:numkb:table/authors/{}".format


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    (folder / "tables").mkdir()
    for name, text in TABLES.items():
        (folder / "tables" / name).write_text(text)
    Built(folder, folder / "tables")
    return folder


@pytest.fixture(scope="module")
def model(library):
    return Model(library / "store", "base")


@pytest.mark.parametrize(
    ("question", "gold"),
    [
        ("Which book has the highest price?", {"answers": [BOOK(5)]}),
        ("Which authors have written no books?", {"answers": [AUTHOR(4)]}),
        ("Which authors are from Japan?", {"answers": [AUTHOR(3)]}),
        ("Which authors are older than the average age?", {"answers": [AUTHOR(1), AUTHOR(3)]}),
        ("What is the average price of travel books?", {"values": [13.25]}),
        ("Which books were published after 2010?", {"answers": [BOOK(3), BOOK(4), BOOK(6)]}),
        ("Which book has the second highest price?", {"answers": [BOOK(2)]}),
        ("Who is the youngest author?", {"answers": [AUTHOR(4)]}),
        ("Which is the oldest book?", {"answers": [BOOK(5)]}),
        ("What is the median price?", {"values": [13.25]}),
        ("Is Mei Okada from Japan?", {"boolean": True}),
        ("When was Maps of Rain published?", {"texts": ["2016-01-01"]}),
        ("How many books are there in each genre?", {"rows": [["fiction", 3], ["poetry", 1], ["travel", 2]]}),
    ],
)
def test_it_answers_with_no_training(model, question, gold):
    reply = model.ask(question)
    assert is_exact(reply.as_json() | {"answers": [each.iri for each in reply]}, gold), str(reply)
    assert reply


def test_a_reading_under_the_threshold_is_only_a_guess(library):
    config, weights, tokenizer = load(SHIPPED)
    reader = Reader(Database(indexed(store := Store(library / "store"), store.current("normalise"))))
    strict = BaseModelAnswerer(reader, Parser(replace(config, threshold=1), weights, tokenizer))
    reply = strict.ask("Which book has the most pages?")
    assert not reply
    assert (reply.reason, reply.guess["answers"]) == ("no reading is likely enough", [BOOK(5)])


@pytest.mark.parametrize(
    ("question", "unused"),
    [
        ("What is the variance of the price?", "variance"),
        ("Which books by Paul Auster are there?", "Paul Auster"),
        ("What is the weight of each book?", "weight"),
    ],
)
def test_what_the_query_leaves_out_is_named_and_there_is_only_a_guess(model, question, unused):
    reply = model.ask(question)
    assert not reply
    assert unused in reply.unused
    assert f'"{unused}"' in reply.reason
    assert reply.guess["sparql"].startswith("SELECT")
    assert "A guess" in str(reply)


@pytest.mark.parametrize("question", ["?", "🙂", "Wie viele Bücher gibt es?", "books " * 65])
def test_what_it_cannot_read_gets_a_reason(model, question):
    reply = model.ask(question)
    assert not reply
    assert str(reply).startswith(f"No answer: {reply.reason}.")


def test_a_reply_shows_its_evidence_or_its_table(model):
    assert 'age: 73 (the dump says "73")' in str(model.ask("Who is the oldest author?"))
    reply = model.ask("Show the name and age of each author, sorted by age in descending order.")
    header, first, *_ = str(reply).splitlines()
    assert (header, first) == ("authors name  age", "Mei Okada     73")
    reply = model.ask("List the authors from the oldest to the youngest.")
    assert reply.readings[0]["texts"][0] == "Mei Okada"


def test_a_predictions_sparql_gives_its_answer_on_the_exported_graph(library):
    write_questions(library / "asked.jsonl", [{"id": "q", "question": "Which author has written the most books?"}])
    (line,) = json_lines(numkb("predict", "asked.jsonl", "--model", "base", "--store", "store", cwd=library).stdout)
    numkb("export", "--format", "rdf", "--out", "kb.nt", "--store", "store", cwd=library)
    graph = pyoxigraph.Store()
    graph.load(path=library / "kb.nt")
    assert [row[0].value for row in graph.query(line["sparql"])] == line["answers"] == [AUTHOR(2)]
    assert 0.5 < line["confidence"] <= 1
    for out, cause in [("kb.nt", "exists"), ("kb.ttl", "ends in .nt")]:
        assert (
            cause
            in numkb("export", "--format", "rdf", "--out", out, "--store", "store", cwd=library, check=False).stderr
        )


def test_it_needs_a_kb(library):
    with pytest.raises(NumkbError, match="was not made from a KB"):
        Model(library / "store", "base@parse")


def test_the_weights_are_small_and_credit_their_data():
    assert sum(each.stat().st_size for each in SHIPPED.iterdir()) < 40e6
    card = (SHIPPED / "CARD.md").read_text("utf-8")
    assert "Spider" in card
    assert json.loads((SHIPPED / "config.json").read_text("utf-8"))["encoder"] in card


@pytest.mark.parametrize(
    ("predicted", "gold", "exact"),
    [
        ({"rows": [[2.0000001, "OSLO"], [2, "Oslo"]]}, {"rows": [["oslo", 2]]}, True),
        ({"rows": [["a", 1], ["b", 2]]}, {"rows": [["a", 2], ["b", 1]]}, False),
        ({"values": [2.0001]}, {"values": [2]}, False),
        ({"texts": ["2"]}, {"values": [2]}, False),
        ({"answers": []}, {"answers": ["x"]}, False),
        ({"answers": []}, {}, True),
    ],
)
def test_an_exact_answer_is_the_gold_set_in_its_form(predicted, gold, exact):
    assert is_exact(predicted, gold) == exact


def test_it_reads_a_store_of_the_first_release(tmp_path):
    reply = Model(released_store(tmp_path), "base").ask("How many countries are there?")
    assert reply.values == (5,), str(reply)
