"""What counts against a candidate query."""

import numpy as np
import pytest

from numkb.answering.base_model.coverage import left_out, stretches
from numkb.answering.base_model.grammar import query_of
from numkb.answering.base_model.notation import Notation
from numkb.answering.base_model.parser import Parsed
from numkb.answering.base_model.ranking import features_of, weighed
from numkb.answering.base_model.reading import Reader
from numkb.answering.base_model.search import executed
from tests.helpers import Built, turtle

KB = """
x:peru a x:Country ; rdfs:label "Peru" ; x:borders x:chile, x:bolivia ; x:urban 78 .
x:chile a x:Country ; rdfs:label "Chile" ; x:borders x:peru ; x:urban 88 .
x:bolivia a x:Country ; rdfs:label "Bolivia" ; x:borders x:peru ; x:urban 70 .
x:lima a x:Town ; rdfs:label "Lima" ; x:in x:peru .
x:world a x:Town ; rdfs:label "World" ; x:in x:chile .
"""
PERU = 'where country.name = "Peru"'


@pytest.fixture(scope="module")
def parse(tmp_path_factory):
    reader = Reader(database := Built(tmp_path_factory.mktemp("ranking"), turtle(KB), name="kb.ttl").database())

    def parsed(question, *queries):
        reading = reader.read(question)
        actions = [Notation(database).actions(reading, each) for each in queries]
        candidates = executed(database, [(0.0, query_of(database, reading, each), each) for each in actions])
        return Parsed(database, reading, candidates, [], dict.fromkeys(actions[0], 3.0))

    return parsed


@pytest.mark.parametrize(
    ("feature", "question", "right", "wrong"),
    [
        ("wrong form", "How urban is Peru?", f"country.urban {PERU}", f"country.borders {PERU}"),
        ("wrong form", "Is Peru over 70?", f'whether country {PERU} and country.urban > "70"', f"country {PERU}"),
        ("wrong class", "Which town is in Peru?", f"town {PERU}", f"country.borders {PERU}"),
        ("answers with its topic", "What borders Peru?", f"country.borders {PERU}", f"country {PERU}"),
        ("names without their capital", "Countries of the world", "country", 'country where town.name = "World"'),
    ],
)
def test_a_feature_tells_a_wrong_query_from_the_right_one(parse, feature, question, right, wrong):
    parsed = parse(question, right, wrong)
    first, second = (features_of(parsed, each) for each in parsed.candidates)
    assert first[feature] == 0 < second[feature]
    assert first["log-probability as a set"] >= second["log-probability as a set"]


@pytest.mark.parametrize(
    ("question", "query", "unused"),
    [
        ("the two neighbours of Peru", f"country.borders {PERU}", []),
        ("the three neighbours of Peru", f"country.borders {PERU}", ["three"]),
        ("the urban percentage of Peru", f"country.urban {PERU}", []),
        ("what percentage of countries is urban", "country.urban", ["percentage"]),
    ],
)
def test_a_word_that_only_describes_the_answer_is_used(parse, question, query, unused):
    parsed = parse(question, query)
    assert stretches(parsed.reading, left_out(parsed.reading, parsed.candidates[0])) == unused


def test_a_stored_model_with_fewer_weights_uses_the_first_features():
    assert weighed(np.array([[1.0, 2, 4], [8, 16, 32]]), [1, -1]).tolist() == [-1, -8]
