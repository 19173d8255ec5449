"""Finds what a question's conditions could compare with: the KB's own texts, quantities, and phrases."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby, pairwise
from typing import Literal

import numpy as np
import polars as pl

from numkb.kb.relational.database import Database
from numkb.kb.relational.language import Column
from numkb.text.demonyms import other_names
from numkb.text.quantities import Quantity, quantities_in, range_start
from numkb.text.words import FUNCTION_WORDS, Word, name_similarity, spelling

LONGEST_SPAN = 14
"""In words."""
LEAST_LIKENESS = 0.75
MOST_NEIGHBOURS = 60
"""Near misses are sought among so many spellings on each side, in alphabetical order."""
MOST_COLUMNS = 64
"""A spelling counts in so many columns, those that have it most often."""
CLOSE = 0.9
"""A near miss of this likeness is kept beside an exact match of fewer words."""

How = Literal["exact", "other name", "near", "offered", "quantity", "ordinal", "quoted", "phrase", "list"]
Span = tuple[int, int]
_QUOTED = re.compile(r"""(?<!\w)["“”'\u2018’`]+\s*([^"“”]+?)\s*["“”'\u2018’]+(?!\w)""")
_SEPARATOR = re.compile(r"""["”'’]?(?:\s*,|\s*,?\s*(?:and|or|&))\s*(?:the\s+)?["“'\u2018]?""", re.I)
_SEXES = {
    word: written
    for words, written in [
        ("female females woman women girl girls lady ladies", ("f", "female")),
        ("male males man men boy boys", ("m", "male")),
    ]
    for word in words.split()
}
"""How a column of texts may write what these words say."""
_TIMES = {"once": 1.0, "twice": 2.0, "thrice": 3.0}


@dataclass(frozen=True)
class Mention:
    how: How
    span: Span
    """In words. It is empty for a value that is only offered."""
    texts: tuple[str, ...] = ()
    quantity: Quantity | None = None
    column: Column | None = None
    """The column that holds the value."""
    entities: tuple[int, ...] = ()
    """Those that it names, if the column is a class's names."""


class ValueIndex:
    def __init__(self, database: Database) -> None:
        self._database, self._index = database, database.index

    def mentions(self, question: str, words: Sequence[Word]) -> list[Mention]:
        known = self._known(question, words)
        return [*_lists(question, words, known), *known, *_quantities(question, words), *_phrases(question, words)]

    def offered(self, column: Column) -> list[Mention]:
        """A column with few short values offers them all, since "female" may be written F, and "yes" 1."""
        if column.kind not in ("text", "number"):
            return []
        values = self._database.few_values(column)
        if column.kind == "text":
            return [Mention("offered", (0, 0), (each,), column=column) for each in values if len(each) <= 8]
        flags = values.to_list() if set(values) <= {0, 1} else []
        return [Mention("offered", (0, 0), (f"{each:g}",), Quantity(0, 0, each), column) for each in flags]

    def _known(self, question: str, words: Sequence[Word]) -> list[Mention]:
        """Each text of the KB is taken for the span that is most like it. The likest come first."""
        best: dict[str, tuple[float, How, Span]] = {}
        for span, spelt in _spans(question, words):
            for found, likeness, how in self._like(spelt, words[slice(*span)]):
                if likeness > best.get(found, (0,))[0]:
                    best[found] = likeness, how, span
        held = self._held(list(best))
        keys = "spelt", "owner", "property"
        held = held.filter(pl.col("is_part") == pl.col("is_part").min().over(keys))
        fullest = held.group_by(keys).len().sort("len", *keys, descending=True).group_by("spelt").head(MOST_COLUMNS)
        held = held.join(fullest, on=keys, how="semi")
        found_in = held.group_by(keys).agg(pl.col("value", "entity").unique().sort(), pl.col("is_part").first())
        exact = [best[spelt][2] for spelt in set(held.filter(is_part=False)["spelt"]) if best[spelt][1] == "exact"]
        mentions = []
        for spelt, owner, id_, texts, entities, is_part in sorted(found_in.rows(), key=lambda r: (-best[r[0]][0], r)):
            likeness, how, span = best[spelt]
            column = Column(owner, "name") if id_ < 0 else Column(owner, "text", id_)
            is_rival = (how == "near" or is_part) and any(_covers(each, span, likeness < CLOSE) for each in exact)
            is_rival |= id_ < 0 and how != "exact" and len(spelt) == 1  # "Male" is no film called M.
            if column in self._database.sizes and not is_rival and not (is_part and how != "exact"):
                named = tuple(entities) if id_ < 0 else ()
                mentions.append(Mention("near" if is_part else how, span, tuple(texts), column=column, entities=named))
        return list(dict.fromkeys(mentions))

    def _held(self, wanted: Sequence[str]) -> pl.DataFrame:
        """Each `entity` that has one of the spellings, in each class, with the `property`, or -1, and its `value`."""
        index, holders = self._index, self._index.holders(wanted)
        names, texts = holders.filter(text=-1), holders.filter(pl.col("text") >= 0)
        names = names.with_columns(property=np.full(names.height, -1, np.int32), value=index.names(names["entity"]))
        texts = texts.with_columns(
            property=index.text_property[texts["text"].to_numpy()], value=index.texts(texts["text"])
        )
        classes = index.memberships((held := pl.concat([names, texts]))["entity"].to_numpy())
        return held[classes["place"]].with_columns(classes["owner"])

    def _like(self, spelt: str, words: Sequence[Word]) -> Iterator[tuple[str, float, How]]:
        yield spelt, 1.0, "exact"
        if words[0].text in FUNCTION_WORDS or words[-1].text in FUNCTION_WORDS or len(words) > 6:
            return
        inflected = [spelt[:-1] if spelt.endswith("s") else spelt + "s"] * (len(spelt) > 3)
        for other in (*other_names(re.sub("(?<=an)s$", "", spelt)), *_SEXES.get(spelt, ()), *inflected):
            yield other, 0.99, "other name"
        if len(spelt) > 4 and not re.search(r"\d", spelt):
            place = bisect_left(self._index.spellings, spelt)
            for known in self._index.spellings.between(place - MOST_NEIGHBOURS, place + MOST_NEIGHBOURS):
                if known[:2] == spelt[:2] and (likeness := name_similarity(spelt, known, LEAST_LIKENESS)):
                    yield known, min(likeness, 0.98), "near"


