"""Inflects English nouns, verbs and adjectives with LemmInflect's dictionary, and picks articles with inflect."""

from functools import cache, lru_cache

from lemminflect import getAllInflections, getAllLemmas, getInflection

_PREFERRED = {
    ("person", "NNS"): "people",
    ("aircraft", "NNS"): "aircraft",
    ("far", "JJR"): "further",
    ("far", "JJS"): "furthest",
}
"""Forms that questions use, where the dictionary lists another one first. Forms are keyed by Penn Treebank tag."""


@lru_cache(maxsize=1 << 16)
def _inflected(word: str, tag: str) -> str:
    """A word that the dictionary lacks is inflected by the library's rules for regular words."""
    return _PREFERRED.get((word, tag)) or str(next(iter(getInflection(word, tag)), word))


def plural(noun: str) -> str:
    """Inflects the head of a noun phrase, as in "bodies of water". A noun that is already plural stays as it is."""
    before, of, after = noun.partition(" of ")
    start, _, head = before.rpartition(" ")
    if head and not _is_plural(head):
        head = f"{head}s" if head.isupper() else _inflected(head, "NNS")
    return f"{start} {head}{of}{after}".strip()


def singular(noun: str) -> str:
    """Of the last word."""
    before, space, last = noun.rpartition(" ")
    if _is_plural(last):
        last = next(iter(getAllLemmas(last, "NOUN").get("NOUN", ())), last.removesuffix("s"))
    return before + space + last


def _is_plural(noun: str) -> bool:
    if lemmas := getAllLemmas(noun, "NOUN").get("NOUN"):
        return noun not in lemmas
    return noun.endswith("s") and not noun.endswith(("ss", "us"))


@cache
def with_article(noun: str) -> str:
    """Puts "a" or "an" before the noun, by its sound: "a university", but "an hour"."""
    import inflect  # The import takes seconds, and only the steps that write questions need it.

    return inflect.engine().a(noun) if noun.strip() else noun


def third_person(verb: str) -> str:
    return _inflected(verb, "VBZ")


def past(verb: str) -> str:
    return _inflected(verb, "VBD")


def base_form(verb: str) -> str:
    return str(getAllLemmas(verb, "VERB").get("VERB", [verb])[0])


def degrees_of(adjective: str) -> tuple[str, str]:
    """Returns the comparative and the superlative. An adjective with no listed ones takes "more" and "most"."""
    first, dash, rest = adjective.partition("-")
    if {"JJR", "JJS"} <= getAllInflections(first, "ADJ").keys():
        return _inflected(first, "JJR") + dash + rest, _inflected(first, "JJS") + dash + rest
    return f"more {adjective}", f"most {adjective}"


def adjective_of(word: str) -> str | None:
    """The plain form of an adjective in any degree, or None for a word that is no adjective."""
    return next(iter(getAllLemmas(word, "ADJ").get("ADJ", ())), None)
