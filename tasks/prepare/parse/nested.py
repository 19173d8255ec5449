"""Streams Turtle and RDF/XML through Oxigraph, behind guards for the stated limits.

Neither Oxigraph nor the guards ever open an address or a file that the document names.
"""

import io
import re
from collections.abc import Iterator
from typing import Any
from xml.parsers import expat

import numpy as np
import pyoxigraph as ox

from numkb.errors import NumkbError
from numkb.io.streams import MAX_LINE, Stream, blocks
from numkb.tasks.prepare.parse.lines import Parsed, Row, as_row, reason_of, rows_to_table

MAX_NESTING = 500
MAX_ENTITY = 4096
"""Characters in the expansion of one XML entity. Real files use entities to shorten namespaces."""
BASE = "urn:numkb:base/"
"""What relative IRIs are resolved against when a file states no base."""

_NOT_STRUCTURE = re.compile(
    rb'''"""(?:[^"\\]++|\\.|"(?!""))*+(?:"""|(?P<double>\Z))|\'\'\'(?:[^'\\]++|\\.|'(?!\'\'))*+(?:\'\'\'|(?P<single>\Z))'''
    rb"""|"(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?|<[^<>\s]*+>?|\#[^\r\n]*+|\\.""",
    re.S,
)


def parse_nested(stream: Stream, xml: bool, strict: bool, rows_per_shard: int) -> Iterator[Parsed]:
    """Shards of triples, in file order. Rejections carry their line number in the file, and `lines` is zero."""
    guarded = _Pieces(_xml_pieces(stream) if xml else _turtle_pieces(stream))
    quads = ox.parse(io.BufferedReader(guarded), ox.RdfFormat.RDF_XML if xml else ox.RdfFormat.TURTLE, base_iri=BASE)
    labels: dict[str, str] = {}  # Oxigraph names anonymous nodes at random, and two runs must agree.
    rows: list[Row] = []
    rejected: list[tuple[int, str, str]] = []
    while True:
        try:
            rows.append(as_row(next(quads), lambda label: labels.setdefault(label, f"b{len(labels)}")))
        except StopIteration:
            break
        except MemoryError as error:
            raise _too_long(stream.name, "a term") from error
        except SyntaxError as error:
            line = error.lineno or 0
            # A fault that runs over lines, such as an open quote, swallows statements that cannot be counted.
            if xml or strict or (error.end_lineno or line) > line:
                place = f"{stream.name}, line {line}" if line else stream.name
                raise NumkbError(f"{place}: {reason_of(error)}. Mend the file there.") from error
            if not rejected or rejected[-1][0] != line:
                rejected.append((line, reason_of(error), ""))
        if len(rows) + len(rejected) >= rows_per_shard:
            yield Parsed(rows_to_table(rows), 0, rejected)
            rows, rejected = [], []
    yield Parsed(rows_to_table(rows), 0, rejected)


class _Pieces(io.RawIOBase):
    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces, self._current = pieces, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._current:
            self._current = memoryview(next(self._pieces, b""))
        size = min(len(buffer), len(self._current))
        buffer[:size], self._current = self._current[:size], self._current[size:]
        return size


def _too_deep(name: str, line: int) -> NumkbError:
    return NumkbError(f"{name}, near line {line}: nested more than {MAX_NESTING} deep, which is past the limit.")


def _too_long(name: str, what: str) -> NumkbError:
    return NumkbError(f"{name}: {what} is longer than the limit of {MAX_LINE >> 20} MiB. Is a quote left open?")


def _turtle_pieces(stream: Stream) -> Iterator[bytes]:
    depth, line, open_quote, quoted = 0, 1, b"", 0

    def blank(match: re.Match[bytes]) -> bytes:
        nonlocal open_quote
        if match.lastgroup:
            open_quote = match[0][:3]
        return b"\n" * match[0].count(b"\n")

    for block in blocks(stream, 1 << 20):
        text, open_quote = open_quote + block, b""
        structure = np.frombuffer(_NOT_STRUCTURE.sub(blank, text), np.uint8)
        quoted = quoted + len(block) if open_quote and (structure == ord("\n")).all() else 0
        if quoted > MAX_LINE:
            raise _too_long(stream.name, f"the text before line {line}")
        change = np.isin(structure, list(b"[(")).astype(np.int32) - np.isin(structure, list(b"])"))
        depths = depth + np.cumsum(change)
        if depths.max(initial=0) > MAX_NESTING:
            raise _too_deep(stream.name, line + int((structure[: np.argmax(depths > MAX_NESTING)] == ord("\n")).sum()))
        depth, line = max(0, depth + int(change.sum())), line + block.count(b"\n")
        yield bytes(block)


class _XmlGuard:
    """Reads the document with expat just ahead of Oxigraph, which has no limits and gives no line numbers."""

    def __init__(self, name: str) -> None:
        self.name, self.depth, self.last_tag, self.seen = name, 0, 0, 0
        self.entities: dict[str, int] = {}
        self.parser = expat.ParserCreate("utf-8")
        self.parser.StartElementHandler = lambda tag, attributes: self._tag(+1)
        self.parser.EndElementHandler = lambda tag: self._tag(-1)
        self.parser.EntityDeclHandler = self._entity

    def read(self, piece: bytes) -> None:
        self.seen += len(piece)
        try:
            self.parser.Parse(piece, not piece)
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code)
            raise NumkbError(f"{self.name}, line {error.lineno}: {cause}. Mend the XML there.") from error
        if self.seen - self.last_tag > MAX_LINE:
            raise _too_long(self.name, f"the text at line {self.parser.CurrentLineNumber}")

    def _tag(self, change: int) -> None:
        self.depth, self.last_tag = self.depth + change, self.parser.CurrentByteIndex
        if self.depth > MAX_NESTING:
            raise _too_deep(self.name, self.parser.CurrentLineNumber)

    def _entity(self, name: str, is_parameter: bool, value: str | None, *where: str | None) -> None:
        place = f"{self.name}, line {self.parser.CurrentLineNumber}: the entity {name}"
        if value is None:
            raise NumkbError(f"{place} names another file, and those are never fetched. Write its text into the file.")
        self.entities[name] = len(value) + sum(self.entities.get(each, 0) for each in re.findall("&([^;]+);", value))
        if self.entities[name] > MAX_ENTITY:
            raise NumkbError(f"{place} expands past the limit of {MAX_ENTITY:,} characters.")


def _xml_pieces(stream: Stream) -> Iterator[bytes]:
    declaration = re.match(rb"""<\?xml[^>]*encoding=["']([\w.-]+)["'][^>]*>""", stream.head)
    encoding = declaration[1].decode().lower() if declaration else "utf-8"
    if declaration:
        stream.skip(declaration.end())  # Oxigraph takes UTF-8 alone, and UTF-16 is already decoded.
    guard = _XmlGuard(stream.name)
    try:
        text = io.TextIOWrapper(io.BufferedReader(stream), "utf-8" if encoding.startswith("utf") else encoding)
        while piece := text.read(1 << 16).encode():
            guard.read(piece)
            yield piece
    except (LookupError, UnicodeError) as error:
        raise NumkbError(f"{stream.name} cannot be read as {encoding}. Save it as UTF-8.") from error
    guard.read(b"")
