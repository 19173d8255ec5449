"""Tells a dump's syntax from its first bytes."""

import re
from dataclasses import dataclass
from typing import Literal

import pyoxigraph as ox

from numkb.errors import NumkbError
from numkb.io.rdf import FREEBASE, FREEBASE_PREFIX, MID

Syntax = Literal["ntriples", "nquads", "turtle", "rdfxml", "tabs"]

_EXTENSIONS: dict[str, Syntax] = {"nt": "ntriples", "nq": "nquads", "ttl": "turtle", "rdf": "rdfxml", "owl": "rdfxml"}
_NODE = r"(?:<[^<>]*>|_:[^\s<]+)"
_OBJECT = rf'(?:{_NODE}|"(?:[^"\\]|\\.)*"(?:@[\w-]+|\^\^<[^<>]*>)?)'
_STATEMENT = re.compile(rf"{_NODE}\s*<[^<>]*>\s*{_OBJECT}\s*(?:{_NODE}\s*)?\.\s*(?:#.*)?")
_DIRECTIVE = re.compile(r"(?:@prefix|@base)\b|(?:prefix\s+\S*:|base)\s*<", re.I)
_WHOLE = 1 << 15
"""A shorter head is the whole file."""
_TABS = re.compile(r"[^\t]+\t[^\t]+\t.+")
_XML = re.compile(r"\s*<(?:\?xml|!--|!DOCTYPE\s+(?!html)|[\w:.-]+\s[^>]*xmlns)", re.I)
_HTML = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!DOCTYPE\s+html|html)\b", re.I)


@dataclass(frozen=True)
class Dialect:
    syntax: Syntax
    freebase: bool = False
    """Whether ids are Freebase's in a shortened form, to be written out in full."""
    prefixes: tuple[tuple[str, str], ...] = ()


def sniff(name: str, head: bytes, strict: bool) -> Dialect:
    """In strict mode a known extension names the grammar, since a faulty N-Triples file can be valid Turtle."""
    named = [_EXTENSIONS[part] for part in name.lower().split(".")[1:] if part in _EXTENSIONS]
    if strict and named:
        return Dialect(named[-1])
    text = head.decode(errors="replace")
    if _HTML.match(text):
        raise NumkbError(f"{name} is a web page, not a dump. The link may be dead: download the file again.")
    if _XML.match(text):
        return Dialect("rdfxml")
    sample = _Sample(text, is_whole=len(head) < _WHOLE)
    is_turtle = bool(sample.directives) or (sample.has_odd_lines and _reads_as_turtle(head))
    if sample.is_tabbed and (sample.mids or not is_turtle):
        return Dialect("tabs", bool(sample.mids), sample.prefixes)
    if not is_turtle and sample.is_foreign:
        raise NumkbError(
            f"{name} is not N-Triples, N-Quads, Turtle, RDF/XML or tab-separated triples. "
            f"It starts {sample.body[0][:60]!r}."
        )
    return Dialect("turtle" if is_turtle else "nquads", any(not each.startswith(FREEBASE) for each in sample.mids))


class _Sample:
    """The first lines of a file, less its comments."""

    def __init__(self, text: str, is_whole: bool) -> None:
        lines = [line for raw in re.split("[\r\n]", text) if (line := raw.strip()) and not line.startswith("#")]
        if not is_whole and len(lines) > 1:
            lines.pop()  # It may be cut.
        self.directives = [line for line in lines if _DIRECTIVE.match(line)]
        self.prefixes = tuple(re.findall(r"@prefix\s+(\S*:)\s*<([^<>]*)>", "\n".join(self.directives)))
        self.body = [line for line in lines if not _DIRECTIVE.match(line)]
        odd = [line for line in self.body if not _STATEMENT.fullmatch(line)]
        self.has_odd_lines = 50 * len(odd) > len(self.body)
        self.is_tabbed = 2 * sum(bool(_TABS.fullmatch(line)) for line in odd) > len(self.body)
        self.is_foreign = bool(odd) and not any(line.startswith(("<", "_:")) for line in self.body)

    @property
    def mids(self) -> list[str]:
        """The subjects that are Freebase's ids, or none if they are too few to mean anything."""
        subjects = [line.split(maxsplit=1)[0].strip("<>") for line in self.body]
        mids = [each for each in subjects if re.fullmatch(MID, re.sub(FREEBASE_PREFIX, "", each))]
        return mids if 5 * len(mids) >= len(subjects) else []


def _reads_as_turtle(head: bytes) -> bool:
    """Whether the head parses, except perhaps in its last line, where it may be cut."""
    try:
        return bool(list(ox.parse(head, ox.RdfFormat.TURTLE, base_iri="urn:any/")))
    except SyntaxError as error:
        return len(head) >= _WHOLE and (error.end_lineno or 0) > head.count(b"\n")