def _spans(question: str, words: Sequence[Word]) -> Iterator[tuple[Span, str]]:
    """Function words alone are a value only in capitals or in quotes."""
    for start, first in enumerate(words):
        is_value = start > 0 and (first.capital or question[first.start - 1] in "\"'“\u2018")
        for stop in range(start, min(start + LONGEST_SPAN, len(words))):
            is_value = is_value or words[stop].text not in FUNCTION_WORDS
            if is_value and (spelt := spelling(question[first.start : words[stop].stop])):
                yield (start, stop + 1), spelt


def _covers(first: Span, second: Span, but_a_word: bool) -> bool:
    shared = min(first[1], second[1]) - max(first[0], second[0])
    return shared >= max(second[1] - second[0] - but_a_word, 1)


def _lists(question: str, words: Sequence[Word], known: Sequence[Mention]) -> Iterator[Mention]:
    """Three or more values of one column in a row, as one, so that a list of any length takes one action."""
    runs: list[list[Mention]] = []
    by_column: dict[Column | None, list[list[Mention]]] = defaultdict(list)
    for each in sorted(known, key=lambda each: (each.span[0], -each.span[1])):
        for run in by_column[each.column]:
            gap = question[words[run[-1].span[1] - 1].stop : words[each.span[0]].start]
            if _SEPARATOR.fullmatch(gap):
                run.append(each)
                break
        else:
            runs.append([each])
            by_column[each.column].append(runs[-1])
    for run in runs:
        if len(run) >= 3:
            texts, entities = (tuple(chain(*(getattr(each, name) for each in run))) for name in ("texts", "entities"))
            yield replace(run[0], how="list", span=(run[0].span[0], run[-1].span[1]), texts=texts, entities=entities)


def _span_of(words: Sequence[Word], start: int, stop: int) -> Span | None:
    inside = [place for place, word in enumerate(words) if word.start < stop and start < word.stop]
    return (inside[0], inside[-1] + 1) if inside else None


def _quantities(question: str, words: Sequence[Word]) -> Iterator[Mention]:
    quantities = list(quantities_in(question))
    for place, (low, high) in enumerate(pairwise(quantities)):
        before, gap = question[: low.extent[0]].lower(), question[low.extent[1] : high.extent[0]].strip()
        if not low.is_date and (gap in ("to", "-", "–") or (gap == "and" and before.endswith("between "))):
            quantities[place] = replace(low, value=range_start(question, low, high), unit=low.unit or high.unit)
    for quantity in quantities:
        if span := _span_of(words, quantity.start, quantity.stop):
            yield Mention("ordinal" if quantity.ordinal else "quantity", span, quantity=quantity)
    for place, word in enumerate(words):
        if word.text in _TIMES:
            yield Mention("quantity", (place, place + 1), quantity=Quantity(word.start, word.stop, _TIMES[word.text]))


def _phrases(question: str, words: Sequence[Word]) -> Iterator[Mention]:
    """What is in quotes, each run of capitalised words, and each single word."""
    quoted = {_span_of(words, *found.span(1)): found[1] for found in _QUOTED.finditer(question)}
    yield from (Mention("quoted", span, (text,)) for span, text in quoted.items() if span)
    runs = [list(run) for capital, run in groupby(range(1, len(words)), lambda at: words[at].capital) if capital]
    single = [[place] for place, word in enumerate(words) if word.text not in FUNCTION_WORDS or len(word.text) == 1]
    for start, stop in dict.fromkeys((run[0], run[-1] + 1) for run in (*runs, *single)):
        if not any(span and span[0] <= start and stop <= span[1] for span in quoted):
            yield Mention("phrase", (start, stop), (question[words[start].start : words[stop - 1].stop],))
