import pytest

from numkb.text import inflection
from numkb.text.inflection import degrees_of, plural, with_article


@pytest.mark.parametrize(
    "forms",
    """leaf/leaves, city/cities, person/people, aircraft/aircraft, volcano/volcanoes, monarch/monarchs, bus/buses,
    species/species, rivers/rivers, people/people, body of water/bodies of water, ski lift/ski lifts, TV/TVs,
    geoname/geonames, geonames/geonames, /""".split(","),
)
def test_plurals(forms):
    one, many = forms.strip().split("/")
    assert plural(one) == many


def test_an_article_goes_by_sound():
    expected = ["a university", "an hour", "an island", "a river", "an urban area", "a european country"]
    assert [with_article(each.partition(" ")[2]) for each in expected] == expected


@pytest.mark.parametrize(
    "forms",
    ["border borders bordered", "take takes took", "see sees saw"],
)
def test_verbs(forms):
    verb, *expected = forms.split()
    inflect = (inflection.third_person, inflection.past)
    assert [each(verb) for each in inflect] == expected
    assert inflection.base_form(expected[0]) == verb


def test_degrees():
    assert [degrees_of(each) for each in ("bad", "dry", "expensive")] == [
        ("worse", "worst"),
        ("drier", "driest"),
        ("more expensive", "most expensive"),
    ]
