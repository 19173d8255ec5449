"""What keeps a small input from costing much. `benchmarks.scale` measures the time and memory."""

import bz2
import random

import pytest

from numkb.errors import NumkbError
from numkb.io import streams
from numkb.kb.attribute_values import suspect_values
from numkb.storage import spill
from numkb.storage.tables import read_table
from numkb.tasks.prepare.normalise.crowding import MOST_SHARED
from tests.helpers import Built, ntriples, numkb, shared, turtle, world

ON_REQUEST = {"planner": {"enabled": True}, "compose": {"enabled": True}}
ANY_SHARE = {"max_rejected_share": 1}


@pytest.mark.parametrize("value", ["x:v", "s:value"])
@pytest.mark.parametrize("parents", [MOST_SHARED, MOST_SHARED + 1])
def test_a_crowded_node_keeps_its_values(build, value, parents):
    statements = [f"x:e{each} x:has _:m ." for each in range(parents)] + [f"_:m {value} {each} ." for each in range(40)]
    built = build(turtle("\n".join(statements)), name="kb.ttl")
    holders = built.table("normalise", "values").filter(value=7).height
    is_crowded = parents > MOST_SHARED
    assert holders == 1 if is_crowded else holders >= parents
    assert ("Mediators that keep their values" in built.advice()) == is_crowded


def test_a_statement_that_many_share_is_not_copied_for_each_of_its_values(build):
    shared_ = "".join(f"wd:Q{each} p:P1 x:s . x:s ps:P1 {each} .\n" for each in range(40))
    built = build(turtle(shared_ + "wd:Q1 wdt:P2 5 ."), name="kb.ttl", normalise={"profile": "wikidata"})
    assert built.counts("normalise")["left out: a statement that many share, with many values"] == 40
    assert built.counts("normalise")["kept as values"] == 1


@pytest.mark.parametrize(
    "text",
    [
        f"@prefix : <http://x/{'a' * 100_000}> .\n" + "".join(f":s{each} :p :o .\n" for each in range(10_000)),
        f"@prefix : <http://x/> .\n:{'a' * 100_000} :p " + ", ".join(map(str, range(10_000))) + " .\n",
        f'{{"@context": {{"@vocab": "http://x/{"a" * 100_000}"}}, "@id": "http://x/a", "p": {list(range(10_000))}}}',
    ],
    ids=["prefix", "subject", "context"],
)
def test_a_long_term_that_is_repeated_is_refused(build, text):
    with pytest.raises(NumkbError, match="300 times as long as the file"):
        build(text, "parse")


def test_each_fault_on_a_long_line_is_counted_with_that_line(build):
    long_line = "x:a x:p 1 . u:a u:b u:c . " * 600 + 'x:a x:q """' + "a . " * 1000 + "\n" + "b . " * 1000 + '""" .'
    text = turtle(long_line + "\nx:z u:b 2 .\n")
    built, first = build(text, "parse", name="kb.ttl", parse=ANY_SHARE), text.count("\n") - 2
    assert built.table("parse", "rejected.parquet")["line"].to_list() == [first] * 600 + [first + 2]
    assert "a . " * 1000 + "\n" + "b . " * 1000 in built.table("parse", "triples")["object"]


@pytest.mark.parametrize(
    "text",
    ["<http://x/a> <http://x/b> junk .\n" * 100_000, turtle("u:a u:b u:c . " * 100_000)],
    ids=["lines", "turtle"],
)
def test_a_file_that_starts_with_nothing_good_is_not_read_on(build, text):
    with pytest.raises(NumkbError, match=r"of the first \d,\d{3} statements are bad.*line \d+"):
        build(text, "parse")


def test_a_bad_start_is_tolerated_if_the_settings_say_so(build):
    text = "<http://x/a> <http://x/b> junk .\n" * 9000 + ntriples("x:a x:p x:b")
    assert build(text, "parse", parse=ANY_SHARE).counts("parse")["rejected"] == 9000


def test_long_iris_give_names_and_units(build):
    built = build(ntriples(f'x:{"%41%C3%A9%FF" * 3000} x:size "5"^^x:{"a" * 30_000}'))
    assert built.table("normalise", "entities")["name"].to_list() == ["Aé\ufffd" * 3000]
    assert "Unknown units" in built.advice()


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("<s> <p> <o> junk .", "A dot must follow the object, at column 13: 'junk .'"),
        ('<s> <p> "open .', "A quote is not closed, at column 9: '\"open .'"),
        ("<s> <p> <o>", "A dot must follow the object, at column 12"),
        ("<s> <p> .", "The object is missing, at column 9: '.'"),
        ("<s> <p> <old mill> .", "The object's IRI holds a space, at column 13: ' mill> .'"),
        ("<s> <p", "The predicate's IRI is not closed, at column 5: '<p'"),
        ('<s> "p" <o> .', "The predicate must be an IRI in angle brackets, at column 5: '\"p\" <o> .'"),
        ('<s> <p> "C:\\x" .', "A backslash starts no known escape, at column 12: '\\\\x\" .'"),
        ('<s> <p> "a "b" c" .', 'A quote inside the literal lacks its backslash, at column 12: \'"b" c" .\''),
        ('<s> <p> "a"@ .', "A language tag must follow the @, at column 12: '@ .'"),
        ("<s> <p> <o> . <t>", "Text follows the final dot, at column 15: '<t>'"),
    ],
)
def test_a_rejected_line_says_where_and_why(build, line, reason):
    built = build(ntriples(*["x:a x:p x:b"] * 60) + line + "\n", "parse")
    assert built.table("parse", "rejected.parquet").select("line", "reason").rows() == [(61, reason)]


