"""Sentences with two numbers between `**` marks, and the files that hold them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

from numkb.errors import NumkbError, raise_all
from numkb.io.questions.splits import SPLITS
from numkb.io.rows import Row, read_rows
from numkb.text.spellings import CARDINALS, ORDINALS

LABELS = ("negative", "neutral", "positive")
MAX_LENGTH = 2000
"""The most characters in a marked text, not counting its marks."""

_SPELLINGS = {
    "negative": "negative neg negativerelationship negativecorrelation negativelycorrelated",
    "neutral": "neutral neu none norelationship norelation nocorrelation notcorrelated uncorrelated unrelated",
    "positive": "positive pos positiverelationship positivecorrelation positivelycorrelated",
}
_LABELS = {spelling: label for label, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_NUMBER_WORDS = """thirty forty fifty sixty seventy eighty ninety hundred thousand million billion trillion dozen half
quarter once twice single double triple"""
_NUMBER = re.compile(rf"[\d¼-¾⅐-⅞]|\b(?:{'|'.join([*CARDINALS, *ORDINALS, *_NUMBER_WORDS.split()])})s?\b", re.I)
_MARKED = re.compile(r"\*\*([^*]+)\*\*")

Read = TypeVar("Read")


@dataclass(frozen=True)
class Marked:
    text: str
    """Without the marks."""
    first: tuple[int, int]
    second: tuple[int, int]

    @classmethod
    def parse(cls, text_with_stars: str) -> "Marked":
        """Raises ValueError, with the cause, unless exactly two numbers are marked."""
        parts = _MARKED.split(text_with_stars.strip())
        text = "".join(parts)
        if len(text) > MAX_LENGTH:
            raise ValueError(f"the text has {len(text):,} characters, and the limit is {MAX_LENGTH:,}")
        if re.search("[\ud800-\udfff]", text):
            raise ValueError("the text is not valid Unicode")
        if any("**" in part for part in parts):
            raise ValueError("a ** has no partner; mark each of two numbers like **12**")
        if (count := len(parts) // 2) != 2:
            found = {0: "no number is", 1: "only one number is"}.get(count, f"{count} numbers are")
            raise ValueError(f"{found} marked; mark exactly two, like **12**")
        spans = []
        for index in (1, 3):
            number = parts[index].strip()
            if not _NUMBER.search(number):
                raise ValueError(f"the marked text {number!r:.40} is not a number")
            start = sum(map(len, parts[:index])) + parts[index].index(number)
            spans.append((start, start + len(number)))
        return cls(text, *spans)

    def __str__(self) -> str:
        cuts = [0, *sorted((*self.first, *self.second)), len(self.text)]
        return "**".join(self.text[start:stop] for start, stop in pairwise(cuts))


@dataclass(frozen=True)
class Unlabelled:
    id: str | int
    marked: Marked


@dataclass(frozen=True)
class Labelled:
    marked: Marked
    label: str
    id: str | int
    group: str | None = None
    """Rows of one group, such as a page, belong in one split."""
    split: str | None = None


def label_of(spelling: str) -> str:
    """One of `LABELS`. Numbers are refused: 0 is neutral on one scale and negative on another."""
    if label := _LABELS.get(re.sub(r"[\W_]", "", spelling.lower())):
        return label
    raise ValueError(f"the label {spelling!r:.40} is unknown; write negative, neutral or positive")


def read_labelled(path: Path | str) -> list[Labelled]:
    """Reads `text` and `label`, and if present `id` (else the row's number), `group` or `page_id`, and `split`."""
    return read_each(path, _labelled)


def read_unlabelled(path: Path | str) -> list[Unlabelled]:
    """Reads `text`, and `id` (else the row's number)."""
    return read_each(path, lambda row, number: Unlabelled(id_of(row, number), Marked.parse(row.needed("text"))))


def read_each(path: Path | str, read: Callable[[Row, int], Read], column: str = "text") -> list[Read]:
    """`read` of each row and its number. One error names every row for which it raises ValueError."""
    problems: list[str] = []
    found = []
    for number, row in enumerate(read_rows(Path(path), problems, column), 1):
        try:
            found.append(read(row, number))
        except ValueError as error:
            problems.append(f"{row.place}: {error}.")
    raise_all(problems)
    if not found:
        raise NumkbError(f"There is no row in {path}.")
    return found


def id_of(row: Row, number: int) -> str | int:
    given = row.fields.get("id")
    return given if type(given) is int else row.word("id") or number


def _labelled(row: Row, number: int) -> Labelled:
    marked, label = Marked.parse(row.needed("text")), label_of(row.needed("label"))
    if (split := row.word("split")) and split.lower() not in SPLITS:
        raise ValueError(f"`split` is {split!r:.40}, but must be train, dev or test")
    group = row.key("group") or row.key("page_id")
    return Labelled(marked, label, id_of(row, number), group, split and SPLITS[split.lower()])
