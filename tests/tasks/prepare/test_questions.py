import gzip
import json

import polars as pl
import pytest

from numkb.errors import NumkbError
from numkb.io.questions.files import read_questions
from numkb.text import english
from numkb.text.determiners import direction, is_ordinal
from tests.helpers import Built, X, ntriples, world, write_questions

STATEMENTS, TOWNS = world()
ROW = {"id": "a", "question": "café?", "topic_entities": [X + "country0"], "answers": [X + "country1"]}
LINE = json.dumps(ROW, ensure_ascii=False)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return Built(tmp_path_factory.mktemp("questions"), ntriples(*STATEMENTS), "questions")


@pytest.fixture(scope="module")
def generated(built):
    return built.table("questions", "questions.parquet")


def test_no_topic_and_no_wording_is_in_two_splits(generated):
    assert set(generated["split"]) == {"train", "dev", "test"}
    assert set(generated["kind"]) == {"1-hop", "2-hop", "ordinal", "nested"}
    unnamed = pl.col("question").str.replace(r"Land\d+|Town\d+_\d+", "")
    for key in (pl.col("topic_entities"), pl.col("wording"), unnamed):
        assert generated.group_by(key).agg(pl.col("split").n_unique())["split"].max() == 1


def test_generated_answers_agree_with_the_kb(generated):
    by_size = generated.filter(
        pl.col("question").str.contains("popul|people|inhabitants|residents"),
        pl.col("path").list.len() == 1,
        kind="ordinal",
    )
    ends = []
    for row in by_size.to_dicts():
        ends.append(direction(row["question"]))
        assert row["answers"] == [TOWNS[row["topic_entities"][0]][-1 if ends[-1] > 0 else 0]], row["question"]
    assert min(ends.count(1), ends.count(-1)) > 10
    towns = generated.filter(pl.col("question").str.contains("towns? "), kind="1-hop")
    assert towns.height > 5
    assert all(set(row["answers"]) == set(TOWNS[row["topic_entities"][0]]) for row in towns.to_dicts())


def test_the_topic_counts_among_what_a_second_hop_reaches(build):
    """A capital is one of "the towns of the country whose capital is" it, and here it is the most populous."""
    capitals = [f"<{country}> x:capital <{towns[-1]}>" for country, towns in TOWNS.items()]
    built = build(ntriples(*STATEMENTS, *capitals), "questions", questions={"generated": 1500})
    relations = built.table("normalise", "relations.parquet")["name"].to_list()
    around = [2 * relations.index("capital") + 1, 2 * relations.index("country") + 1]
    rows = [row for row in built.table("questions", "questions.parquet").to_dicts() if row["path"] == around]
    towns_beside = {towns[-1]: towns for towns in TOWNS.values()}
    listed = [row for row in rows if row["kind"] == "2-hop"]
    assert listed
    assert all(set(row["answers"]) == set(towns_beside[row["topic_entities"][0]]) for row in listed)
    ranked, attributes = (
        [row for row in rows if row["kind"] == "ordinal"],
        built.table("normalise", "attributes.parquet"),
    )
    assert ranked
    for row in ranked:
        values = built.values(attributes[row["attribute"], "iri"])
        own = {
            town: direction(row["question"]) * values[town[len(X) :]] for town in towns_beside[row["topic_entities"][0]]
        }
        assert set(row["answers"]) == {town for town in own if own[town] == max(own.values())}, row["question"]


def test_the_text_alone_tells_which_generated_questions_are_ordinal(generated):
    assert [is_ordinal(text) for text in generated["question"]] == [*generated["kind"].is_in(["ordinal", "nested"])]


def test_the_generator_is_seeded(built, build):
    assert build(built.dump, "questions")["questions"].manifest.digest == built["questions"].manifest.digest
    assert (
        build(built.dump, "questions", questions={"seed": 1})["questions"].manifest.digest
        != built["questions"].manifest.digest
    )


