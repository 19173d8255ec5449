"""What "major cities" are: those of their class that are above a cutoff in size."""

import math
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple, cast

from numkb.kb.relational.database import Database
from numkb.kb.relational.language import Column
from numkb.text.formatting import show_value
from numkb.text.words import stem

_ADJECTIVE = re.compile(r"(?<!how )(?<!as )\b(?:major|big|large) (?=(\w+))", re.I)
_SIZES = (r"population( total)?|inhabitants", "length", r"(surface |total )?area( total)?", "volume", "capacity")
"""A class's size is the first of these that it has."""
QUANTILE = 0.75


class Major(NamedTuple):
    """As "major cities" stands in a question."""

    start: int
    stop: int
    noun: str
    size: Column


class Cutoffs:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.learnt: dict[str, float] = {}
        """By the IRI of a class. Without one, its top quarter is major."""
        self._size, self._usual = cache(self._find_size), cache(self._top_quarter)

    def found(self, question: str) -> Iterator[Major]:
        for each in _ADJECTIVE.finditer(question):
            is_a_name = each.start() > 0 and each[0][0].isupper()
            if not is_a_name and (size := self._size(each[0].strip().lower(), each[1].lower())):
                yield Major(each.start(), each.end(1), each[1], size)

    def spelt_out(self, major: Major) -> str:
        database, size = self._database, major.size
        cutoff = self.learnt.get(database.iri(Column(size.owner, "entity")), self._usual(size))
        return f"{major.noun} with {database.name(size)} over {show_value(cutoff, database.unit(size))}"

    def reworded(self, question: str) -> str:
        for major in reversed(list(self.found(question))):
            question = question[: major.start] + self.spelt_out(major) + question[major.stop :]
        return question

    def _find_size(self, adjective: str, noun: str) -> Column | None:
        """None if the adjective is a word of that class's schema, as a student's major is."""
        database = self._database
        classes = (each for each in database.sizes if each.kind == "entity")
        owners = [each.owner for each in classes if stem(database.name(each).lower()) == stem(noun)]
        columns = {each: database.name(each).lower() for each in database.sizes if each.owner in owners[:1]}
        if any(adjective in name.split() for name in columns.values()):
            return None
        numbers = [each for each in columns if each.kind == "number"]
        return next((each for size in _SIZES for each in numbers if re.fullmatch(size, columns[each])), None)

    def _top_quarter(self, size: Column) -> float:
        """Rounded down to two digits."""
        value = cast(float, self._database.cells(size)["value"].quantile(QUANTILE, "lower"))
        step = 10.0 ** (math.floor(math.log10(abs(value) or 1)) - 1)
        return math.floor(value / step) * step
