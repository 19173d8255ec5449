"""The first release's programs, against plain definitions."""

import operator
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from numkb.answering.legacy_planner.programs.executor import Executor, Operands, State, allowed, ranked
from numkb.answering.legacy_planner.programs.language import Action, Op
from numkb.answering.legacy_planner.programs.schema_index import SchemaIndex
from numkb.answering.legacy_planner.programs.sets import Measure
from numkb.text.quantities import Quantity, quantities_in
from tests.helpers import Built, X, ntriples, world

ON_REQUEST = {"planner": {"enabled": True}, "compose": {"enabled": True}}
STATEMENTS, TOWNS = world(countries=12)
SPOKEN = [
    each
    for country in range(12)
    for language in range(4)
    for each in (
        f"x:country{country} x:languageInfo _:s{country}_{language}",
        f"_:s{country}_{language} x:language x:tongue{(country + language) % 7}",
        f'_:s{country}_{language} x:percent "{10 * language + country + 1}"',
        f"x:tongue{(country + language) % 7} rdf:type x:Language",
    )
] + [f"{country} x:largestTown {towns[-1]}".replace(X, "x:") for country, towns in TOWNS.items()]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return Built(tmp_path_factory.mktemp("programs"), ntriples(*STATEMENTS, *SPOKEN), "atlas", **ON_REQUEST)


@pytest.fixture(scope="module")
def run(built):
    """Runs words such as `country3 <country :town #population LARGEST STOP`."""
    schema = SchemaIndex({step: built[step] for step in built.outcomes})
    executor = Executor(schema)

    def run(text):
        state, operands = State(), Operands([], [])
        for word in (each.replace("_", " ") if each[0] in "<>123456789" else each for each in text.split()):
            if word[0] in "<>":
                action = Action(Op.FOLLOW, 2 * schema.relation_names.index(word[1:]) + (word[0] == "<"))
            elif word[0] in ":*":
                action = Action(Op.KIND if word[0] == ":" else Op.ALL, schema.kind_names.index(word[1:]))
            elif word[0] == "#":
                action = Action(Op.MEASURE, schema.attribute_names.index(word[1:]))
            elif word[0].isdigit():
                action = Action(Op.NUMBER, len(operands.quantities))
                operands.quantities.extend(quantities_in(word))
            elif word.isupper():
                action = Action(Op[word])
            else:
                action = Action(Op.ENTITY, len(operands.mentions))
                operands.mentions.append(tuple(schema.catalogue.ids([X + word]).tolist()))
            assert action.op in allowed(state), word
            if (state := executor.apply(state, action, operands)) is None:
                return None
        return state.values if state.values is not None else schema.catalogue.entities(state.top.nodes)["iri"].to_list()

    return run


def stated(attribute):
    found = (re.match(rf'x:(\S+) x:{attribute} "(\d+)', each) for each in STATEMENTS)
    return {X + each[1]: int(each[2]) for each in found if each}


@given(st.lists(st.integers(0, 5), max_size=9), st.integers(1, 6), st.booleans(), st.booleans())
def test_a_ranking_returns_all_that_tie(values, k, largest, ordinal):
    measure = Measure(0, np.arange(len(values)), np.array(values, float))
    chosen = ranked(measure, largest, Quantity(0, 0, k, ordinal=ordinal)).tolist()
    beats = operator.gt if largest else operator.lt
    ahead = [sum(beats(other, value) for other in values) for value in values]
    assert set(chosen) == {
        row for row, count in enumerate(ahead) if count < k and (not ordinal or count + values.count(values[row]) >= k)
    }
    assert [ahead[row] for row in chosen] == sorted(ahead[row] for row in chosen)


def test_rankings_comparisons_and_totals(run):
    towns, people, heights = TOWNS[X + "country3"], stated("population"), stated("elevation")
    start = "country3 <country :town"
    assert run(f"{start} #population 2nd LARGEST STOP") == towns[-2:-1]
    assert run(f"{start} #population 3 SMALLEST STOP") == towns[:3]
    assert set(run(f"{start} #elevation 5000_feet ABOVE STOP")) == {each for each in towns if heights[each] > 1524}
    assert set(run(f"{start} #elevation 1 2_km BETWEEN STOP")) == {
        each for each in towns if 1000 <= heights[each] <= 2000
    }
    assert set(run(f"{start} #population {towns[2].removeprefix(X)} BELOW STOP")) == set(towns[:2])
    assert run(f"{start} #population {people[towns[2]]} AT_MOST COUNT") == (3,)
    assert run(f"{start} #population SUM") == (sum(people[each] for each in towns),)
    assert run(f"{start} #population LARGEST #elevation VALUES") == (heights[towns[-1]],)
    assert run(f"{start} #elevation 5_kg ABOVE STOP") is None


def test_going_back_and_joining(run):
    most, people = max(map(len, TOWNS.values())), stated("population")
    assert set(run("*country <country :town TALLY LARGEST STOP")) == {key for key in TOWNS if len(TOWNS[key]) == most}
    small = {key for key in TOWNS if people[TOWNS[key][-1]] <= 2_800_000}
    assert set(run("*country <country #population 2800000 ABOVE LACKING STOP")) == small != set()
    assert set(run("*country <country #population 2800000 ABOVE HAVING STOP")) == set(TOWNS) - small
    assert set(run("country3 >borders country5 >borders AND STOP")) == {X + "country4"}
    assert set(run("country3 >borders country4 >borders EXCEPT STOP")) == {X + "country1", X + "country4"}


def test_a_value_behind_a_mediator(run):
    assert run("country3 >language_info #percent LARGEST >language STOP") == [X + "tongue6"]
    assert run("*language <language <language_info TALLY 8 EQUAL COUNT") == (2,)


def test_kinds_are_inferred_where_there_are_no_types(build):
    statements = ["fb:m.a fb:film.film.director fb:m.b", 'fb:m.b fb:people.person.height_meters "1.8"']
    assert build(ntriples(*statements), "atlas", **ON_REQUEST).table("atlas", "kinds.parquet").select(
        "name", "count"
    ).rows() == [
        ("film", 1),
        ("person", 1),
    ]
