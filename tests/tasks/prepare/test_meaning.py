"""Texts, subclasses, sameAs, quantities, times and points count as a KB's authors meant them."""

import json
import random
from datetime import UTC, datetime, timedelta, timezone

import polars as pl
import pyoxigraph as ox
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from typer.testing import CliRunner

from numkb.cli import app
from numkb.io.literals import read_literals
from numkb.kb.catalogue import Catalogue
from numkb.kb.text_facts import TextFacts
from numkb.tasks.prepare.normalise.huge_numbers import told_apart
from numkb.text import unit_codes
from numkb.text.formatting import show_value
from numkb.text.spellings import CURRENCIES
from numkb.text.units import conversion, datatype_unit, declared_unit
from tests.helpers import PREFIXES, VOCABULARIES, X, released_store, shared, turtle

PEOPLE = f"""
x:ada x:gender "female" ; x:retired true ; x:height 1.6 ; rdfs:comment "{"A long life. " * 30}" .
x:bob x:gender "male", "männlich"@de ; x:retired "0"^^xsd:boolean ; x:postcode "SW1V 3EN" .
x:eve x:gender "Female "@en ; x:motto "Frei"@de ; x:postcode "00412" . x:joe x:postcode "75001" ."""


def units(built):
    return dict(built.table("normalise", "attributes.parquet").select("name", "unit").rows())


def types_of(built):
    names = built.table("normalise", "types.parquet")["name"]
    return {
        iri.removeprefix(X): {names[each] for each in types}
        for iri, types in built.table("normalise", "entities")["iri", "types"].rows()
    }


def assert_accounted_for(built):
    counts = built.counts("normalise")
    total = sum(count for name, count in counts.items() if name.startswith(("kept as", "left out")))
    assert total == counts["triples"]


def test_texts_and_truth_values_are_facts_and_prose_is_not_indexed(build):
    built = build(turtle(PEOPLE))
    assert built.texts("gender") == {("ada", "female"), ("bob", "male"), ("eve", "Female")}
    assert built.texts("retired") == {("ada", "true"), ("bob", "false")}
    assert built.texts("motto") == {("eve", "Frei")}
    facts, catalogue = TextFacts(built["normalise"]), Catalogue(built["normalise"])
    assert sorted(map(catalogue.name, facts.find("FEMALE").collect()["entity"])) == ["ada", "eve"]
    assert facts.find("sw1v3en").collect()["text"].to_list() == ["SW1V 3EN"]
    ((_, prose),) = built.texts("comment")
    assert facts.find(prose).collect().is_empty()
    kinds = dict(facts.properties["name", "kind"].rows())
    assert (kinds["gender"], kinds["retired"], kinds["comment"]) == ("text", "boolean", "prose")
    assert_accounted_for(built)


def test_the_values_command_groups_and_filters_texts(build, tmp_path):
    store = build(turtle(PEOPLE)).store.address

    def values(*arguments, store=store):
        return CliRunner().invoke(app, ["values", *arguments, "--store", store])

    assert [line.split() for line in values("retired").stdout.splitlines()[-2:]] == [["false", "1"], ["true", "1"]]
    found = values("gender", "--text", "female", "--json").stdout.splitlines()
    assert {json.loads(line)["entity"] for line in found} == {X + "ada", X + "eve"}
    assert "Did you mean gender?" in str(values("gendre").exception)
    assert "Did you mean population?" in str(values("populaton", store=str(released_store(tmp_path))).exception)


def test_an_entity_has_the_classes_above_its_own_even_through_a_cycle(build):
    built = build(
        turtle("""
        x:Volcano rdfs:subClassOf x:Mountain . x:Mountain rdfs:subClassOf x:Peak, x:Landform, [ a owl:Restriction ] .
        x:Peak rdfs:subClassOf x:Mountain . x:Lake rdfs:subClassOf x:Landform .
        x:etna a x:Volcano ; x:height 3357 . x:k2 a x:Peak ; x:height 8611 .""")
    )
    above = {"mountain", "peak", "landform"}
    assert (types_of(built)["etna"], types_of(built)["k2"]) == (above | {"volcano"}, above)
    assert_accounted_for(built)


