"""Other syntaxes are read whole, or refused with the remedy."""

import gzip
import io
import json
import tarfile
import unicodedata

import pytest

from numkb.errors import NumkbError
from tests.helpers import X, ntriples, turtle

PLAIN = ntriples('x:a x:height "3"^^xsd:integer', "x:a x:in x:b", 'x:b x:height "4"^^xsd:integer')
LINKED = {"@context": {"@vocab": X}, "@id": X + "a", "height": 3, "in": {"@id": X + "b", "height": 4}}


def tarred(**files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo("dump/" + name.replace("_", "."))
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text))
    return packed.getvalue()


FIRST, REST = (each.encode() for each in PLAIN.split("\n", 1))
TAR = tarred(a_nt=FIRST, README=b"b", b_nt_gz=gzip.compress(REST))
SAME = {
    "trig": turtle("x:g { x:a x:height 3 ; x:in x:b } GRAPH x:h { x:b x:height 4 . }"),
    "trig with no prefix": f"<{X}g> {{\n{PLAIN}}}",
    "json-ld": json.dumps(LINKED, indent=1),
    "json-ld in a named graph": json.dumps([{"@id": X + "g", "@graph": [LINKED]}]),
    "tar.gz": gzip.compress(TAR),
}


@pytest.mark.parametrize("form", SAME)
def test_the_same_triples(build, form):
    assert build(SAME[form], "parse", name="kb").triples() == build(PLAIN, "parse").triples()


def test_schema_orgs_context_is_known_without_fetching_it(build):
    product = {
        "@context": "https://schema.org",
        "@type": "Product",
        "@id": X + "a",
        "weight": {"value": 800, "unitCode": "GRM"},
    }
    assert build(json.dumps(product)).values("weight") == {"a": 0.8}


@pytest.mark.parametrize(
    "text",
    [
        turtle("x:a x:height 3 {| x:certainty 0.9 |} . << x:b x:height 9 >> x:certainty 0.1 ."),
        (FIRST.decode() + "\n") * 60 + f'<< <{X}b> <{X}height> "9" >> <{X}certainty> "0.1" .\n',
    ],
    ids=["turtle", "lines"],
)
def test_rdf_star_asserts_only_what_is_asserted(build, text):
    built = build(text)
    assert (built.values("height"), built.counts("parse")["rejected"]) == ({"a": 3}, 0)
    assert 0.1 in built.values("certainty").values()


def test_a_language_tag_that_only_turtle_allows(build):
    built = build(turtle('x:a rdfs:label "b"@zh-classical, "\\"@zh-classical" ; x:height 3 ; x:in x:c .'), "parse")
    assert {row[2::2] for row in built.triples()} == {
        ("b", "zh-classical"),
        ('"@zh-classical', None),
        ("3", None),
        (X + "c", None),
    }


@pytest.mark.parametrize("gap", ["\n", " ", "\r\n"])
def test_after_a_fault_in_turtle_each_lost_triple_is_counted(build, gap):
    parts = [
        'x:a x:é "1;2" ; x:p y:bad ,',
        "2.5 ;",
        'x:q [ x:r "a. b" ] ;',
        "x:s <a b> ; .",
        "x:b x:p y:bad .",
        "x:c x:p 1 .",
    ]
    built = build(turtle(gap.join(parts)), "parse")
    assert (built.counts("parse")["triples"], built.counts("parse")["rejected"]) == (2, 6)
    assert built.table("parse", "rejected.parquet")["text"][:2].to_list() == ["y:bad ,", "2.5 ;"]


def edges(built):
    names, relations = (
        built.table("normalise", "entities")["name"],
        built.table("normalise", "relations.parquet")["name"],
    )
    return {
        (names[head], relations[relation], names[tail])
        for head, relation, tail in built.table("normalise", "edges").rows()
    }


ROWS = [
    ("Lima", "lies_in", "Perú"),
    ("Lima", "founded", "18/01/1535"),
    ("Cusco", "lies_in", unicodedata.normalize("NFD", "Perú")),
    ("Cusco", "founded", "23 Mar 1534"),
]
DELIMITED = {
    "tabs": "".join("\t".join(row) + "\n" for row in ROWS),
    "bars, as MetaQA has": "".join("|".join(row) + "\n" for row in ROWS),
    "a header with spaces": "".join(
        "\t".join(row) + "\n" for row in [("Head Entity", " Relation Type", "Tail Entity "), *ROWS]
    ),
    "another order": "".join(f"{s}\t{o}\t{p}\n" for s, p, o in [("head", "relation", "tail"), *ROWS]),
    "a tab at the end": "".join(f"{s}\t{o}\t{p}\t\n" for s, p, o in [("head", "relation", "tail"), *ROWS]),
    "a comma at the end": "".join(f"{s},{p},{o},\n" for s, p, o in [("subject", "predicate", "object"), *ROWS]),
    "commas": "".join(f'{s},"{p}",{o}\r\n' for s, p, o in [("subject", "predicate", "object"), *ROWS]),
}


