"""Inflects English verbs and adjectives."""

import re

_PAST = dict(
    pair.split(":")
    for pair in """be:was have:had go:went run:ran write:wrote win:won make:made build:built come:came become:became
    get:got begin:began speak:spoke lead:led feed:fed meet:met lie:lay sit:sat cut:cut pay:paid hold:held debut:debuted
    stand:stood rise:rose beat:beat cost:cost""".split()
)
_COMPARED = {"good": ("better", "best"), "far": ("further", "furthest")}


def _with_ending(word: str, ending: str) -> str:
    if re.fullmatch("[^aeiou]*[aeiou][^aeiouwxy]|begin", word):
        return word + word[-1] + ending
    if ending == "ing":
        return re.sub("(?<=..)e$", "", re.sub("ie$", "y", word)) + ending
    return re.sub("e$", "", re.sub("(?<=[^aeiou])y$", "i", word)) + ending


def third(verb: str) -> str:
    irregular = {"be": "is", "have": "has"}.get(verb)
    return irregular or re.sub("(?<=[^aeiou])ys$", "ies", re.sub("(ss|ch|sh|o|x)s$", r"\1es", verb + "s"))


def past(verb: str) -> str:
    return _PAST.get(verb) or _with_ending(verb, "ed")


def degrees_of(adjective: str) -> tuple[str, str]:
    """The comparative and the superlative."""
    first, dash, rest = adjective.partition("-")
    if first in _COMPARED:
        return _COMPARED[first]
    if re.fullmatch("[^aeiou]*[aeiou]+[^aeiou]*(e|y|ow)?", first):
        return _with_ending(first, "er") + dash + rest, _with_ending(first, "est") + dash + rest
    return f"more {adjective}", f"most {adjective}"
