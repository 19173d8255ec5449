import bz2
import gzip
import io
import lzma
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from numkb.errors import NumkbError
from numkb.io.rdf import FREEBASE, LANG_STRING, STRING, XSD
from numkb.storage.tables import TRIPLES, parts
from tests.helpers import X, ntriples, shared

CLEAN = ntriples("x:a x:knows x:b", 'x:a x:name "Zürich"@en', 'x:b x:size "5"^^xsd:integer').encode()
EXPECTED = {
    (X + "a", X + "knows", X + "b", None, None),
    (X + "a", X + "name", "Zürich", LANG_STRING, "en"),
    (X + "b", X + "size", "5", XSD + "integer", None),
}
TURTLE = '@prefix : <http://x/> .\n:a :knows :b ;\n\t:name "Zürich"@en .\n:b :size 5 .\n'
XML = """<?xml version="1.0" encoding="{}"?>
<!DOCTYPE rdf:RDF [<!ENTITY x "http://x/">]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://x/">
<rdf:Description rdf:about="&x;a"><knows rdf:resource="&x;b"/><name xml:lang="en">Zürich</name></rdf:Description>
<rdf:Description rdf:about="&x;b"><size rdf:datatype="http://www.w3.org/2001/XMLSchema#integer">5</size></rdf:Description>
</rdf:RDF>"""
PACKERS = {"gzip": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress}
PACKERS["zstd"] = lambda data: pa.compress(data, "zstd", asbytes=True)


def zipped(**members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name.replace("_", "."), content)
    return buffer.getvalue()


FIRST, REST = CLEAN.split(b"\n", 1)
SAVED = {
    "clean": CLEAN,
    "byte-order mark": b"\xef\xbb\xbf" + CLEAN,
    "joined files with marks": b"\xef\xbb\xbf" + FIRST + b"\n\xef\xbb\xbf" + REST,
    "crlf": CLEAN.replace(b"\n", b"\r\n"),
    "cr": CLEAN.replace(b"\n", b"\r"),
    "no final newline": CLEAN[:-1],
    "comments": b"# start\n\n" + CLEAN.replace(b"\n", b" # end\n \n"),
    "no space before the dot": CLEAN.replace(b" .", b"."),
    "tabs": CLEAN.replace(b" ", b"\t"),
    "utf-16": CLEAN.decode().encode("utf-16"),
    "quads": CLEAN.replace(b" .", b" <http://x/graph> ."),
    "turtle": TURTLE.encode(),
    "turtle with no prefix": CLEAN.replace(b" .\n<http://x/a>", b" ;\n  "),
    "rdf/xml": XML.format("utf-8").encode(),
    "rdf/xml in latin-1": XML.format("ISO-8859-1").encode("latin-1"),
    "rdf/xml in utf-16": XML.format("utf-16").encode("utf-16"),
    "zip": zipped(a_nt=FIRST, b_nt_gz=gzip.compress(REST), README_txt="words", index_bin="\0"),
    **{name: pack(CLEAN) for name, pack in PACKERS.items()},
    **{f"two {name} streams": pack(CLEAN[:70]) + pack(CLEAN[70:]) for name, pack in PACKERS.items()},
}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_is_told_by_content_and_reads_like_the_clean_one(build, how):
    built = build(SAVED[how], "parse", name="kb.nt.bz2")
    assert built.triples() == EXPECTED
    assert built.counts("parse")["rejected"] == 0
    assert pq.read_schema(parts(built["parse"] / "triples")[0]) == TRIPLES


@pytest.mark.parametrize("pack", [*PACKERS.values(), lambda data: zipped(a_nt=data)])
def test_a_cut_archive_is_an_error_that_names_it(build, pack, tmp_path):
    with pytest.raises(NumkbError, match=r"cut\.dump is cut short"):
        build((pack(CLEAN) * (1 if pack(CLEAN).startswith(b"PK") else 2))[:-10], "parse", name="cut.dump")
    assert not list(tmp_path.glob("*/store/versions/parse/*"))


BAD = [
    b"<http://x/old mill> <http://x/p> <http://x/o> .",
    b'<http://x/a"b> <http://x/p> <http://x/o> .',
    b"<http://x/a> <http://x/p> <http://x/ha<http://x/b> <http://x/p> <http://x/o> .",
    b'<http://x/a> <http://x/p> "\xff" .',
    b'<http://x/a> <http://x/p> "\\uD800 alone" .',
]
DIRTY = b"# header\n" + b"".join(CLEAN * 5 + line + b"\r\n" for line in BAD)


@pytest.mark.parametrize("shard_bytes", [256, 1 << 20])
def test_bad_lines_are_kept_with_their_place_and_the_counts_add_up(build, shard_bytes):
    built = build(DIRTY, "parse", parse={"shard_bytes": shard_bytes})
    rejected = built.table("parse", "rejected.parquet")
    assert rejected.select("file", "line").rows() == [("kb.nt", 1 + 16 * number) for number in range(1, 6)]
    assert rejected["reason"][3] == "Invalid UTF-8"
    assert rejected["text"][0] == BAD[0].decode()
    assert built.triples() == EXPECTED
    counts = built.counts("parse")
    assert (counts["lines"], counts["triples"], counts["rejected"], counts["blank"]) == (81, 75, 5, 1)


def test_strict_mode_stops_at_the_first_bad_line(build):
    with pytest.raises(NumkbError, match=r"kb\.nt, line 17: "):
        build(DIRTY, "parse", parse={"strict": True, "shard_bytes": 256})