def test_one_thing_under_several_iris_is_one_entity(build):
    built = build(
        turtle("""
        x:nyc rdfs:label "NYC" ; dbo:wikiPageRedirects x:new_york ; x:area 1214 ; x:in x:usa ; x:mayor x:ann .
        x:new_york rdfs:label "New York"@en ; owl:sameAs <http://elsewhere/Q60> .
        x:big_apple owl:sameAs x:nyc ; x:population 8000000 . x:bob x:livesIn x:big_apple .""")
    )
    entities = built.table("normalise", "entities")
    assert sorted(entities["iri"]) == [X + each for each in ("ann", "bob", "new_york", "usa")]
    assert entities.filter(iri=X + "new_york")["name", "aliases"].row(0) == ("New York", ["NYC"])
    assert (built.values("area"), built.values("population")) == ({"new_york": 1214}, {"new_york": 8e6})
    ids = Catalogue(built["normalise"]).ids([X + "new_york", X + "nyc", X + "big_apple", X + "none"]).tolist()
    assert ids == [ids[0]] * 3 + [-1]
    assert ids[0] in built.table("normalise", "edges")["tail"]
    assert_accounted_for(built)


def test_a_link_to_another_kb_adds_no_entity(build):
    built = build(turtle("x:a s:sameAs <http://elsewhere/a> ; x:size 1 . <http://elsewhere/b> owl:sameAs x:a ."))
    assert built.table("normalise", "entities")["iri"].to_list() == [X + "a"]


WEIGHTS = """
x:a x:weight [ s:value 800 ; s:unitCode "GRM" ] .
x:b x:weight [ a s:QuantitativeValue ; s:value "2" ; s:unitText "kg" ] .
x:c x:weight [ q:numericValue 3 ; q:unit unit:LB ] . x:d x:weight [ om:hasNumericalValue 1.5 ; om:hasUnit om:tonne ] .
x:e x:weight x:w . x:w a q:Quantity ; q:quantityValue [ q:numericValue 40 ; q:hasUnit unit:MilliGM ] .
x:f x:weight [ a om:Mass ; om:hasValue [ om:hasNumericalValue 1 ; om:hasUnit om:pound-Avoirdupois ] ] .
x:g x:weight "7 kg", "7000"^^unit:GM, "7 kg"^^cdt:ucum ."""


def test_quantities_as_nodes_are_one_attribute(build):
    built = build(turtle(WEIGHTS))
    expected = {"e": 4e-5, "f": 0.45359237, "a": 0.8, "c": 1.36077711, "b": 2, "g": 7, "d": 1500}
    assert list(built.values("weight").items()) == [(name, approx(value)) for name, value in expected.items()]
    assert (units(built), built.counts("normalise")["entities"]) == ({"weight": "kilogram"}, 7)
    assert_accounted_for(built)


def test_what_else_a_quantity_says_is_kept(build):
    built = build(
        turtle("""
        x:a x:weight [ s:value 3 ; s:unitCode "KGM" ; x:on "2020-01-01"^^xsd:date ],
                     [ s:value 1 ; s:unitCode "KGM" ; x:on "2024-01-01"^^xsd:date ] ;
            s:additionalProperty [ a s:PropertyValue ; s:name "Screen size" ; s:value 10 ; s:unitCode "INH" ] ;
            x:offer x:o ; x:reading x:r .
        x:o s:name "Offer" ; s:price 5 ; s:priceCurrency "EUR" .
        x:r rdfs:label "Reading" ; x:by x:b ; q:numericValue 20 ; q:unit unit:CentiM .
        [ a om:Length ; om:hasPhenomenon x:b ; om:hasValue [ om:hasNumericalValue 2 ; om:hasUnit om:kilometre ] ] .""")
    )
    assert (built.values("weight"), built.values("screen size")) == ({"a": 1}, {"a": 0.254})
    assert (built.values("numericValue"), built.values("length"), units(built)["price"]) == (
        {"r": 0.2},
        {"b": 2000},
        "euro",
    )


def test_rewrites_give_the_same_kb_in_any_order_and_any_number_of_shards(build):
    def facts(built):
        return [built.table("normalise", name).rows() for name in ("entities", "edges", "values", "texts")]

    text = turtle(PEOPLE + WEIGHTS + "x:ada owl:sameAs x:a . x:a a x:A . x:A rdfs:subClassOf x:B .")
    lines = [f"{quad.triple} .\n" for quad in ox.parse(text, ox.RdfFormat.TURTLE)]
    whole = build("".join(lines))
    random.Random(0).shuffle(lines)
    assert facts(build("".join(lines), parse={"shard_bytes": 1024}, normalise={"shard_triples": 10})) == facts(whole)


