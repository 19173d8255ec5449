"""The Freebase profile, against the predicates that the gold queries of WebQSP and CWQ use."""

import gzip
import json
import re

import pytest

from numkb.config.settings import NormaliseSettings
from numkb.io.rdf import FREEBASE
from numkb.tasks.prepare.normalise.profile import load_profiles
from tests.helpers import ntriples, shared

PROFILE = load_profiles(NormaliseSettings(profile="freebase")).by_family["freebase"]


@pytest.mark.parametrize(
    "name", ["webqsp/WebQSP.train.json.gz", "webqsp/WebQSP.test.json.gz", "cwq/ComplexWebQuestions_test_sample.json.gz"]
)
def test_no_predicate_of_a_gold_query_is_noise(name):
    content = json.loads(gzip.decompress(shared(f"questions/{name}").read_bytes()))
    if isinstance(content, dict):
        queries = [parse["Sparql"] or "" for question in content["Questions"] for parse in question["Parses"]]
    else:
        queries = [question["sparql"] for question in content]
    predicates = {each for query in queries for each in re.findall(r"ns:(\w+(?:\.\w+)+) +(?:\?|ns:|\")", query)}
    assert len(predicates) > 200
    assert {each for each in predicates if PROFILE.role(FREEBASE + each) == "noise"} == set()


def test_what_a_topic_is_notable_as_is_kept_and_its_pages_are_not(build):
    kb = ntriples(
        'fb:m.01 fb:type.object.name "Town"@en',
        'fb:m.01 fb:location.location.area "412"',
        "fb:m.01 fb:common.topic.notable_types fb:m.0t",
        "fb:m.01 fb:common.topic.notable_for fb:g.1n",
        "fb:g.1n fb:common.notable_for.notable_object fb:m.0t",
        'fb:g.1n fb:common.notable_for.display_name "City"@en',
        *(
            f"fb:m.01 fb:common.topic.{page} x:page"
            for page in "article webpage official_website topic_equivalent_webpage social_media_presence".split()
        ),
    )
    names = build(kb).table("normalise", "relations.parquet")["name"]
    assert sorted(names) == ["notable for", "notable object", "notable types"]
    fewer = PROFILE.extended(type(PROFILE)(noise=["common.topic.notable_for"]))
    assert fewer.role(f"{FREEBASE}common.topic.notable_for") == "noise", "a user can still leave it out"
