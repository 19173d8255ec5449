"""The parser against the W3C's suites, and the fast path against rdflib and Oxigraph."""

import numpy as np
import pyoxigraph as ox
import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib.compare import isomorphic

from numkb.errors import NumkbError
from numkb.io.rdf import LANG_STRING, STRING
from numkb.tasks.prepare.parse import nested
from numkb.tasks.prepare.parse.lines import as_row, parse_lines
from numkb.tasks.prepare.parse.scanner import scan
from tests.helpers import shared

rdflib.NORMALIZE_LITERALS = False
MF = rdflib.Namespace("http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#")


def as_graph(rows):
    def node(text):
        return rdflib.BNode(text[2:]) if text.startswith("_:") else rdflib.URIRef(text)

    graph = rdflib.Graph()
    for subject, predicate, object_, datatype, language in rows:
        typed = None if datatype in (STRING, LANG_STRING) else datatype
        last = rdflib.Literal(object_, language, typed) if datatype else node(object_)
        graph.add((node(subject), node(predicate), last))
    return graph


@pytest.mark.parametrize(("suite", "least"), [("rdf-n-triples", 65), ("rdf-n-quads", 80), ("rdf-turtle", 290)])
def test_w3c_suite(build, monkeypatch, suite, least):
    folder = shared(f"w3c/{suite}")
    manifest = rdflib.Graph().parse(folder / "manifest.ttl")
    base = str(next(manifest.objects(None, MF.assumedTestBase), ""))
    cases = [(case, str(action).rpartition("/")[2]) for case, action in manifest.subject_objects(MF.action)]
    failed = []
    for case, name in cases:
        monkeypatch.setattr(nested, "BASE", base + name if base else nested.BASE)
        negative, result = "Negative" in manifest.value(case, rdflib.RDF.type), manifest.value(case, MF.result)
        for strict in [True] if negative else [True, False]:
            try:
                built = build(folder / name, "parse", parse={"strict": strict})
                passed = not negative and not built.counts("parse")["rejected"]
                if result:
                    expected = ox.parse(path=folder / str(result).rpartition("/")[2], format=ox.RdfFormat.N_TRIPLES)
                    passed &= isomorphic(as_graph(built.triples()), as_graph(map(as_row, expected)))
            except NumkbError as error:
                passed = negative != ("There is no triple" in str(error) and not result)
            failed += [(name, strict)] * (not passed)
    assert len(cases) >= least
    assert failed == []


def escaped(character):
    return st.sampled_from([f"\\U{ord(character):08X}", f"\\u{ord(character):04x}"][: 1 + (ord(character) < 0x10000)])


SHORT = {"\t": r"\t", "\n": r"\n", "\r": r"\r", '"': r"\"", "\\": r"\\", "\b": r"\b", "\f": r"\f", "'": r"\'"}
characters = st.characters(codec="utf-8") | st.sampled_from('\\"un .<>^@#\t\n')
strings = st.lists(characters.flatmap(lambda c: st.just(SHORT.get(c, c)) | escaped(c)), max_size=8).map("".join)
in_iri = st.sampled_from("ab/#.-_é漢😀").flatmap(lambda c: st.just(c) | escaped(c))
iris = st.lists(in_iri, max_size=6).map(lambda parts: f"<http://x/{''.join(parts)}>")
suffixes = st.sampled_from(["", "@en", "@de-ch-1996"]) | iris.map("^^{}".format)
objects = iris | st.builds('"{}"{}'.format, strings, suffixes)
gaps = st.sampled_from([" ", "\t", "  "])
lines = st.builds("{}{}{}{}{}{}.".format, iris, gaps, iris, gaps, objects, gaps | st.just(""))


@given(st.lists(lines, min_size=1, max_size=5))
def test_the_fast_path_agrees_with_rdflib(statements):
    data = ("\n".join(statements) + "\n").encode()
    assert len(scan(np.frombuffer(bytearray(data), np.uint8), True, False)[0]) == len(statements)
    rows = [tuple(row.values()) for row in parse_lines(bytearray(data), True, False).triples.to_pylist()]
    assert set(as_graph(rows)) == set(rdflib.Graph().parse(data=data, format="nt"))


@settings(max_examples=400)
@given(
    lines, st.integers(0, 200), st.integers(0, 3), st.binary(max_size=3) | st.sampled_from([b'"', b"\\", b">", b"_:"])
)
def test_the_fast_path_accepts_no_damaged_line_that_the_grammar_refuses(line, at, removed, inserted):
    raw = line.encode()
    at %= len(raw)
    data = raw[:at] + inserted + raw[at + removed :] + b"\n"
    accepted, others, _ = scan(np.frombuffer(bytearray(data), np.uint8), True, False)
    if len(accepted) and not len(others):
        found = parse_lines(bytearray(data), True, False).triples.to_pylist()
        expected = ox.parse(data, ox.RdfFormat.N_TRIPLES, lenient=True)  # Lenient about IRIs' inner syntax only.
        assert [tuple(row.values()) for row in found] == list(map(as_row, expected))