@pytest.mark.parametrize(
    ("iri", "standard", "factor"),
    [
        ("unit:CentiM", "meter", 0.01),
        ("unit:C", "coulomb", 1),
        ("unit:FARAD", "farad", 1),
        ("unit:KiloM-PER-HR", "meter / second", 1 / 3.6),
        ("unit:KiloGM-PER-M3", "gram / liter", 1),
        ("unit:KiloW-HR", "joule", 3.6e6),
        ("unit:MI2", "kilometer ** 2", 2.589988),
        ("om:metrePerSecond-Time", "meter / second", 1),
        ("om:squareKilometre", "meter ** 2", 1e6),
        ("ucum:km/h", "meter / second", 1 / 3.6),
        ("ucum:kg.m-3", "gram / liter", 1),
        ("ucum:[ft_i]", "meter", 0.3048),
        ("ucum:a", "day", 365.25),
        ("ucum:Pa", "pascal", 1),
        ("ucum:mF", "farad", 1e-3),
        ("written:KMK", "meter ** 2", 1e6),
        ("wd:Q35852", "meter ** 2", 1e4),
    ],
)
def test_units_of_each_vocabulary(iri, standard, factor):
    prefix, name = iri.split(":")
    namespace = (VOCABULARIES | {"ucum": unit_codes.UCUM, "written": unit_codes.WRITTEN})[prefix]
    assert conversion(datatype_unit(namespace + name), standard) == (approx(factor, rel=1e-6), 0)


def test_pint_reads_every_listed_unit():
    tables = (unit_codes.CEFACT, unit_codes.WIKIDATA_UNITS, unit_codes._QUDT, unit_codes._UCUM)
    names = {name for table in tables for name in table.values()} - set(CURRENCIES.values())
    assert [name for name in names if not declared_unit(name).physical] == []


def test_an_unknown_unit_is_kept_apart_and_reported_with_what_mends_it(build):
    text = turtle(
        'x:a x:size "30"^^unit:CentiM ; x:heat "20"^^unit:DEG_C .'
        ' x:b x:size "3"^^unit:SMOOT ; x:heat "0 Cel"^^cdt:ucum .'
    )
    built = build(text)
    assert "Unknown units, kept apart from all others: SMOOT. --set 'normalise.units={SMOOT: UNIT}'" in built.advice()
    assert (built.counts("normalise")["attributes"], built.values("heat")) == (3, {"b": 273.15, "a": 293.15})
    mended = build(text, normalise={"units": {"SMOOT": "yard"}})
    assert mended.values("size") == {"a": 0.3, "b": approx(2.7432)} and "Unknown" not in mended.advice()


def test_times_and_durations_are_in_their_true_order(build):
    built = build(
        turtle("""
        x:a x:opens "09:30:00"^^xsd:time ; x:lasts "PT3M20S"^^xsd:duration ;
            x:at "2020-03-01T01:00:00+05:00"^^xsd:dateTime .
        x:b x:opens "10:00:00+02:00"^^xsd:time ; x:lasts "PT59.5S" ;
            x:at "2020-02-29T21:00:00Z"^^xsd:dateTime .
        x:c x:opens "23:00:01" ; x:lasts "P1Y2M"^^xsd:yearMonthDuration ;
            x:at "2020-02-29T20:00:01Z"^^xsd:dateTime .""")
    )
    assert list(built.values("opens").items()) == [("b", 8 * 3600), ("a", 9.5 * 3600), ("c", 23 * 3600 + 1)]
    assert list(built.values("lasts").items()) == [("b", 59.5), ("a", 200), ("c", approx(14 / 12 * 365.25 * 86400))]
    shown = [(name, show_value(value, "date", "Z")) for name, value in built.values("at").items()]
    assert shown == [
        ("a", "2020-02-29 20:00:00 UTC"),
        ("c", "2020-02-29 20:00:01 UTC"),
        ("b", "2020-02-29 21:00:00 UTC"),
    ]


