"""Readable names for IRIs that have no label."""

import re
from urllib.parse import unquote


def last_segment(iri: str) -> str:
    stem = iri.rstrip("/#")
    return stem.rpartition("/")[2].rpartition("#")[2] if "/" in iri else stem.rpartition(":")[2]


def words(text: str) -> str:
    """`populationTotal` and `population_total` become `population total`."""
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", unquote(text))
    return " ".join(re.split(r"[\W_]+", spaced.lower())).strip()


def schema_name(iri: str) -> tuple[str, str]:
    """A predicate's or type's name, and the class that it belongs to if its IRI tells.

    Freebase writes `domain.class.property`, and joins the two halves of a path over a mediator with `..`.
    """
    halves = [half.split(".") for half in last_segment(iri).split("..")]
    names = dict.fromkeys(words(half[-1]) for half in halves)
    return " ".join(names).strip() or iri, words(halves[0][-2]) if len(halves[0]) > 2 else ""


def last_half(iri: str) -> str:
    """The name of a predicate, or of its last half if it is a path over a mediator."""
    return words(last_segment(iri).rpartition(".")[2])
