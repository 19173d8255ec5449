"""Composed questions of every kind, against plain definitions of what they ask."""

import re
from statistics import mean

import polars as pl
import pytest

from numkb import NumkbError
from numkb.tasks.prepare.questions import frames
from numkb.tasks.prepare.questions.compose import SHARES
from numkb.text.determiners import direction
from tests.helpers import Built, X, ntriples, world

STATEMENTS, TOWNS = world(12)
PLANNING = {"planner": {"enabled": True}, "compose": {"train": 900, "dev": 2, "test": 5}}
PLACES = {"second": 2, "third": 3, "fourth": 4, "fifth": 5, "two": 2, "three": 3, "four": 4, "five": 5}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return Built(tmp_path_factory.mktemp("compose"), ntriples(*STATEMENTS), "compose", **PLANNING)


@pytest.fixture(scope="module")
def composed(built):
    return built.table("compose", "questions.parquet")


def test_every_kind_is_composed_and_tests_are_worded_apart(composed):
    train, test = (composed.filter(split=split) for split in ("train", "test"))
    assert set(train["kind"]) == set(test["kind"]) == {*SHARES, "superlative"} - {"ordinal"}
    assert set(train["wording"]).isdisjoint(test["wording"])
    assert not composed["question"].str.contains(r"[\x00-\x1f{}]|  | ,").any()
    tables = frames.PLAIN, frames.IMPLIED, frames.NAMED, frames.TOP, frames.COMPARED, frames.COUNT, frames.TOTAL
    every = [frame for table in (*tables, frames.VALUE) for each in table.values() for frame in each]
    assert len(every) == len(set(every))


def test_the_gold_is_what_the_words_ask_of_a_countrys_towns(built, composed):
    people = {X + name: size for name, size in built.values("population").items()}
    of_towns = pl.col("question").str.contains("town"), pl.col("question").str.contains("popul|people|how many")
    checked = set()
    for row in composed.filter(*of_towns, pl.col("path").list.len() == 1, pl.col("kind") != "nested").to_dicts():
        text, towns = row["question"], TOWNS[row["topic_entities"][0]]
        sizes, words = [people[town] for town in towns], re.findall(r"[\w,]+", text)
        ranked = towns[:: -direction(text) or 1]
        k = next((PLACES.get(word) or int(word) for word in words if word in PLACES or word in "2345"), 1)
        if row["kind"] == "above or below a quantity":
            said, number = re.search(r"(\w+)(?: than)? ([\d,]+)$", text).groups()
            sign = 1 if said in ("above", "over", "greater", "more") else -1
            expected = {town for town in towns if sign * (people[town] - int(number.replace(",", ""))) > 0}
        else:
            total = mean(sizes) if re.search("average|mean", text) else sum(sizes)
            by_kind = {"superlative": ranked[:1], "k-th": ranked[k - 1 : k], "top-k": ranked[:k]}
            expected = set((by_kind | {"count": [len(towns)], "sum": [round(total, 3)]})[row["kind"]])
        assert {*row["answers"], *(round(each, 3) for each in row["values"])} == expected, text
        checked.add(row["kind"])
    assert len(checked) == 6


def test_a_type_that_leaves_some_answers_out_is_named(build):
    statements = [*STATEMENTS, *(f"x:lake{n} rdf:type x:Lake" for n in range(12))]
    for number, (country, towns) in enumerate(TOWNS.items()):
        statements += [f"<{country}> x:sight <{towns[0]}>", f"<{country}> x:sight x:lake{number}"]
    built = build(ntriples(*statements), "questions", questions={"generated": 600})
    sight = 2 * built.table("normalise", "relations.parquet")["name"].to_list().index("sight")
    rows = [row for row in built.table("questions", "questions.parquet").to_dicts() if sight in row["path"]]
    assert all(row["path"][-1] == sight for row in rows), "no path goes on from only some of the sights"
    direct = [row for row in rows if row["kind"] == "1-hop"]
    assert len(direct) > 5
    assert all(re.search("sight (lake|town)", row["question"])[1] in row["answers"][0] for row in direct)


def test_one_table_is_asked_about_as_a_whole(build):
    statements = [each for each in STATEMENTS if "x:town" in each and "x:country" not in each]
    composed = build(ntriples(*statements), "compose", **PLANNING).table("compose", "questions.parquet")
    assert {"superlative", "count", "sum", "value"} < set(composed["kind"])
    assert set(composed.filter(kind="count")["values"].explode()) == {sum(map(len, TOWNS.values()))}


def test_a_kb_with_nothing_to_ask_about_says_so(build):
    with pytest.raises(NumkbError, match="No question can be composed"):
        build(
            ntriples('_:a x:size "1"', "_:a x:next _:b", "_:c x:next _:a", '_:b x:size "2"', "_:b x:next _:c"),
            "compose",
            **PLANNING,
        )
