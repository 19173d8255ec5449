"""Names and quantities in a question's text."""

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from numkb.answering.legacy_planner.linker import Linker
from numkb.answering.legacy_planner.name_index import NameIndex
from numkb.answering.legacy_planner.programs.schema_index import SchemaIndex
from numkb.engine.scheduler import run_steps
from numkb.kb.bounds import bound_of
from numkb.tasks.dag import select
from numkb.text.demonyms import adjective, other_names
from numkb.text.prose import quantity_phrases
from numkb.text.quantities import quantities_in
from numkb.text.words import FUNCTION_WORDS, spelling, spellings, words_of
from tests.helpers import Built, X, ntriples

NAMES = st.text("abstmfSTM .,-'éÖßøŁ中1", max_size=20)


@given(NAMES)
def test_a_name_is_spelt_alike_in_the_index_and_word_by_word(name):
    assert pl.select(spellings(pl.lit(name))).item() == spelling(name)
    if "1" not in name:
        assert "".join(spelling(word.text) for word in words_of(name)) == spelling(name)


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("over 8,000 m high", 8000, "meter"),
        ("taller than 6 feet?", 6, "foot"),
        ("taller than 5'6\"", 5.5, "foot"),
        ("more than 1.5 million people", 1.5e6, None),
        ("half a million", 5e5, None),
        ("two hundred fifty thousand square miles", 250_000, "mile ** 2"),
        ("at least 100k", 1e5, None),
        ("below -20 °C", -20, "degree_Celsius"),
        ("1 000 000 km2", 1e6, "kilometer ** 2"),
        ("over 1000 in Texas", 1000, None),
        ("$3 billion", 3e9, "usDollar"),
        ("before 44 BC", -44, None),
        ("after 1 March 1950", 1950 + 2 / 12, None),
        ("the 3rd longest", 3, None),
        ("the twenty-third longest", 23, None),
        ("one hundred and five", 105, None),
        ("300 thousandsq mi", 300_000, "mile ** 2"),
        ("two hundred and fifty km", 250, "kilometer"),
        ("2,5 km", 2.5, "kilometer"),
        ("5 gallons", 5, "gallon"),
        ("2½ miles", 2.5, "mile"),
        ("10^6", 1e6, None),
        ("over $5m", 5e6, "usDollar"),
        ("8000 KM", 8000, "kilometer"),
        ("300 K", 300, "kelvin"),
    ],
)
def test_quantities(text, value, unit):
    (found,) = quantities_in(text)
    assert (found.value, found.unit and found.unit.name) == (pytest.approx(value), unit)
    assert [(each.value, each.unit) for each in quantity_phrases(text)] == [(found.value, unit)] * (not found.ordinal)


@given(st.text("0123456789 .,-e'kmthird$", max_size=30))
def test_any_text_gives_quantities_in_order(text):
    ends = [end for each in quantities_in(text) for end in (each.start, each.stop)]
    assert ends == sorted(ends)


@pytest.mark.parametrize(
    ("text", "attribute", "unit", "expected"),
    [
        ("6 feet", "height", "meter", (1.8288, 1.8288, None)),
        ("2000 miles", "length", None, (3218.688, 3218.688, "kilometer")),
        ("8 km", "elevation", None, (8000, 8000, "meter")),
        ("5m", "population", None, (5e6, 5e6, None)),
        ("1900", "founded", "date", (1900, 1901, None)),
        ("1990s", "founded", "date", (1990, 2000, None)),
        ("19th century", "founded", "date", (1800, 1900, None)),
        ("5 kg", "height", "meter", None),
    ],
)
def test_a_quantity_is_put_into_the_attributes_unit(text, attribute, unit, expected):
    bound = bound_of(next(quantities_in(text)), attribute, unit, median=900)
    assert (bound and (pytest.approx(bound.low), pytest.approx(bound.high), bound.assumed)) == expected


@pytest.mark.parametrize("place", ["France", "Russia", "Mexico", "Brazil", "Europe", "Asia"])
def test_an_adjective_leads_back_to_its_place(place):
    assert place.lower() in other_names(adjective(place).lower())


@pytest.fixture(scope="module")
def link(tmp_path_factory):
    things = {
        "paris": ("Paris", "City", "france"),
        "paris_tx": ("Paris", "City", "texas"),
        "lyon": ("Saint-Étienne", "City", "france"),
        "everest": ("Mount Everest", "Mountain", "china"),
        "georgia_us": ("Georgia", "State", "usa"),
        "texas": ("Texas", "State", "usa"),
        "georgia": ("Georgia (country)", "Country", "asia"),
        "france": ("France", "Country", "europe"),
        "china": ("China", "Country", "asia"),
        "usa": ("United States", "Country", "america"),
        "chin": ("Chin", "State", "nowhere"),
        "chinese": ("Chinese", "Language", "china"),
        "nato": ("North Atlantic Treaty Organization", "Body", "europe"),
        "band": ("The Who", "Band", "europe"),
    }
    statements = [f"x:paris x:twin x:town{number}" for number in range(5)] + ['x:paris x:size "1"']
    statements += ["x:dallas x:in x:texas", 'x:china <http://www.w3.org/2004/02/skos/core#altLabel> "Cathay"']
    for key, (name, kind, place) in things.items():
        statements += [f'x:{key} rdfs:label "{name}"', f"x:{key} rdf:type x:{kind}", f"x:{key} x:in x:{place}"]
    built = Built(
        tmp_path_factory.mktemp("names"),
        ntriples(*statements),
        "names",
        normalise={"shard_triples": 15},
        planner={"enabled": True},
        compose={"enabled": True},
    )
    built.outcomes |= run_steps(built.settings, built.store, select(until="atlas"))
    schema = SchemaIndex({step: built[step] for step in built.outcomes})
    linker = Linker(NameIndex(built["names"].path), schema, FUNCTION_WORDS | {"city", "largest"})

    def link(text, *topics):
        mentions = linker.mentions(words_of(text), schema.catalogue.ids([X + each for each in topics]).tolist())
        return [
            (*(iri.removeprefix(X) for iri in schema.catalogue.entities(each.entities)["iri"]), each.match)
            for each in mentions
        ]

    return link


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("where is st. etienne?", ("lyon", "whole")),
        ("how high is Everest", ("everest", "partial")),
        ("how high is mt everest", ("everest", "whole")),
        ("the largest city in Cathay", ("china", "whole")),
        ("the largest Chinese city", ("china", "other name")),
        ("the largest city in the US", ("usa", "other name")),
        ("the largest city in Frannce", ("france", "near")),
        ("who speaks Chinese", ("chinese", "whole")),
        ("when was NATO formed", ("nato", "partial")),
        ("where is Paris", ("paris", "whole")),
        ("where is Paris, Texas", ("paris_tx", "whole")),
        ("where are The Who from", ("band", "whole")),
    ],
)
def test_the_likeliest_mention(link, text, first):
    assert link(text)[0] == first


def test_namesakes_of_other_kinds_are_left_to_the_planner_unless_a_topic_is_given(link):
    assert link("where is Georgia") == [("georgia_us", "whole"), ("georgia", "partial")]
    assert link("where is Georgia", "georgia") == [("georgia", "partial")]
    assert link("the largest city", "china") == [("china", "unnamed")]
    assert link("who is the who") == link("where is Atlantis") == []