def test_all_suspects_are_listed_with_names(build):
    stated = [
        each for n in range(30) for each in (f'x:t{n} rdfs:label "Town {n}"', f'x:t{n} x:height "tall"^^xsd:integer')
    ]
    built = build(ntriples(*stated, 'x:a x:height "3"^^xsd:integer'))
    assert set(suspect_values(built["normalise"], "height").collect()["name"]) == {f"Town {n}" for n in range(30)}
    assert "Town 0" in numkb("suspects", "--store", built.store.root, cwd=built.dump.parent).stdout


def test_bz2_on_several_threads_reads_every_stream_or_fails(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "SEVERAL_BLOCKS", 0)
    rng, path = random.Random(0), tmp_path / "kb.bz2"
    texts = [b"", rng.randbytes(60).hex().encode(), b"", rng.randbytes(70_000).hex().encode(), b"last\n", b""]
    packed = [bz2.compress(text, 1) for text in texts]

    def read(content):
        path.write_bytes(content)
        return [each.read() for each in streams.open_members("kb.bz2", path, threads=2)]

    whole = b"".join(packed)
    assert read(whole) == read(whole + b"\0\n") == [b"".join(texts)]
    block = len(whole) - len(b"".join(packed[3:]))
    places = [*range(4, block + 12, 3), *range(len(whole) - 70, len(whole), 2), *rng.sample(range(len(whole)), 10)]
    failures = 0
    for place in places:
        try:
            assert read(whole[:place] + bytes([whole[place] ^ 0x10]) + whole[place + 1 :]) == [b"".join(texts)]
        except NumkbError:
            failures += 1
    assert failures > 0.9 * len(places)
    for cut in (1, 10, 20, 5000):
        with pytest.raises(NumkbError, match="cut short or damaged"):
            read(whole[:-cut])


@pytest.mark.parametrize("kb", ["towns", "wikidata"])
def test_merged_spills_give_the_same_tables(tmp_path, monkeypatch, kb):
    weights = "".join(
        f'x:country{n} x:weight [ s:value {n} ; s:unitText "kg" ] ; x:motto "m{n}" ; x:had [ x:vote {n} ] .'
        for n in range(9)
    )
    content = (
        turtle(" .\n".join(world(3)[0]) + " .\n" + weights) if kb == "towns" else shared("rdf/wikidata/Q182397.ttl.gz")
    )
    plain = Built(tmp_path / "plain", content, "names", name="kb.ttl", **ON_REQUEST)
    rows = plain.counts("parse")["triples"] // 6
    monkeypatch.setattr(spill, "MOST_FILES", 2)
    merged = Built(
        tmp_path / "merged",
        content,
        "names",
        name="kb.ttl",
        parse={"shard_bytes": 128 * rows},
        normalise={"shard_triples": rows},
        **ON_REQUEST,
    )
    assert merged.counts("parse")["shards"] > 4
    for table in ("entities", "edges", "values", "texts", "text_index"):
        assert read_table(merged["normalise"] / table).equals(read_table(plain["normalise"] / table))
    assert merged["graph"].manifest.files == plain["graph"].manifest.files
    assert (merged["names"] / "entity.npy").read_bytes() == (plain["names"] / "entity.npy").read_bytes()


@pytest.mark.parametrize(
    ("statement", "count", "limit"),
    [
        ("x:T{0} rdfs:subClassOf x:T{1} . x:a a x:T0 .", 102, "more than 100 levels"),
        ("x:e{0} a x:T . x:T rdfs:subClassOf x:U{0} .", 2400, "more than 5,240,000 types"),
        ("x:e{0} a x:T{0} . x:T{0} rdfs:subClassOf x:U . x:U rdfs:subClassOf x:V{0} .", 2400, "more than 5,240,000"),
    ],
)
def test_superclasses_that_multiply_are_refused(build, statement, count, limit):
    with pytest.raises(NumkbError, match=limit):
        build(turtle("".join(statement.format(n, n + 1) for n in range(count)) + "x:a x:size 1 ."), name="kb.ttl")


def test_a_long_title_of_a_column_is_refused(build):
    with pytest.raises(NumkbError, match=r"t\.csv: the title 'aaa.* limit of 1,000 characters"):
        build(f"name,{'a' * 1001}\nAda,1\nBob,2\n", "parse", name="t.csv")
