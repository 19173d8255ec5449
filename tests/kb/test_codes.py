"""Codes made of digits are kept, shown as written, and ranked or compared only when a question names them."""

import random
import re

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

import numkb as package
from numkb.answering.legacy_planner.code_comparisons import has_comparing_word
from numkb.cli import app
from numkb.engine.scheduler import run_steps
from numkb.io.exchange.contents import Contents
from numkb.io.exchange.writers import WRITERS
from numkb.kb.attribute_values import attribute_values
from numkb.kb.bounds import bound_of
from numkb.kb.catalogue import Catalogue
from numkb.kb.codes import Codes, show_values
from numkb.storage.subgraph import read_subgraphs
from numkb.tasks.correlate.kb.measure import pairs_in
from numkb.tasks.dag import select
from numkb.text.formatting import CODE
from numkb.text.quantities import quantities_in
from tests.helpers import PLANNING, Built, X, ntriples, shared, world
from tests.tasks.prepare.test_values import facts, units

STATEMENTS, TOWNS = world(countries=12)
CALLING = dict(zip(TOWNS, (f"+{n}" for n in (44, 7, 1876, 590, 33, 591, 20, 358, 49, 995, 61, 212)), strict=True))
_ALL_TOWNS = [town for towns in TOWNS.values() for town in towns]
POSTAL = dict(zip(_ALL_TOWNS, (f"{n:05}" for n in random.Random(0).sample(range(9999), 999)), strict=False))
KB = ntriples(
    *STATEMENTS,
    *(f'<{iri}> x:callingCode "{code}"' for iri, code in CALLING.items()),
    *(f'<{iri}> x:postalCode "{code}"' for iri, code in POSTAL.items()),
)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    sizes = PLANNING | {"questions": {"generated": 150}, "compose": {"train": 600, "dev": 1, "test": 1}}
    built = Built(tmp_path_factory.mktemp("codes"), KB, "train-planner", **sizes)
    for step in ("compose", "subgraphs", "number-graphs", "question-graphs"):
        built.outcomes |= run_steps(built.settings, built.store, select(until=step))
    return built


@pytest.fixture(scope="module")
def model(built):
    return package.Model(built.store.root)


@pytest.fixture(scope="module")
def names(built):
    """The codes' ids, and their names."""
    return dict(built.table("normalise", "attributes.parquet").filter(unit=CODE).select("id", "name").rows())


def codes_called(*names):
    return Codes(pl.DataFrame({"name": names, "unit": CODE}).with_row_index("id"))


def test_a_code_is_told_by_its_name_or_its_zeros_and_holds_only_digits(build):
    built = build(
        facts("zip", '"10115"', '"00412"', '"98101"', '"4E2"', '"606,712"', '"2 m"', '"99999999"', '"3"', '"5"')
        + facts("itemId", '"7"^^xsd:integer', '"70037542"^^x:notation')
        + facts("ward", '"007"', '"120"')
        + facts("airlineCode", '"E4"', '"DX"', '"24"')
        + facts("imdbRating", '"8.1"')
        + facts("linesOfCode", '"1200"')
    )
    assert units(built) == {"zip": CODE, "item id": CODE, "ward": CODE, "imdb rating": None, "lines of code": None}
    literals = attribute_values(built["normalise"], "zip").collect()["literal"].to_list()
    assert literals == ["3", "5", "00412", "10115", "98101", "99999999"]
    assert set(built.table("normalise", "texts")["text"]) - {"E4", "DX", "24"} == {"4E2", "606,712", "2 m"}
    report = {row[0]: row[1:] for row in built["normalise"].manifest.tables[0].rows}
    assert list(report["ward"][:4]) == ["code", 2, "007", "120"]
    assert (report["zip"][3], report["zip"][-1]) == ("99999999", 0), "a code is never an outlier"


def test_a_mediators_code_does_not_hide_its_dates(build):
    built = build(ntriples("x:a x:term _:t", '_:t x:termId "017"', '_:t x:start "1999-01-01"^^xsd:date'))
    assert (built.values("term"), built.values("termId")) == ({"a": 1999}, {"a": 17})


@pytest.mark.parametrize(
    ("kb", "codes"),
    [
        ("mondial/mondial-world.nt.gz", set()),
        ("spider/train/chinook_1/kb.nt.gz", {"album id", "billing postal code", "customer id", "track id"}),
    ],
)
def test_no_measure_of_a_real_kb_is_taken_for_a_code(build, kb, codes):
    found = units(build(shared(kb)))
    called = {name for name, unit in found.items() if unit == CODE}
    assert codes <= called < set(found)
    assert [name for name in called if not name.endswith((" id", " code"))] == []


@pytest.mark.parametrize(
    ("question", "named"),
    [
        ("which is the largest country", []),
        ("what is the largest city in ID", []),
        ("which country has the largest area code", []),
        ("the longest film on Netflix", []),
        ("which has a country calling code larger than 359?", [0]),
        ("list the dialling codes", [0]),
        ('which has the largest "netflix_id"?', [1]),
        ("which has the highest ISO code", [2]),
        ("the town with the lowest zip code", [3]),
        ("what is the post code of Bath", [3]),
        ("which film has the smallest id", [1]),
    ],
)
def test_what_names_a_code(question, named):
    assert sorted(codes_called("calling code", "netflix id", "iso numeric", "postcode").named_in(question)) == named


