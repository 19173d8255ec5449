"""Which words of a question a query does not account for. Words are given by their places."""

import re
from collections.abc import Collection, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from numkb.answering.base_model.column_names import Match
from numkb.answering.base_model.reading import Reading
from numkb.answering.base_model.search import Candidate
from numkb.kb.relational.language import NUMERIC_KINDS, Column, Query
from numkb.kb.relational.mentions import Mention
from numkb.text.determiners import determiners
from numkb.text.words import FUNCTION_WORDS

MISSING = -3.0
"""The logit from which the model's own mark on a word counts."""
_NEGATING = ("!=", "not in", "lacks", "offered")
_RANKING = ("ascending", "descending", "minimum", "maximum")
_GROUPING = (("for", "each"), ("for", "every"), ("grouped", "by"))
_SHARES = ("percentage", "percent", "proportion", "fraction")
_OPERATIONS: dict[str, tuple[str, ...]] = {
    "average": ("mean",),
    "median": ("median",),
    "difference": ("difference", "-"),
    **dict.fromkeys(("ratio", *_SHARES), ("ratio", "percentage", "/")),
    **dict.fromkeys(("not", "t", "no", "never", "without", "except", "excluding"), _NEGATING),
    **dict.fromkeys(("sorted", "alphabetical", "alphabetically", "ascending", "descending"), _RANKING),
    **dict.fromkeys(("variance", "deviation", "percentile", "correlation"), ()),
}
"""Each word needs one of these actions, unless it names a column. So does a superlative."""
_IDLE = re.compile(
    r"(?<!n['’])t\b | (?<=\d\ )percent | (?<=\bor\ )not\W*$"
    r"| (?:not?|t|never|without)\ (?:\w+\ ){0,2}(?:than|exceed\w*|over|above|under|below|after|before)\b",
    re.I | re.X,
)
"""Where such a word asks for nothing: a lone "t", a unit, "or not", and a negation that is part of a comparison."""
_OFTEN_PLAIN = {"first", "last", "final", "top", "best"}
_OF_TOTALS = {"number", "count", "amount", "total", "sum", "quantity", "value"}


def left_out(reading: Reading, candidate: Candidate) -> set[int]:
    """Numbers, quotations, proper names and operations."""
    words, ranking = reading.words, determiners(reading.question) - _OFTEN_PLAIN
    needs = _OPERATIONS | dict.fromkeys(ranking, _RANKING)
    done = {each.how if isinstance(each, Mention) else each for each in candidate.actions}
    places = {
        place
        for place, word in enumerate(words)
        if word.text in needs and done.isdisjoint(needs[word.text])
        if not _IDLE.match(reading.question, word.start) and not _is_a_columns_share(reading, candidate, place)
    }
    for mention in reading.mentions:
        if mention.how in ("quantity", "ordinal", "quoted") and not _only_counts(reading, candidate, mention):
            places.update(range(*mention.span))
    accounted = _named(reading, candidate) | _compared(reading, candidate)
    rankings = sum(each in _RANKING for each in candidate.actions)
    surplus = [place for place in _superlatives(reading, ranking) if place not in accounted][rankings:]
    places.update(_proper_names(reading), _measures(reading, ranking), _ungrouped(reading, candidate), surplus)
    return places - accounted


def marked(reading: Reading, candidate: Candidate, missing: Sequence[float]) -> set[int]:
    """Those that the model takes to ask for something that the KB lacks."""
    places = {place for place, logit in enumerate(missing) if logit > MISSING}
    return places & unread(reading, candidate).words


class Unread(NamedTuple):
    """Words that may matter, or may be there by chance."""

    words: set[int]
    """All but function words."""
    names: set[int]
    """Those that spell a column's whole name."""
    values: set[int]
    """Those that spell a text of the KB."""


def unread(reading: Reading, candidate: Candidate) -> Unread:
    accounted = _named(reading, candidate) | _compared(reading, candidate)
    matches = (pair for column in reading.columns for pair in reading.matches[column].items())
    names = {place for place, match in matches if match == Match.WHOLE}
    values = {place for each in reading.mentions if each.how == "exact" for place in range(*each.span)}
    return Unread(*(places - accounted for places in (content_words(reading), names, values)))


def content_words(reading: Reading) -> set[int]:
    return {place for place, word in enumerate(reading.words) if word.text not in FUNCTION_WORDS}