@pytest.mark.parametrize("word", "smallest oldest fewest most northernmost youngest first snowiest outermost".split())
def test_determiners(word):
    assert is_ordinal(f"Which is the {word.upper()} one?")


@pytest.mark.parametrize("text", ["who owns the forest", "towns in the west", "at least one", "what is his first name"])
def test_look_alikes_are_no_determiners(text):
    assert not is_ordinal(text)


def test_largest_means_area_where_there_is_one_and_else_population():
    assert ("largest", "smallest") in english.adjectives("population", False, ["population", "latitude"])
    assert ("largest", "smallest") not in english.adjectives("population", False, ["population", "area"])


SAVED = {
    "mark and crlf": ("\ufeff" + LINE + "\r\n\r\n").encode(),
    "utf-16": LINE.encode("utf-16"),
    "array": json.dumps([ROW], indent=2).encode(),
    "indented": json.dumps(ROW, indent=2).encode(),
    "gzip": gzip.compress(LINE.encode()),
    "a lone topic": json.dumps(ROW | {"topic_entities": X + "country0"}).encode(),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_as_people_save_it(tmp_path, how):
    (tmp_path / "q").write_bytes(SAVED[how])
    (question,) = read_questions([(None, tmp_path / "q")])
    assert (question.id, question.text, question.topics, question.answers) == tuple(ROW.values())


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"id": "b", "question": ', "not JSON"),
        ('{"id": "b"}', "'question' is missing"),
        ('"text"', "must be a JSON object"),
        (LINE, "the id a is also at .*line 1"),
        (json.dumps(ROW | {"id": "b", "answers": [1]}), "`answers` must be a list of IRIs"),
        (json.dumps(ROW | {"id": "b", "answers": None}), "neither `answers` nor `values`"),
        (json.dumps(ROW | {"id": "b", "values": [float("nan")]}), "`values` must be a list of numbers"),
        (json.dumps(ROW | {"id": "b", "split": "later"}), "must be train, dev or test"),
        (json.dumps(ROW | {"id": "b", "question": "why " * 600}), "the limit is 2,000"),
        ('{"id": ' + "[" * 100_000, "too deep"),
    ],
    ids=range(10),
)
def test_a_malformed_line_is_named(tmp_path, line, message):
    (tmp_path / "q.jsonl").write_text(f"{LINE}\n\n{line}\n", encoding="utf-8")
    with pytest.raises(NumkbError, match=rf"q\.jsonl, line 3: .*{message}"):
        read_questions([(None, tmp_path / "q.jsonl")])


def test_one_file_is_split_by_its_field_or_else_by_a_hash_of_the_id(tmp_path):
    rows = [ROW | {"id": number} for number in range(1000)] + [ROW | {"split": "validation", "note": 1}]
    questions = read_questions([(None, write_questions(tmp_path / "q", rows))])
    splits = [question.split for question in questions]
    assert [splits.count(each) for each in ("train", "dev", "test")] == pytest.approx([800, 100, 100], abs=30)
    assert (splits[-1], questions[-1].extra) == ("dev", '{"note": 1}')
    backwards = read_questions([(None, write_questions(tmp_path / "q", rows[::-1]))])
    assert [question.split for question in backwards] == splits[::-1]


def test_a_topic_that_is_not_in_the_kb_is_refused_or_kept(built, build, tmp_path):
    path = str(write_questions(tmp_path / "q.jsonl", [ROW, ROW | {"id": "b", "topic_entities": [X + "atlantis"]}]))
    with pytest.raises(NumkbError, match=r"(?s)q\.jsonl, line 2: the topic http://x/atlantis.*unknown_topics=keep"):
        build(built.dump, "questions", questions={"path": path})
    kept = build(built.dump, "questions", questions={"path": path, "unknown_topics": "keep"})
    assert kept.counts("questions")["given"] == 2