@pytest.mark.parametrize("form", DELIMITED)
def test_delimited_triples_as_people_save_them(build, form):
    built = build(DELIMITED[form], name="kb.txt")
    assert edges(built) == {("Lima", "lies in", "Perú"), ("Cusco", "lies in", "Perú")}
    assert built.values("founded") == {"Cusco": pytest.approx(1534 + 2 / 12 + 22 / 372), "Lima": 1535 + 17 / 372}
    assert built.counts("normalise")["entities"] == 3


def test_day_and_month_follow_the_property_or_are_reported(build):
    unsure = "a\tborn\t03/04/1999\na\tsize\t1\n"
    assert (
        "day and month are ambiguous: 1, such as born '03/04/1999'. --set 'normalise.units={born: day/month}'"
        in build(unsure).advice()
    )
    april, march = 1999 + 3 / 12 + 2 / 372, 1999 + 2 / 12 + 3 / 372
    assert build(unsure, normalise={"units": {"born": "day/month"}}).values("born")["a"] == pytest.approx(
        april, abs=1e-9
    )
    assert build(unsure + "b\tborn\t12/25/1999\n").values("born")["a"] == pytest.approx(march, abs=1e-9)


def test_kgtk(build):
    rows = [
        ("id", "node1", "label", "node2", "rank"),
        ("e1", "Q1", "label", "'Ada\\'s'@en|'Ada'@de", ""),
        ("Q1-P2048-1", "Q1", "P2048", "+180[179,181]Q174728", "normal"),
        ("e3", "Q1-P2048-1", "P585", "^2020-01-01T00:00:00Z/11", ""),
        ("e4", "Q1", "P569", "^1815-00-00T00:00:00Z/9", ""),
        ("e5", "Q1", "P625", "@050.85/004.35", ""),
        ("e6", "Q1", "P26", "Q2|Q3", ""),
        ("e7", "Q1", "P214", '"12\\|3"', ""),
    ]
    built = build("".join("\t".join(row) + "\n" for row in rows), name="edges.tsv")
    assert [built.values(each)["Q1"] for each in ("P2048", "P569", "latitude")] == [1.8, 1815, 50.85]
    assert (edges(built), built.texts("P214")) == ({("Ada's", "p26", "Q2"), ("Ada's", "p26", "Q3")}, {("Q1", "12|3")})


def test_several_objects_in_one_cell_as_fb2m_has(build):
    site = "www.freebase.com"
    built = build(f"{site}/m/01\t{site}/film/film/genre\t{site}/m/02 {site}/m/03\n", "parse")
    assert sorted(row[2] for row in built.triples()) == [f"http://rdf.freebase.com/ns/m.0{n}" for n in (2, 3)]


def test_ids_of_digits_are_never_values(build):
    built = build(
        "00260881\t_hypernym\t00260622\n01332730\t_also_see\t03122748\n03122748\t_hypernym\t00260622\n", "parse"
    )
    assert {row[3] for row in built.triples()} == {None}


@pytest.mark.parametrize(
    ("content", "remedy"),
    [
        (b"$HDT\x01<http://purl.org/HDT/hdt#HDTv1>\0\0v5$HDT\x02ntriples\0" + PLAIN.encode(), "hdt2rdf"),
        ("2\n0 1 0\n2 3 1\n", "OpenKE"),
        ("0\t1\t0\n2\t3\t1\n", "OpenKE"),
        ("2\n/m/027rn\t0\n/m/06cx9\t1\n", "OpenKE"),
        (json.dumps(LINKED | {"@context": "http://127.0.0.1:9/context"}), "line 1: its context .* never fetched"),
        (json.dumps([{"name": "a", "height": 3}]), "Add an @context"),
        (gzip.compress(TAR)[:-10], "cut short"),
        (TAR[:600], "cut short"),
        (tarred(README=b"no"), "no file of a known kind"),
    ],
    ids=range(9),
)
def test_what_only_looks_readable_is_refused(build, content, remedy):
    with pytest.raises(NumkbError, match=f"kb.*{remedy}"):
        build(content, "parse", name="kb")
