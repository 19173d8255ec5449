"""Which words a query leaves out, or goes against."""

import pytest

from numkb.answering.base_model.contradictions import contradictions
from numkb.answering.base_model.coverage import left_out, stretches
from numkb.answering.base_model.grammar import query_of
from numkb.answering.base_model.notation import Notation
from numkb.answering.base_model.reading import Reader
from numkb.answering.base_model.search import Candidate
from tests.helpers import Built, ntriples, world


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    reader = Reader(Built(tmp_path_factory.mktemp("coverage"), ntriples(*world(5)[0])).database())

    def as_query(question, query):
        reading = reader.read(question)
        actions = Notation(reader.database).actions(reading, query)
        return reading, Candidate(query_of(reader.database, reading, actions), actions, 0, None, False, None)

    return as_query


@pytest.mark.parametrize(
    ("question", "query", "unused"),
    [
        ("towns over 1000 not in land3", 'town where town.population > "1000" and town.country = "Land3"', ["not"]),
        ("towns of at least 9 that aren't high", 'town where town.population >= "9"', ["aren't"]),
        ("towns of no more than 9 people", 'town where town.population <= "9"', []),
        ("towns of over one million", "town", ["one million"]),
        ("the largest town", "town", ["largest"]),
        ("the town with the largest population", "town descending town.elevation first", ["population"]),
        ("the town with the largest population", "town descending town.population first", []),
        ("the highest town in the smallest country", "town descending town.elevation first", ["smallest"]),
        ("towns from the highest to the lowest", "town descending town.elevation", []),
        ("towns sorted by elevation", "town", ["sorted"]),
        ("the average population for each country", "mean town.population", ["for each"]),
        ("the average population for each country", "mean town.population per town.country", []),
        ("the average population", "sum town.population", ["average"]),
        ("towns in Land3, or near Land3", 'town where town.country = "Land3"', []),
    ],
)
def test_a_word_that_the_query_lacks_is_named(read, question, query, unused):
    reading, candidate = read(question, query)
    assert stretches(reading, left_out(reading, candidate)) == unused


@pytest.mark.parametrize(
    ("said", "right"), [("at least 9", ">="), ("no more than 9", "<="), ("more than 9", ">"), ("9 or fewer", "<=")]
)
def test_only_one_comparison_fits_its_words(read, said, right):
    queries = {sign: f'town where town.population {sign} "9"' for sign in ("<", "<=", ">", ">=")}
    assert [sign for sign, query in queries.items() if not contradictions(*read(f"towns with {said}", query))] == [
        right
    ]


@pytest.mark.parametrize(
    ("question", "query", "count"),
    [
        ("towns from before the year of 2000", 'town where town.population > "2000"', 1),
        ("the average and the least population", "mean town.population, minimum town.population", 0),
        ("the average population", "mean town.population, maximum town.population", 1),
        ("list the countries", "count country", 1),
    ],
)
def test_what_goes_against_the_words_is_counted(read, question, query, count):
    assert contradictions(*read(question, query)) == count
