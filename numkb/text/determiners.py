"""Tells from a question's text whether it is ordinal. This is general English, and knows no benchmark."""

import re
from collections.abc import Sequence

_UP = """most maximum max maximal top best greatest largest biggest highest tallest longest widest broadest deepest
heaviest hottest warmest fastest quickest densest richest wealthiest strongest thickest steepest farthest furthest
vastest hugest grandest busiest wettest loudest brightest costliest dearest priciest fattest fullest loftiest
northernmost northmost easternmost eastmost topmost uppermost"""
_DOWN = """least fewest minimum min minimal smallest tiniest littlest lowest shortest narrowest shallowest lightest
coldest coolest slowest sparsest poorest weakest thinnest slimmest nearest closest cheapest driest quietest
dimmest emptiest briefest southernmost southmost westernmost westmost bottommost lowermost"""
_EITHER = "first last latest earliest oldest eldest youngest newest worst final"
"""Their direction depends on the attribute: the oldest has the smallest birth date, but the largest age."""

_DIRECTION = dict.fromkeys(_UP.split(), 1) | dict.fromkeys(_DOWN.split(), -1) | dict.fromkeys(_EITHER.split(), 0)
_NOT_SUPERLATIVE = frozenset(
    """interest forest rainforest request contest protest suggest harvest honest modest invest digest
    arrest unrest conquest inquest midwest northwest southwest manifest priest tempest earnest attest
    detest ingest infest incest behest bequest divest almost""".split()
)
_NO_RANKING = re.compile(r"\b(?:at (?:least|most|last|first)|(?:first|last) (?:name|lady|language))s?\b")


def _words(question: str) -> list[str]:
    return re.findall(r"[a-z]+", _NO_RANKING.sub(" ", question.lower()))


def is_ordinal(question: str) -> bool:
    return bool(determiners(question))


def determiners(question: str) -> set[str]:
    """The listed ones, and any other word that ends in -est or -most and follows "the"."""
    words = _words(question)
    return {
        word
        for before, word in zip(["", *words], words, strict=False)
        if word in _DIRECTION
        or (before == "the" and len(word) > 5 and word.endswith(("est", "most")) and word not in _NOT_SUPERLATIVE)
    }


def counted_type(question: str, types: Sequence[str], attributes: Sequence[str] = ()) -> int | None:
    """Which of these types it asks for the most or fewest of, unless an attribute's name says that it is that count."""
    match = re.search(r"\b(?:most|least|fewest|number of) (?:\w+ )??(\w+s)\b", " ".join(_words(question)))
    if match is None or any(match[1] in _words(name) for name in attributes):
        return None
    from numkb.text.inflection import plural  # The GPU benchmark imports this module, and has only torch.

    plurals = [plural(name.lower()) for name in types]
    fitting = [row for row, name in enumerate(plurals) if name.rpartition(" ")[2] == match[1]]
    named = [row for row in fitting if match[0].endswith(plurals[row])]
    return (max if named else min)(named or fitting, key=lambda row: len(plurals[row]), default=None)


def direction(question: str) -> int:
    """1 if the words ask for a largest value, -1 for a smallest, and 0 if they do not tell. For training only."""
    words = _words(question)
    found = {_DIRECTION[word] for word in words if word in _DIRECTION}
    turned = {
        "recent",
        "recently",
        "north",
        "south",
        "east",
        "west",
        "ancient",
        "northerly",
        "southerly",
        "easterly",
        "westerly",
        "sparsely",
    }
    return found.pop() if len(found) == 1 and turned.isdisjoint(words) else 0
