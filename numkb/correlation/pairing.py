"""Finds the pairs of numbers to judge in a text."""

import re
from collections.abc import Iterator
from itertools import combinations, islice
from pathlib import Path

from numkb.correlation.marked import MAX_LENGTH, Marked, id_of, read_each
from numkb.errors import NumkbError
from numkb.text.prose import numerals_in, quantity_phrases, sentences

MOST_PAIRS = 300
MOST_CHARACTERS = 50_000


def pairs_in(text: str) -> list[Marked]:
    """The marked pair; or with no marks, every two numbers of a paragraph. Raises ValueError, with the cause."""
    if "**" in text:
        return [Marked.parse(text)]
    if len(text) > MOST_CHARACTERS:
        raise ValueError(f"the text has {len(text):,} characters, and the limit is {MOST_CHARACTERS:,}")
    if re.search("[\ud800-\udfff]", text):
        raise ValueError("the text is not valid Unicode")
    every = (pair for paragraph in re.split(r"\n\s*\n", text) for pair in _pairs(" ".join(paragraph.split())))
    if not (pairs := list(islice(every, MOST_PAIRS + 1))):
        raise ValueError("no two numbers were found together; mark each of two like **12**")
    if len(pairs) > MOST_PAIRS:
        raise ValueError(f"the text has more than {MOST_PAIRS} pairs of numbers; split it, or mark two like **12**")
    return pairs


def checked_pairs(text: str) -> list[Marked]:
    try:
        return pairs_in(text)
    except ValueError as error:
        raise NumkbError(f"The text cannot be judged: {error}.") from error


def read_pairs(path: Path) -> list[tuple[str | int, list[Marked]]]:
    """Each row's `id`, or else its number, and the pairs in its `text`."""
    return read_each(path, lambda row, number: (id_of(row, number), pairs_in(row.needed("text"))))


def _pairs(paragraph: str) -> Iterator[Marked]:
    """Each comes with the one or two sentences that hold it.

    Dates count only where there is no pair without them, and a range's two ends only where there is no other pair.
    """
    texts = [paragraph[start:stop] for start, stop in sentences(paragraph)]
    found = [(at, each) for at, text in enumerate(texts) for each in quantity_phrases(text)]
    choices = [
        [(at, each.span) for at, each in found if not each.is_date],
        [(at, each.span) for at, each in found],
        [(at, each.numeral) for at, text in enumerate(texts) for each in numerals_in(text)],
    ]
    for (one, first), (other, second) in combinations(next((each for each in choices if len(each) > 1), []), 2):
        if max(len(texts[one]), len(texts[other])) > MAX_LENGTH:
            raise ValueError(f"a sentence is longer than the limit of {MAX_LENGTH:,} characters")
        before = "" if one == other else f"{texts[one]} "
        yield Marked(before + texts[other], first, (second[0] + len(before), second[1] + len(before)))