@given(st.lists(st.from_regex(r"[a-zé]{1,8}|[0-9]{1,4}", fullmatch=True), min_size=1, max_size=5))
def test_any_code_is_named_by_its_own_name(words):
    name = " ".join(words)
    assert codes_called(name).named_in(f"Which one has the largest {name}?") == {0}


def test_the_plugin_meets_a_code_only_where_the_question_names_it(built, names):
    questions = built.table("questions", "questions.parquet")
    ranked = questions.filter(pl.col("attribute").is_in(list(names)))
    assert ranked.height > 10
    assert all(names[attribute] in text for attribute, text in ranked.select("attribute", "question").rows())
    for text, subgraph in zip(questions["question"], read_subgraphs(built["subgraphs"] / "subgraphs"), strict=True):
        assert {names[each] for each in subgraph.attributes if each in names} == {
            name for name in names.values() if name in text
        }
    graphs = built.table("question-graphs", "graphs.parquet").filter(pl.col("attribute").is_in(list(names)))
    assert graphs.height and set(questions["id"].gather(graphs["question"])) <= set(ranked["id"])
    assert names.keys().isdisjoint(built.table("number-graphs", "graphs.parquet")["attribute"])


def test_composed_questions_name_their_codes_and_never_add_them_up(built, names):
    coded = built.table("compose", "questions.parquet").filter(pl.col("attribute").is_in(list(names)))
    assert all(names[attribute] in text for attribute, text in coded.select("attribute", "question").rows())
    assert {"superlative", "value"} <= set(coded["kind"]) and "sum" not in coded["kind"]


def test_the_planner_ranks_compares_and_reads_a_named_code(model):
    def codes(question):
        return [CALLING[answer.iri] for answer in model.ask(question)]

    assert codes("which country has the largest calling code") == ["+1876"]
    assert codes("which countries have a calling code above 590") == ["+1876", "+995", "+591"]
    ranking = str(model.ask("which country has the largest calling code"))
    assert "calling code: +1876 " in ranking and "(+995)" in ranking
    reply = model.ask("what is the postal code of Town3_0")
    assert reply.lines()[:1] == reply.as_json()["texts"] == [POSTAL[X + "town3_0"]]
    (predicted,) = model._answerer.predict(["what is the calling code of Land0"], [[]])
    assert (predicted["answers"], predicted["values"], predicted["texts"]) == ([], [44], ["+44"])
    assert model.ask("what is the largest country")[0].evidence.attribute == "area"


@pytest.mark.parametrize("wording", ["which country has calling code {}", "countries with a calling code of {}"])
def test_a_code_with_no_comparing_word_is_compared_for_equality(model, wording):
    for country, code in CALLING.items():
        assert [answer.iri for answer in model.ask(wording.format(code[1:]))] == [country]
    assert model.ask(wording.format(600)).reason.startswith("nothing in the KB fits")


@pytest.mark.parametrize(
    ("words", "compares"),
    [
        *((each, True) for each in ("above 5", "no more than 5", "of 5 or higher", "at most 5", "from 5 to 9", ">= 5")),
        *((each, False) for each in ("5", "+5", "equal to 5", "5 in Lower Saxony", "5 in Dover", "5 or 9", "1-809")),
    ],
)
def test_what_is_a_comparing_word(words, compares):
    assert has_comparing_word(f"which has a code {words}?") == compares


@pytest.mark.parametrize("aggregate", ["sum", "mean", "median"])
def test_no_query_can_add_a_code_up(model, aggregate):
    assert model.ask("how large are the countries", query=f"{aggregate} country.area")
    with pytest.raises(package.NumkbError, match="cannot be read"):
        model.ask("the total calling code", query=f"{aggregate} country.calling_code")


def test_a_code_equals_itself_alone(model):
    for town in _ALL_TOWNS[:5]:
        assert [each.iri for each in model.ask(f"which town has postal code {POSTAL[town]}")] == [town]
    (long,) = quantities_in("123456789012")
    assert bound_of(long, "id", CODE, 0.0)[:2] == (123456789012, 123456789012)


def test_codes_are_listed_drawn_and_exported_as_written(built, tmp_path):
    listed = CliRunner().invoke(app, ["values", "callingCode", "--store", str(built.store.root)]).output
    assert listed.count("+1876") == 2 and "1,876" not in listed
    calling = Catalogue(built["normalise"]).attributes.filter(name="calling code")["id"].item()
    assert show_values(built["normalise"] / "values", calling, CODE, [7.0, 1876.0]) == ["+7", "+1876"]
    WRITERS["nsm"](Contents({step: built[step] for step in built.outcomes}, "nsm"), tmp_path)
    exported = {line for line in (tmp_path / "entities_expanded.txt").read_text().split() if re.match(r"[+0]\d", line)}
    assert set(CALLING.values()) < exported <= {*CALLING.values(), *POSTAL.values()}


def test_codes_are_correlated_with_nothing(built):
    assert [{each.name for each in pair.attributes} for pair in pairs_in(built["normalise"], 10)] == [
        {"elevation", "population"}
    ]