@pytest.mark.parametrize(
    ("name", "written", "seconds", "unit"),
    [
        ("opens", ["9:30", "22:45:10"], [34_200, 81_910], "time"),
        ("length", ["3:20", "1:02:03"], [200, 3723], "second"),
        ("time", ["9:30", "59:30", "1:02:03"], [570, 3570, 3723], "second"),
        ("best", ["1:23.45", "1:24"], [83.45, 84], "second"),
    ],
)
def test_a_time_of_two_parts_is_read_as_its_property_calls_for(build, name, written, seconds, unit):
    built = build(turtle("".join(f'x:e{n} x:{name} "{each}" .' for n, each in enumerate(written))))
    assert built.values(name) == approx({f"e{n}": each for n, each in enumerate(seconds)})
    assert built.table("normalise", "attributes.parquet")["unit"].to_list() == [unit]


@given(
    st.datetimes(datetime(100, 1, 1), datetime(9000, 1, 1)),
    st.lists(st.tuples(st.integers(-200_000, 200_000), st.integers(-56, 56)), min_size=2, max_size=8),
)
def test_instants_rank_as_the_calendar_has_them(start, shifts):
    start = start.replace(microsecond=0, tzinfo=UTC)
    instants = [
        (start + timedelta(seconds=by)).astimezone(timezone(timedelta(minutes=15 * zone))) for by, zone in shifts
    ]
    facts = pl.DataFrame({"literal": [each.isoformat() for each in instants], "datatype": PREFIXES["xsd"] + "dateTime"})
    assert (
        read_literals(facts)["number"].rank("min").to_list()
        == pl.Series([by for by, _ in shifts]).rank("min").to_list()
    )


def test_points_give_a_latitude_and_a_longitude(build):
    built = build(
        turtle("""
        x:a x:location "Point(4.35 50.85)"^^geo:wktLiteral . x:b georss:point "48.85 2.35" ; x:source "POINT (1 2)" .
        x:c geo:hasGeometry x:g .
        x:g geo:asWKT "<http://www.opengis.net/def/crs/EPSG/0/4326> POINT(-33.9 18.4)"^^geo:wktLiteral .
        x:moon x:location "<http://www.wikidata.org/entity/Q405> Point(23 1)"^^geo:wktLiteral .""")
    )
    assert built.values("latitude") == {"c": -33.9, "b": 48.85, "a": 50.85}
    assert built.values("longitude") == {"b": 2.35, "a": 4.35, "c": 18.4}
    assert built.values("source latitude") == {"b": 2}
    assert_accounted_for(built)


def test_very_large_values_do_not_tie(build):
    built = build(
        turtle(
            'x:a x:n 9007199254740993 ; x:began "-13798000000"^^xsd:gYear .'
            " x:b x:n 9007199254740992 . x:c x:n 9007199254740993 ."
        )
    )
    values = built.values("n")
    assert values["b"] < values["a"] == values["c"]
    assert (built.values("began"), units(built)["began"]) == ({"a": -13798000000}, "date")


@given(st.lists(st.tuples(st.sampled_from([2**53, -(2**60), 10**30]), st.integers(0, 40)), min_size=1, max_size=12))
def test_huge_numbers_keep_their_order_and_their_size(parts):
    exact = [base + more for base, more in parts]
    told = told_apart(pl.DataFrame({"predicate": "p", "literal": map(str, exact), "number": map(float, exact)}))
    pairs = sorted({(int(literal), number) for _, literal, number in told.rows()})
    numbers = [number for _, number in pairs]
    assert numbers == sorted(set(numbers)) == approx(sorted(set(exact)), rel=1e-14)


def test_a_kb_with_no_names_says_which_setting_gives_them(build):
    text = turtle('x:e1 x:called "Ada" ; x:sex "f" ; x:age 36 . x:e2 x:called "Eve" ; x:sex "f" ; x:age 30 .')
    assert "No entity has a name" in (advice := build(text).advice()) and "--set normalise.names=called" in advice
    mended = build(text, normalise={"names": ["called"]})
    assert (sorted(mended.table("normalise", "entities")["name"]), mended.advice()) == (["Ada", "Eve"], "")


@pytest.mark.parametrize(
    ("name", "attribute", "values", "text", "texts"),
    [
        ("earthquake", "Depth", 3113, "locationCountry", 6065),
        ("nobel", "birthDate", 873, "gender", 900),
        ("pokemon", "hasWeight", 801, "hasType1", 801),
    ],
)
def test_published_kbs_need_no_settings(build, name, attribute, values, text, texts):
    built = build(shared(f"rdf/{name}.ttl.gz"))
    assert (len(built.values(attribute)), len(built.texts(text))) == (values, texts)
    assert_accounted_for(built)
