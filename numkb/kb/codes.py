"""Codes made of digits, such as postal codes and ids: whether a question names one, and how one was written."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import polars as pl

from numkb.storage.tables import scan_table
from numkb.text.formatting import CODE, show_value
from numkb.text.words import FUNCTION_WORDS, words_of

LONGEST_RUN = 4
"""So many words of a question may be one word in a name, as "bar code" is in `barcode`."""
_SAME = {
    "identifier": "id",
    "post": "postal",
    "zip": "postal",
    "zipcode": "postal code",
    "postcode": "postal code",
    "dial": "calling",
    "dialing": "calling",
    "dialling": "calling",
    "telephone": "phone",
}
_HEADS = frozenset({"code", "id"})
_PLURAL = re.compile(r"(?<=\w[^s])s$")
_UNQUALIFIED = re.compile(r"the|an?|its|their|s|whose|with|has|have|which|what|by|\w+est|(high|low|larg|small)er")
"""A word after which "code" or "id" is not said to be of any sort."""


class Codes:
    """The attributes that are codes. Nothing may rank by one, or compare it, unless the question names it."""

    def __init__(self, attributes: pl.DataFrame | None = None) -> None:
        rows = [] if attributes is None else attributes.filter(unit=CODE).select("id", "name").rows()
        self._names = {id_: _words(name) for id_, name in rows}
        self.ids = frozenset(self._names)
        self._by_word: dict[str, list[int]] = defaultdict(list)
        for id_, name in self._names.items():
            for word in {*name, "".join(name)}:
                self._by_word[word].append(id_)

    def named_in(self, question: str) -> frozenset[int]:
        said = _words(question) if self.ids else []
        runs = {"".join(said[at : at + size]) for at in range(len(said)) for size in range(1, LONGEST_RUN + 1)}
        near = {id_ for run in runs for id_ in self._by_word.get(run, ())}
        return frozenset(id_ for id_ in near if _is_named(self._names[id_], said, runs))


def _words(text: str) -> list[str]:
    singular = (each.text if each.text in FUNCTION_WORDS else _PLURAL.sub("", each.text) for each in words_of(text))
    return [part for word in singular for part in _SAME.get(word, word).split()]


def _is_named(name: list[str], said: list[str], runs: set[str]) -> bool:
    """By all its words, or for short: `gnis feature id` is also "feature id", "GNIS code" and "the id"."""
    own = set(name) - FUNCTION_WORDS or set(name)
    return (
        own <= runs
        or "".join(name) in runs
        or any(
            (first in own - _HEADS and second in {*_HEADS, name[-1]})
            or (first, second) == (name[-1], "number")
            or (second == name[-1] and second in _HEADS and _UNQUALIFIED.fullmatch(first))
            for first, second in pairwise(said)
        )
    )


def as_written(values: Path, wanted: Sequence[tuple[int, float]]) -> dict[tuple[int, float], str]:
    """For each pair of a code's attribute and value, the literal that the table of values has for it."""
    if not wanted:
        return {}
    pairs = pl.DataFrame(wanted, {"attribute": pl.Int32, "value": pl.Float64}, orient="row")
    rows = scan_table(values).filter("counted").join(pairs.lazy(), on=pairs.columns, how="semi")
    found = rows.group_by(pairs.columns).agg(pl.min("literal")).collect(engine="streaming")
    return {(attribute, value): literal for attribute, value, literal in found.rows()}


def show_values(table: Path, attribute: int, unit: str | None, values: Sequence[float]) -> list[str]:
    """Values of one attribute, for people. If they are codes, their literals are looked up in the table of values."""
    written = as_written(table, [(attribute, value) for value in values if unit == CODE])
    return [show_value(value, unit, written.get((attribute, value))) for value in values]