def test_too_many_bad_lines_fail_the_step(build):
    with pytest.raises(NumkbError, match=r"20 of 80 statements.*max_rejected_share.*line 4"):
        build((CLEAN + BAD[0] + b"\n") * 20, "parse")


def test_escapes_are_decoded_once(build):
    written = {
        r"Zürich \u00e9": "Zürich é",
        r"C:\\new\\road": r"C:\new\road",
        r"\\u0041 \"q\" \U0001F600\uD83D\uDE00": '\\u0041 "q" 😀😀',
        "a\tb . c": "a\tb . c",
        "_:not-a-node": "_:not-a-node",
    }
    built = build(ntriples(*(f'x:\\u00e9 x:p "{text}"' for text in written)), "parse")
    assert built.triples() == {(X + "é", X + "p", text, STRING, None) for text in written.values()}


def test_blank_nodes_of_two_files_stay_apart(build):
    built = build(zipped(a_nt=ntriples("_:n x:p _:é"), b_nt=ntriples("_:n x:p _:é")), "parse")
    assert len({node for row in built.triples() for node in (row[0], row[2])}) == 4


def test_anonymous_nodes_get_the_same_names_in_every_run(build):
    turtle = "@prefix : <http://x/> .\n:a :p [ :q 1 ], [ :q 2 ] .\n"
    assert build(turtle, "parse")["parse"].manifest.digest == build(turtle, "parse")["parse"].manifest.digest


def test_turtle_goes_on_after_a_bad_statement_but_not_after_an_open_quote(build):
    built = build(TURTLE.replace(":b :size", ":c :knows <old mill> .\n:b :size"), "parse")
    assert built.triples() == EXPECTED
    assert built.table("parse", "rejected.parquet")["line"].to_list() == [4]
    with pytest.raises(NumkbError, match="line 3"):
        build(TURTLE.replace('Zürich"', "Zürich"), "parse")


FREEBASE_FORMS = {
    "dump": '<~m.01>\t<~a.b.c>\t<~m.02>\t.\n<~m.01>\t<~a.b.size>\t"9.5"\t.\n'.replace("~", FREEBASE),
    "short": '<m.01>\t<a.b.c>\t<m.02>\t.\n<m.01>\t<a.b.size>\t"9.5"\t.\n',
    "slashes": '</m.01>\t</a.b.c>\t</m.02>\t.\n</m/01>\t</a/b/size>\t"9.5"\t.\n',
    "prefixed": f'@prefix ns: <{FREEBASE}>.\n\nns:m.01\tns:a.b.c\tns:m.02.\nns:m.01\tns:a.b.size\t"9.5".\n',
    "prefixed, bare number": f"@prefix ns: <{FREEBASE}>.\nns:m.01\tns:a.b.c\tns:m.02.\nns:m.01\tns:a.b.size\t9.5.\n",
    "FastRDFStore": "m.01\ta.b.c\tm.02\nm.01\ta.b.size\t9.5\n",
    "FB15k": "/m/01\t/a/b/c\t/m/02\r\n/m/01\t/a/b/size\t9.5\r\n",
}


@pytest.mark.parametrize("form", FREEBASE_FORMS)
def test_every_form_of_freebase_gives_the_dumps_iris(build, form):
    assert build(FREEBASE_FORMS[form], "parse").triples() == {
        (FREEBASE + "m.01", FREEBASE + "a.b.c", FREEBASE + "m.02", None, None),
        (FREEBASE + "m.01", FREEBASE + "a.b.size", "9.5", STRING, None),
    }


def test_tab_separated_triples(build):
    lines = ["head\trelation\ttail", "New York\tstate\tNY State", "New York\tname\tBig Apple", "New York\tarea\t783.8"]
    lines += ['New York\tmotto\t"a\\tb"@la', "two\tfields", "a\tb\tc\td"]
    built = build("\n".join(lines).encode() + b"\nbad\xff\tb\tc\n", "parse", name="kb.tsv")
    assert {row[2:] for row in built.triples()} == {
        ("NY State", None, None),
        ("Big Apple", STRING, None),
        ("783.8", STRING, None),
        ("a\tb", LANG_STRING, "la"),
    }
    assert built.table("parse", "rejected.parquet")["line"].to_list() == [6, 7, 8]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"<!DOCTYPE html><html>404</html>", "web page"),
        (b'{"id": 1}\n', "neither JSON-LD"),
        (b"", "no triple in kb.nt"),
        (XML.format("utf-8").replace("</rdf:RDF>", "").encode(), "line 6"),
    ],
)
def test_what_is_no_dump_is_refused(build, content, message):
    with pytest.raises(NumkbError, match=message):
        build(content, "parse")


def test_published_samples_lose_no_line(build):
    folder = shared("dbpedia-samples")
    lines = 0
    for path in folder.iterdir():
        lines += len((bz2.decompress(path.read_bytes()) if path.suffix == ".bz2" else path.read_bytes()).splitlines())
    built = build(folder, "parse")
    assert built.counts("parse")["lines"] == lines
    assert built.table("parse", "triples").height == built.counts("parse")["triples"] > 0.99 * lines


def test_a_table_with_every_field_quoted_reads_like_a_bare_one(build):
    quoted = build('"a"\t"near"\t"The ""B"" Inn"\r\n"a"\t"size"\t"5"\r\n', "parse")
    assert quoted.triples() == build('a\tnear\tThe "B" Inn\na\tsize\t5\n', "parse").triples()
