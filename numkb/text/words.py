"""Splits a question into words, and spells names so that case, accents and punctuation do not matter."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

import polars as pl

FUNCTION_WORDS = frozenset(
    """a an the of in on at to for from by with within without into onto through across along over under above below
    between among and or but not no nor is are was were be been being am do does did has have had having what which
    who whom whose where when how why that this these those it its they them their there here i me my we you your he
    his she her as than then also both all any each every some many much more most less least s t whats can could
    would will should please""".split()
)
_WORD = re.compile(r"(?:(?<!\w)[-−])?\d(?:[\d,.]*\d)?(?:(?:st|nd|rd|th)\b)?|(?:[^\W\d_]|[\u0300-\u036f])+|[%$€£<>]")
_SHORT = {"mt": "mount", "st": "saint", "ft": "fort"}
_PLAIN = {"ß": "ss", "ø": "o", "æ": "ae", "œ": "oe", "đ": "d", "ð": "d", "þ": "th", "ł": "l", "\u0131": "i"}


class Word(NamedTuple):
    text: str
    """In lower case."""
    start: int
    stop: int
    capital: bool


def words_of(text: str) -> list[Word]:
    return [Word(found[0].lower(), *found.span(), found[0][0].isupper()) for found in _WORD.finditer(text)]


@lru_cache(maxsize=1 << 16)
def spelling(name: str) -> str:
    """`St. Étienne` becomes `saintetienne`. A name's spelling is those of its words, joined."""
    parts = re.split(r"[\W_]+", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name)).lower())
    return "".join(_SHORT.get(part, part) for part in parts).translate(str.maketrans(_PLAIN))


def spellings(names: pl.Expr) -> pl.Expr:
    """`spelling`, for a column."""
    spelt = names.str.normalize("NFKD").str.replace_all("[\u0300-\u036f]", "").str.to_lowercase()
    spelt = spelt.str.replace_all(r"[^\p{L}\p{N}]+", " ")
    for short, whole in _SHORT.items():
        spelt = spelt.str.replace_all(rf"\b{short}\b", whole)
    return spelt.str.replace_many(_PLAIN | {" ": ""})


def name_similarity(first: str, second: str, least: float) -> float:
    """From `least` to 1, or else 0."""
    if 2 * min(len(first), len(second)) < least * (len(first) + len(second)):
        return 0.0
    matcher = SequenceMatcher(None, first, second)
    return ratio if matcher.quick_ratio() >= least and (ratio := matcher.ratio()) >= least else 0.0


def stem(word: str) -> str:
    """Enough to make a plural equal its singular. It need not be a word."""
    return word.removesuffix("s").removesuffix("e").removesuffix("y").removesuffix("i") if len(word) > 3 else word
