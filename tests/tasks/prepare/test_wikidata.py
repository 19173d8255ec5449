"""Wikidata's statements, from its RDF and from its JSON."""

import gzip
import json

from pytest import approx

from numkb.kb.attribute_values import attribute_values
from numkb.text.formatting import show_value
from tests.helpers import VOCABULARIES, shared, turtle

WD = VOCABULARIES["wd"]
RDF = """
wd:P2048 a wikibase:Property ; rdfs:label "height"@en, "Höhe"@de ; wikibase:directClaim wdt:P2048 .
wd:Q1 a wikibase:Item ; rdfs:label "Ada"@mul, "Ада"@ru, "愛達"@zh-classical ;
  wdt:P31 wd:Q5 ; wdt:P2048 180 ; wdt:P214 "113230702" ;
  wdt:P19 <http://www.wikidata.org/.well-known/genid/1> ; wdt:P625 "Point(4.35 50.85)"^^geo:wktLiteral ;
  p:P2048 [ wikibase:rank wikibase:NormalRank ; ps:P2048 180 ;
            psv:P2048 [ wikibase:quantityAmount +180 ; wikibase:quantityUnit wd:Q174728 ] ] ;
  p:P1082 [ wikibase:rank wikibase:DeprecatedRank ; ps:P1082 9 ], [ wikibase:rank wikibase:NormalRank ; ps:P1082 7 ],
          [ wikibase:rank wikibase:PreferredRank ; ps:P1082 5 ] ;
  p:P569 [ psv:P569 [ wikibase:timeValue "-0043-01-01T00:00:00Z"^^xsd:dateTime ; wikibase:timePrecision 9 ] ] .
wd:Q2 rdfs:label "Bob"@en ; wdt:P2048 1.9 ;
  p:P2048 [ ps:P2048 1.9 ; psv:P2048 [ wikibase:quantityAmount 1.9 ; wikibase:quantityUnit wd:Q11573 ] ] ;
  p:P1082 [ ps:P1082 30 ; pq:P585 "1990-01-01T00:00:00Z"^^xsd:dateTime ],
          [ ps:P1082 20 ; pq:P585 "2020-01-01T00:00:00Z"^^xsd:dateTime ] ;
  p:P569 [ psv:P569 [ wikibase:timeValue "1201-01-01T00:00:00Z"^^xsd:dateTime ; wikibase:timePrecision 7 ] ] ;
  p:P570 [ psv:P570 [ wikibase:timeValue "1582-10-14T00:00:00Z"^^xsd:dateTime ; wikibase:timePrecision 11 ] ] ;
  p:P19 [ ps:P19 [] ] .
wd:Q5 rdfs:label "human"@en ; wdt:P279 wd:Q6 . wd:Q6 rdfs:label "animal"@en .
<https://en.wikipedia.org/wiki/Ada> a s:Article ; s:about wd:Q1 ; s:name "Ada"@en .
"""


def statement(kind, value, rank="normal", **more):
    return {"mainsnak": {"snaktype": "value", "datavalue": {"type": kind, "value": value}}, "rank": rank, **more}


def amount(number, unit=None, rank="normal", year=None):
    when = {"qualifiers": {"P585": [time(f"+{year}-00-00", 9)["mainsnak"]]}} if year else {}
    return statement("quantity", {"amount": f"+{number}", "unit": WD + unit if unit else "1"}, rank, **when)


def time(day, precision, calendar="Q1985727"):
    return statement("time", {"time": f"{day}T00:00:00Z", "precision": precision, "calendarmodel": WD + calendar})


def entity(id_, labels, **claims):
    terms = {language: {"language": language, "value": text} for language, text in labels.items()}
    return {"type": "item", "id": id_, "labels": terms, "aliases": [], "claims": claims or []}


