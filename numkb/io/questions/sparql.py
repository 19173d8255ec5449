"""Finds a gold query's topics and ordering. It reads tokens, since published queries often break the grammar."""

import re
from collections.abc import Iterator
from typing import Any

from numkb.io.rdf import FREEBASE, RDF, RDFS

_PREFIXES = {
    "rdf": RDF,
    "rdfs": RDFS,
    "ns": FREEBASE,
    "dbr": "http://dbpedia.org/resource/",
    "res": "http://dbpedia.org/resource/",
    "wd": "http://www.wikidata.org/entity/",
    "wdt": "http://www.wikidata.org/prop/direct/",
    "p": "http://www.wikidata.org/prop/",
    "ps": "http://www.wikidata.org/prop/statement/",
    "pq": "http://www.wikidata.org/prop/qualifier/",
}
"""Endpoints know these, so queries use them undeclared."""
_TYPING = {"a", f"<{RDF}type>", f"<{RDFS}subClassOf>", f"<{FREEBASE}type.object.type>"} | {
    f"<{_PREFIXES['wdt']}{name}>" for name in ("P31", "P279")
}
_IRI = r"<[^<>\s]*>"
_NAME = r"(?<![\w-])[\w-]*+:(?:[\w%:-]|\\.|\.(?=[\w%\\-]))*+"
_TOKEN = re.compile(
    rf"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')(?:@[\w-]+|\^\^(?:{_IRI}|{_NAME}))?"""
    rf"|{_IRI}|#.*|[?$]\w+|{_NAME}|\d+\.\d+|\w+|\S"
)
_PATH = set("/|^*+?")


def resources(sparql: str) -> list[str]:
    """The IRIs that stand as subject or object, less the classes."""
    tokens = ["", *_tokens(sparql), ""]
    found, predicate = [], ""
    for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        verb = token == "a" or _is_iri(token)
        in_path = before in ("/", "|", "^") or after in _PATH
        if token in (".", ";", "{", "}", "["):
            predicate = ""
        elif verb and (in_path or (not predicate and _is_term(after) and (before == ";" or _is_term(before)))):
            predicate = token
        elif _is_iri(token) and predicate not in _TYPING and after != "(":
            found.append(token[1:-1])
    return list(dict.fromkeys(found))


def ordering(sparql: str) -> dict[str, Any]:
    """`ordinal_direction` and, if one triple binds the sort key, `ordinal_relation`. Empty if nothing is sorted."""
    tokens = list(_tokens(sparql))
    words = [token.upper() for token in tokens]
    starts = [at + 2 for at in range(len(words) - 2) if words[at : at + 2] == ["ORDER", "BY"]]
    if not starts:
        return {}
    key = next((token for token in tokens[starts[-1] :] if token[0] in "?$"), None)
    triples = zip(tokens, tokens[1:], tokens[2 : starts[-1]], strict=False)
    bound = [
        {"ordinal_relation": predicate[1:-1]}
        for subject, predicate, object_ in triples
        if object_ == key and _is_iri(predicate) and (subject == ";" or _is_term(subject))
    ]
    return (bound[0] if bound else {}) | {"ordinal_direction": "max" if words[starts[-1]] == "DESC" else "min"}


def _tokens(sparql: str) -> Iterator[str]:
    """The query without comments and declarations, and with prefixed names as `<IRI>`."""
    prefixes = dict(_PREFIXES)
    tokens = (token for token in _TOKEN.findall(sparql) if token[0] != "#")
    for token in tokens:
        prefix, colon, name = token.partition(":")
        if token.upper() == "PREFIX":
            prefix = next(tokens, "").rstrip(":")
            prefixes[prefix] = next(tokens, "").strip("<>")
        elif token.upper() in ("BASE", "FROM") and next(tokens, "").upper() == "NAMED":
            next(tokens, "")
        elif colon and token[0] not in "<\"'":
            yield "<" + prefixes.get(prefix, f"{prefix}:") + name.replace("\\", "") + ">"
        else:
            yield token


def _is_iri(token: str) -> bool:
    return len(token) > 2 and token[0] == "<"


def _is_term(token: str) -> bool:
    return token == "a" or _is_iri(token) or bool(re.match(r"""[?$]\w|["'\[\d-]|(true|false)$""", token))
