"""Literals become comparable numbers, or are left out and counted."""

import csv

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from numkb.config.settings import NormaliseSettings
from numkb.io.literals import read_literals
from numkb.io.rdf import FREEBASE, STRING, XSD
from numkb.kb.attribute_values import attribute_values
from numkb.tasks.prepare.normalise.profile import load_profiles
from numkb.text.formatting import CODE, DATE, show_value
from numkb.text.units import conversion, datatype_unit, standard_unit, unit_problem
from tests.helpers import ntriples, shared


def facts(predicate, *literals):
    return ntriples(*(f"x:e{number} x:{predicate} {literal}" for number, literal in enumerate(literals)))


def units(built):
    return dict(built.table("normalise", "attributes.parquet").select("name", "unit").rows())


def suspects(built):
    return built.table("normalise", "suspects.parquet").select("literal", "reason").rows()


def test_untyped_numbers_are_decided_per_property_and_can_be_overridden(build):
    kb = facts("area", '"9.5"', '"412"') + facts("district", '"00412"', '"10115"') + facts("zipCode", '"10115"')
    built = build(kb)
    assert list(built.values("area").items()) == [("e0", 9.5), ("e1", 412)]
    assert units(built) == {"area": None, "district": CODE, "zip code": CODE}
    overridden = build(kb, normalise={"numeric": ["district"], "text": ["zipCode"], "units": {"http://x/area": CODE}})
    assert units(overridden) == {"area": CODE, "district": None}


def test_years_before_the_common_era(build):
    built = build(facts("when", '"0071"', '"-0044"^^xsd:gYear', '"0000"', '"-0300-06-01"^^xsd:date'))
    assert [show_value(value, DATE) for value in built.values("when").values()] == ["-300-06-01", "-44", "0", "71"]


def test_dates_unlike_their_type(build):
    kb = facts("born", '"1931-2-7"^^xsd:date', '"1974-01-01T00:00:00+02:00"^^xsd:gYear', '"--03-14"^^xsd:gMonthDay')
    built = build(kb + facts("born", '"1931-02-07"'))
    assert built.values("born") == {"e0": pytest.approx(1931.1, abs=0.01), "e1": 1974}
    counts = built.counts("normalise")
    assert (counts["kept as values"], counts["left out: duplicate"], counts["left out: date with no year"]) == (2, 1, 1)


@pytest.mark.parametrize("order", [1, -1])
def test_what_is_not_a_number_is_left_out_and_counted(build, order):
    literals = ['"NaN"^^xsd:double', '"INF"', '"1e999"^^xsd:double', '"tall"^^xsd:integer', '"1e308"^^dbt:mile', '"3"']
    built = build(facts("height", *literals[::order]))
    assert list(built.values("height").values()) == [3]
    assert built.counts("normalise")["left out: not a number"] == 5


def test_an_outlier_is_flagged_and_not_repaired(build):
    built = build(facts("population", *(f'"{n}"^^xsd:integer' for n in (640, 910, 1200, 7800, 5202011))))
    assert built.values("population")["e4"] == 5202011
    assert suspects(built) == [("5202011", "far from the other values")]
    (report,) = built.table("normalise", "attributes.parquet").to_dicts()
    assert (report["minimum"], report["maximum"], sum(report["bin_counts"]), report["outliers"]) == (640, 5202011, 5, 1)


def test_mixed_units_end_in_one(build):
    literals = ['"1,740 mm"', '"1.8 m"', '"6 ft"', '"180"^^dbt:centimetre', '"1 m 92"', '"5 ft 11 in"']
    built = build(facts("height", *literals) + facts("warmth", '"20 °C"', '"68"^^dbt:degreeFahrenheit', '"-40°F"'))
    assert built.values("height") == {"e0": 1.74, "e1": 1.8, "e3": 1.8, "e5": 1.8034, "e2": 1.8288}
    assert built.counts("normalise")["left out: not a number"] == 1
    assert built.values("warmth") == {"e2": 233.15, "e0": 293.15, "e1": 293.15}
    assert attribute_values(built["normalise"], "height").collect().row(0)[2:] == (1.74, "meter", "1,740 mm")


def test_what_does_not_compare_is_never_in_one_number_graph(build):
    money = facts("revenue", '"1"^^dbt:usDollar', '"$2"', '"10"^^dbt:euro', '"€1 million"')
    built = build(money + facts("size", '"100 m"', '"200 m"', '"3000 kg"', '"4000 kg"'), "number-graphs")
    graphs = set(map(tuple, built.table("number-graphs", "graphs.parquet")["values"].to_list()))
    assert graphs == {(1, 2), (10, 1e6), (100, 200), (3000, 4000)}


