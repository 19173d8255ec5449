"""Puts a KB's own names into English: phrases for relations, and superlatives for attributes."""

import re
from dataclasses import dataclass

from numkb.text.inflection import base_form

_PLACING = re.compile(
    r"^(is )?(located|situated|found|contained ?by|location|within|lies in|in|part of|is part of)( in| at)?$"
)
_HOLDING = re.compile(r"^(contains|includes)$")
_PREPOSITION = re.compile(r" (in|on|at|of|by|to|for|with|from|into|through|over)$")
_VERBS = frozenset(
    """borders adjoins crosses traverses touches flows merges runs passes serves owns operates uses speaks
    plays follows precedes succeeds employs produces orbits drains feeds connects links joins knows
    likes teaches belongs lives works writes leads manages supplies sells makes hosts covers""".split()
)
_PLACES = frozenset(
    """continent country state province region county district municipality city town village island area""".split()
)


def said_as(relation: str) -> tuple[str, str]:
    """Whether a relation's name is a verb (`v`), a state (`s`) or a role (`r`), and its plain form."""
    name = re.sub("^(has|had|is|was) (?=.)", "", relation)
    first, _, rest = name.partition(" ")
    if first in _VERBS:
        return "v", f"{base_form(first)} {rest}".strip()
    return "s" if _PREPOSITION.search(f" {name}") or _PREPOSITION.search(f" {first}") else "r", name


@dataclass(frozen=True)
class Phrase:
    """Picks out things by their relation to something: "city" + "in China", or "country" + "that borders China"."""

    one: str
    """Follows a singular noun."""
    many: str
    """Follows a plural noun."""
    does: str
    """Follows "which <singular noun>"."""
    do: str
    """Follows "which <plural noun>"."""
    noun: str | None = None
    """Replaces the noun, as in "capital" + "of China"."""


def leads_inward(relation: str, forward: bool, other_type: str, own_type: str) -> bool | None:
    """Whether what is reached lies in what it is reached from. None if the relation places nothing."""
    name = re.sub("^(has|had|is) (?=.)", "", relation)
    is_type = name == (own_type if forward else other_type)
    if _HOLDING.match(name) or (name != relation and is_type and forward):
        return forward
    return not forward if _PLACING.match(relation) or (is_type and name in _PLACES) else None


def within(other: str) -> list[Phrase]:
    return [_state(f"{word} {other}") for word in ("in", "in", "located in", "of")]


def phrases(relation: str, forward: bool, other: str, other_type: str, own_type: str) -> list[Phrase]:
    """Ways to describe what is reached from `other` along a relation, or against it."""
    name = re.sub("^(has|had|is) (?=.)", "", relation)
    first, _, rest = name.partition(" ")
    found = []
    if inward := leads_inward(relation, forward, other_type, own_type):
        found += within(other)
    elif inward is not None:
        found += [
            Phrase(f"that {other} is in", f"that {other} is in", f"is {other} in", f"is {other} in"),
            _action("contains", other),
        ]
    if first in _VERBS and not forward:
        found += [_action(first, f"{rest} {other}".strip())] * 2
    elif first in _VERBS:
        verb = f"{base_form(first)} {rest}".strip()
        found.append(
            Phrase(f"that {other} {name}", f"that {other} {name}", f"does {other} {verb}", f"does {other} {verb}")
        )
    elif _PREPOSITION.search(f" {name}") and not forward:
        found.append(_state(f"{name} {other}"))
    elif _PREPOSITION.search(f" {name}"):
        found.append(
            Phrase(f"that {other} is {name}", f"that {other} is {name}", f"is {other} {name}", f"is {other} {name}")
        )
    elif forward and not inward:
        found += [Phrase(f"of {other}", f"of {other}", f"does {other} have", f"does {other} have", noun=name)] * 2
    elif not forward:
        found.append(
            Phrase(
                f"whose {name} is {other}",
                f"whose {name} is {other}",
                f"has {other} as its {name}",
                f"have {other} as their {name}",
            )
        )
    return found


