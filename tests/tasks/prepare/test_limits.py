"""Input past a stated limit is refused, and a file never makes numkb fetch another."""

import bz2
import gzip
import socket

import pytest

from numkb.errors import NumkbError
from numkb.io.streams import MAX_LINE
from numkb.tasks.prepare.parse.nested import MAX_NESTING
from tests.helpers import ntriples

PREFIX = "@prefix : <http://x/> .\n"
RDF = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://x/">{}</rdf:RDF>'
ONE = '<rdf:Description rdf:about="http://x/a"><p>{}</p></rdf:Description>'


def test_line_length(build):
    assert build(ntriples(f'x:a x:p "{"a" * (MAX_LINE - 100)}"'), "parse").counts("parse")["triples"] == 1
    with pytest.raises(NumkbError, match="byte 41 is longer than the limit of 8 MiB"):
        build(ntriples("x:a x:p x:b", f'x:a x:p "{"a" * MAX_LINE}"'), "parse")


def test_a_turtle_string_that_never_ends(build):
    with pytest.raises(NumkbError, match="limit of 8 MiB"):
        build(PREFIX + ':a :p """' + "a line\n" * (2 * MAX_LINE // 7), "parse")


def test_turtle_nesting(build):
    def nested(depth):
        return PREFIX + ':z :p """[\n[""", "[" . # [\n:a :p ' + "[ :p " * depth + "1" + " ]" * depth + " .\n"

    assert build(nested(MAX_NESTING), "parse").counts("parse")["triples"] == MAX_NESTING + 3
    with pytest.raises(NumkbError, match="near line 4: nested more than 500"):
        build(nested(MAX_NESTING + 1), "parse")


def test_xml_nesting(build):
    with pytest.raises(NumkbError, match="nested more than 500"):
        build(RDF.format("<rdf:Description><p>" * 300 + "</p></rdf:Description>" * 300), "parse")


def test_xml_entity_expansion(build):
    entities = '<!ENTITY e0 "lol">' + "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))
    with pytest.raises(NumkbError, match="expands past the limit"):
        build(f"<!DOCTYPE rdf:RDF [{entities}]>" + RDF.format(ONE.format("&e9;")), "parse")


def test_archive_expansion(build):
    with pytest.raises(NumkbError, match="expands more than 300 times"):
        build(bz2.compress((b"#" * 4095 + b"\n") * 1024) * 1000, "parse")


def test_archive_layers(build):
    content = ntriples("x:a x:p x:b").encode()
    for _ in range(4):
        content = gzip.compress(content)
    with pytest.raises(NumkbError, match="packed more than 3 times"):
        build(content, "parse")


def test_nothing_that_a_file_names_is_fetched(build, tmp_path):
    (tmp_path / "secret").write_text("secret")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/x"
        for target in (url, (tmp_path / "secret").as_uri()):
            with pytest.raises(NumkbError, match="never fetched"):
                build(f'<!DOCTYPE rdf:RDF [<!ENTITY e SYSTEM "{target}">]>' + RDF.format(ONE.format("&e;")), "parse")
        build(f'<!DOCTYPE rdf:RDF SYSTEM "{url}">' + RDF.format(ONE.format("1")), "parse")
        build(f"@base <{url}> .\n@prefix : <{url}#> .\n<a> <http://www.w3.org/2002/07/owl#imports> <{url}> .", "parse")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