UNKNOWN = {"mainsnak": {"snaktype": "somevalue"}, "rank": "normal"}
JSON = [
    entity("P2048", {"en": "height", "de": "Höhe"}),
    entity(
        "Q1",
        {"mul": "Ada", "ru": "Ада", "zh-classical": "愛達"},
        P31=[statement("wikibase-entityid", {"id": "Q5"})],
        P214=[statement("string", "113230702")],
        P19=[UNKNOWN],
        P625=[statement("globecoordinate", {"latitude": 50.85, "longitude": 4.35, "globe": WD + "Q2"})],
        P2048=[amount(180, "Q174728")],
        P1082=[amount(9, rank="deprecated"), amount(7), amount(5, rank="preferred")],
        P569=[time("-0044-00-00", 9)],
    ),
    entity(
        "Q2",
        {"en": "Bob"},
        P2048=[amount(1.9, "Q11573")],
        P1082=[amount(30, year=1990), amount(20, year=2020)],
        P569=[time("+1201-00-00", 7)],
        P570=[time("+1582-10-04", 11, "Q1985786")],
        P19=[UNKNOWN],
    ),
    entity("Q5", {"en": "human"}, P279=[statement("wikibase-entityid", {"numeric-id": 6})]),
    entity("Q6", {"en": "animal"}),
]


def shown(built, attribute):
    rows = attribute_values(built["normalise"], attribute).collect()
    return {name: show_value(*row) for name, *row in rows["name", "value", "unit", "literal"].rows()}


def test_statements_in_rdf_and_in_json(build, tmp_path):
    mirror = tmp_path / "mirror"
    mirror.mkdir()
    dump = "[\n" + ",\n".join(map(json.dumps, JSON)) + "\n]\n"
    (mirror / "latest-all.json.gz").write_bytes(gzip.compress(dump.encode()))
    from_json = build(
        "",
        pull={"dumps": ["wikidata"], "mirror": str(mirror)},
        parse={"shard_bytes": 1024},
        normalise={"shard_triples": 20},
    )
    for built in (build(turtle(RDF)), from_json):
        assert shown(built, "height") == {"Ada": "1.8 m", "Bob": "1.9 m"}
        assert built.values("P1082") == {"Q1": 5, "Q2": 20}
        assert shown(built, "P569") == {"Ada": "-43", "Bob": "13th century"}
        assert shown(built, "P570") == {"Bob": "1582-10-14"}
        assert (built.values("latitude"), built.texts("P214")) == ({"Q1": 50.85}, {("Q1", "113230702")})
        entities = built.table("normalise", "entities")
        assert sorted(entities["name"]) == ["Ada", "Bob", "animal", "height", "human"]
        assert built.table("normalise", "types.parquet")["name", "count"].rows() == [("human", 1), ("animal", 1)]
        assert "Units are missing" not in built.advice() and "have no label: P1082" in built.advice()


def test_truthy_triples_alone_get_a_warning(build):
    built = build(turtle("wd:Q1 wdt:P2048 180 . wd:Q2 wdt:P2048 1.9 ."))
    assert "Units are missing for 2 of Wikidata's numbers" in built.advice()


def test_an_unlisted_unit_takes_wikidatas_own_conversion_or_is_reported(build):
    stated = "psv:P2048 [ wikibase:quantityAmount 2 ; wikibase:quantityUnit wd:Q999 ]"
    converted = "psn:P2048 [ wikibase:quantityAmount 3.4 ; wikibase:quantityUnit wd:Q11573 ]"
    built = build(turtle(f"wd:Q1 p:P2048 [ {stated} ; {converted} ] . wd:Q2 p:P2048 [ {stated} ] ."))
    assert shown(built, "P2048") == {"Q1": "3.4 m", "Q2": "2 Q999"}
    assert "Unknown units, kept apart from all others: Q999" in built.advice()


def test_real_entities(build):
    built = build(shared("rdf/wikidata"))
    assert shown(built, "height") == {"Douglas Adams": "1.96 m"}
    assert shown(built, "date of birth")["Douglas Adams"] == "1952-03-11"
    assert (built.values("start time"), built.values("diameter")) == ({"Q1": -13798000000}, {"Q1": approx(8.8e26)})
    assert ("Q42", "113230702") in built.texts("P214")
    assert not built.table("normalise", "entities")["iri"].str.contains("statement|value|reference|wikipedia|^_:").any()