def stretches(reading: Reading, places: Collection[int]) -> list[str]:
    """Neighbouring words, as the question has them."""
    places = {*places, *(place - 1 for place in places if reading.words[place].text == "t" and place)}  # As in "don't".
    runs = groupby(enumerate(sorted(places)), lambda pair: pair[1] - pair[0])
    words = [[reading.words[place] for _, place in run] for _, run in runs]
    return [reading.question[run[0].start : run[-1].stop] for run in words]


def _is_a_columns_share(reading: Reading, candidate: Candidate, place: int) -> bool:
    """As in "the urban percentage", where a column of numbers is called "urban"."""
    numbers = (each for each in candidate.actions if isinstance(each, Column) and each.kind == "number")
    return reading.words[place].text in _SHARES and any(
        reading.matches[each].get(place - 1) == Match.WHOLE for each in numbers
    )


def _only_counts(reading: Reading, candidate: Candidate, mention: Mention) -> bool:
    """As in "which one", and in "the four languages of Switzerland" if the query finds four."""
    start, quantity = mention.span[0], mention.quantity
    if _said(reading, mention) in (["one"], ["once"]):
        return True
    is_listed = mention.how == "quantity" and start > 0 and reading.words[start - 1].text in ("the", "all")
    return is_listed and quantity is not None and not quantity.unit and quantity.value == candidate.size > 1


def _superlatives(reading: Reading, ranking: Collection[str]) -> list[int]:
    """Those that each need a ranking of their own, as in "the longest river in the smallest state"."""
    words = [word.text for word in reading.words]
    return [
        place
        for place, word in enumerate(words)
        if word in ranking and not (place and words[place - 1] in (*ranking, "at"))
        if not re.search(r"\bto(?: the)?$", " ".join(words[:place]))
    ]


def _ungrouped(reading: Reading, candidate: Candidate) -> set[int]:
    """The words that ask for groups, if the query gives one row of aggregates."""
    query, pairs = candidate.query, enumerate(pairwise(word.text for word in reading.words))
    if not isinstance(query, Query) or any(each.keys for each in query.nested()):
        return set()
    return {place + step for place, pair in pairs if pair in _GROUPING for step in (0, 1)}


def _measures(reading: Reading, ranking: Collection[str]) -> set[int]:
    """Those that follow a superlative and are the name of an attribute, as in "the largest population"."""
    words = [word.text for word in reading.words]
    return {
        place
        for column, matches in reading.matches.items()
        for place, match in (matches.items() if column.kind in NUMERIC_KINDS else ())
        if match == Match.WHOLE and place and words[place - 1] in ranking
        if words[place] not in _OPERATIONS and words[place] not in _OF_TOTALS
    }


def _proper_names(reading: Reading) -> set[int]:
    """Capitals within a sentence, on words that name no column."""
    words = reading.words
    if all(word.capital for word in words if word.text.isalpha()):
        return set()
    return {
        place
        for place, word in enumerate(words)
        if place and word.capital and word.text not in FUNCTION_WORDS
        if not re.search(r"[.?!:]", reading.question[words[place - 1].stop : word.start])
        if not any(place in reading.matches[column] for column in reading.columns)
    }


def _named(reading: Reading, candidate: Candidate) -> set[int]:
    columns = [each for each in candidate.actions if isinstance(each, Column)]
    links = [link for query in candidate.query.nested() for link in query.links]
    joining = {(link.owner, link.property) for link in links}
    columns += [each for each in reading.matches if each.kind == "link" and (each.owner, each.property) in joining]
    ends = {end for each in (*columns, *links) for end in (each.owner, *[each.target] * (each.kind == "link"))}
    classes = [Column(end, "entity") for end in ends]
    return {place for column in (*columns, *classes) for place in reading.matches[column]}


def _compared(reading: Reading, candidate: Candidate) -> set[int]:
    """A text that the question says twice has one mention."""
    mentions, words = [each for each in candidate.actions if isinstance(each, Mention)], [w.text for w in reading.words]
    texts = [_said(reading, each) for each in mentions if each.column]
    again = [(at, at + len(said)) for said in texts for at in range(len(words)) if words[at : at + len(said)] == said]
    return {place for span in (*(each.span for each in mentions), *again) for place in range(*span)}


def _said(reading: Reading, mention: Mention) -> list[str]:
    return [word.text for word in reading.words[slice(*mention.span)]]