@pytest.mark.parametrize("others", [[], ['"640"', '"91000"']])
def test_an_ambiguous_separator_is_flagged_and_never_read_as_a_point(build, others):
    built = build(
        facts("population", '"23.406"', '"1.234.567"', '"1,234"', *others) + facts("area", '"23.406"', '"9.5"')
    )
    assert min(built.values("population").values()) > 600
    assert {("23.406", "ambiguous separator"), ("1.234.567", "ambiguous separator")} <= set(suspects(built))
    assert built.values("area")["e0"] == 23.406


def test_signs_and_zero(build):
    assert list(build(facts("elevation", '"-28"', '"−61"', '"0"')).values("elevation").values()) == [-61, -28, 0]


def test_ordinals_and_decades_are_not_quantities(build):
    built = build(facts("note", '"1st"', '"2nd"', '"3rd"', '"4th"', '"1980s"'))
    assert len(built.texts("note")) == 5 and "The KB has no usable numbers" in built.advice()


@pytest.mark.parametrize(("rule", "expected"), [("median", 20), ("largest", 900), ("smallest", 10)])
def test_one_of_several_values_counts(build, rule, expected):
    kb = ntriples(
        *(f'x:e x:area "{n}"' for n in (900, 10, 20)), 'x:e x:opened "2001-01-01"', 'x:e x:opened "1999-01-01"'
    )
    built = build(kb, normalise={"several": rule})
    assert built.values("area") == {"e": expected}
    assert built.values("opened") == {"e": 1999}
    assert attribute_values(built["normalise"], "area", everything=True).collect()["value"].to_list() == [10, 20, 900]


def test_dbpedias_class_specific_properties_join_the_general_ones(build):
    built = build(
        ntriples(
            'dbr:A dbo:Person/height "180.0"^^dbt:centimetre',
            'dbr:A dbo:height "1.8"^^xsd:double',
            'dbr:B dbo:height "1.7"^^xsd:double',
            'dbr:A dbo:Person/weight "72"^^dbt:kilogram',
            'dbr:B dbo:weight "80000"^^xsd:double',
            'dbr:A dbo:Engine/cylinderBore "90"^^dbt:millimetre',
            'dbr:B dbo:cylinderBore "0.08"^^xsd:double',
        )
    )
    assert built.values("http://dbpedia.org/ontology/Person/height") == built.values("height") == {"B": 1.7, "A": 1.8}
    assert built.values("weight") == {"A": 72, "B": 80}
    assert built.values("cylinderBore") == {"B": 0.08, "A": 0.09}


def test_every_dbpedia_unit_has_the_correct_factor():
    with shared("dbpedia-units.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for row in rows:
        unit = datatype_unit(row["datatype"])
        assert unit.physical == (row["dimension"] != "Currency"), row
        if unit.physical:
            standard = "" if row["standard_unit"] == "1" else datatype_unit(f"http://x/{row['standard_unit']}").name
            factor, offset = conversion(unit, standard)
            assert factor == pytest.approx(float(row["correct_factor"]), rel=1e-9), row
            assert offset == pytest.approx(float(row["offset"]) * factor, rel=1e-9), row
            assert standard_unit(unit.name) == standard_unit(standard), row
    assert len(rows) > 330


def test_freebases_properties_that_share_a_unit_get_the_same_one():
    profile = load_profiles(NormaliseSettings(profile="freebase")).by_family["freebase"]
    assert [unit for unit in profile.units.values() if unit_problem(unit)] == []
    found = {}
    for line in shared("freebase-formats/property_units.tsv").read_text().splitlines():
        name, unit_id = line.split("\t")
        if unit := profile.unit(FREEBASE + name):
            found.setdefault(unit, {})[unit_id] = name
    assert {unit: names for unit, names in found.items() if len(names) > 1} == {}
    assert len(found) > 25


@given(st.floats(allow_nan=False, allow_infinity=False), st.sampled_from([STRING, XSD + "double"]))
def test_any_finite_number_is_read_exactly(number, datatype):
    assert read_literals(pl.DataFrame({"literal": [repr(number)], "datatype": [datatype]}))["number"][0] == number


@given(st.lists(st.dates(), min_size=2, max_size=20, unique=True))
def test_dates_keep_their_order_and_can_be_shown_again(dates):
    read = read_literals(pl.DataFrame({"literal": [each.isoformat() for each in dates], "datatype": XSD + "date"}))
    assert read.sort("number")["literal"].to_list() == [each.isoformat() for each in sorted(dates)]
    for literal, number in read.select("literal", "number").rows():
        assert literal.lstrip("0").startswith(show_value(number, DATE))