def _state(text: str) -> Phrase:
    return Phrase(text, text, f"is {text}", f"are {text}")


def _action(verb: str, rest: str) -> Phrase:
    return Phrase(
        f"that {verb} {rest}", f"that {base_form(verb)} {rest}", f"{verb} {rest}", f"{base_form(verb)} {rest}"
    )


Pair = tuple[str, str]
"""The word for the largest value, and the word for the smallest."""

_IMPLIED: list[tuple[str, list[Pair]]] = [
    (r"density", [("most densely populated", "least densely populated"), ("densest", "sparsest")]),
    (
        r"^population( total| number)?$|^inhabitants$",
        [("most populous", "least populous"), ("most populated", "least populated")],
    ),
    (r"^(length|runtime|duration)\b|running time", [("longest", "shortest")]),
    (r"^height\b", [("tallest", "shortest"), ("highest", "lowest")]),
    (r"^(elevation|altitude)$", [("highest", "lowest"), ("tallest", "lowest")]),
    (r"^(\w+ )?depth$", [("deepest", "shallowest")]),
    (r"^width$", [("widest", "narrowest")]),
    (r"^(weight|mass)\b", [("heaviest", "lightest")]),
    (r"speed$", [("fastest", "slowest")]),
    (r"^temperature$", [("hottest", "coldest"), ("warmest", "coolest")]),
    (r"^(price|cost)$", [("most expensive", "cheapest")]),
    (r"^age$", [("oldest", "youngest")]),
    (r"^lat(itude)?$", [("northernmost", "southernmost"), ("most northerly", "most southerly")]),
    (r"^(longitude|long|lng|lon)$", [("easternmost", "westernmost"), ("most easterly", "most westerly")]),
]
_IMPLIED_BY_DATE: list[tuple[str, list[Pair]]] = [
    (r"birth|born", [("youngest", "oldest")]),
    (
        r"found|establish|open|formation|built|creat|releas|start|publi",
        [("newest", "oldest"), ("latest", "earliest"), ("most recent", "first"), ("last", "first")],
    ),
]
_SIZES = (
    r"^(surface |total )?area( total)?$",
    r"^population( total| number)?$",
    r"^volume$",
    r"^capacity$",
    r"^length$",
)


def adjectives(attribute: str, is_date: bool, held: list[str]) -> list[Pair]:
    """Superlatives that imply the attribute. "Largest" implies the first kind of size among those `held`."""
    pairs = [
        pair
        for pattern, each in (_IMPLIED_BY_DATE if is_date else _IMPLIED)
        if re.search(pattern, attribute)
        for pair in each
    ]
    size = next((name for pattern in _SIZES for name in held if re.search(pattern, name)), None)
    return pairs + [("largest", "smallest"), ("biggest", "smallest"), ("largest", "tiniest")] * (attribute == size)


def measures(attribute: str, is_date: bool, is_code: bool = False) -> list[Pair]:
    """Superlatives with the attribute named, as in "has the highest population"."""
    if is_date:
        return [
            (f"{late} {attribute}", f"{early} {attribute}")
            for late, early in [("latest", "earliest"), ("most recent", "oldest")]
        ]
    words = [
        ("largest", "smallest"),
        ("highest", "lowest"),
        ("greatest", "least"),
        ("biggest", "smallest"),
        ("maximum", "minimum"),
        ("most", "least"),
    ]
    pairs = [(f"{up} {attribute}", f"{down} {attribute}") for up, down in words]
    if is_code:
        return pairs[:-1]
    if counted := re.match(r"number of (.+)", attribute):
        pairs += [(f"most {counted[1]}", f"fewest {counted[1]}")] * 2
    if re.search(_SIZES[1], attribute):
        pairs += [(f"most {word}", f"fewest {word}") for word in ("people", "inhabitants", "residents")]
    return pairs
